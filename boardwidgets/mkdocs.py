"""The MkDocs plugin. MkDocs finds it under the name `boardwidgets`, so nothing imports it."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from textwrap import dedent, indent
from typing import Any

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from .board.export import SHARED_ENGINE, SHARED_SCRIPT, shared_engine, shared_script
from .board.playable import PYODIDE_URL
from .core import unknown
from .core.files import PUZZLE, RECORD, kind_of_file
from .publishing.directive import OPTIONS, Embed, embed, fault, frame_tag, remove_unlinked

# The directive is written as in MyST. Every fence matches, so that one which is only quoted in
# another fence is passed over.
_FENCE = re.compile(
    r"^(?P<indent>[ \t]*)(?P<fence>(?P<mark>[`~])(?P=mark){2,}+)(?P<info>[^`\n]*)\n"
    r"(?P<body>.*?)^[ \t]*(?P=fence)(?P=mark)*[ \t]*$",
    re.MULTILINE | re.DOTALL,
)
_OPENING = "{board}"
_OPTION = re.compile(r":([^:\s]+):(.*)\n")
_LOG = get_plugin_logger("boardwidgets")
# It holds a board's place while the Markdown is converted.
_PLACEHOLDER = "boardwidgets-placeholder-"


def _split_options(body: str) -> tuple[str, dict[str, Any]]:
    """A fence's Python, and the options above it."""
    options = {}
    while found := _OPTION.match(body):
        name, body = found[1], body[found.end() :]
        if name not in OPTIONS:
            raise ValueError(unknown("option", name, OPTIONS))
        if name in options:
            raise ValueError(f":{name}: is given twice.")
        try:
            options[name] = OPTIONS[name](found[2].strip())
        except ValueError as error:
            raise ValueError(f":{name}: {error}.") from None
    return body.lstrip("\n"), options


class _Settings(base.Config):  # type: ignore[no-untyped-call]
    pyodide_url = config_options.Type(str, default=PYODIDE_URL)


class Plugin(BasePlugin[_Settings]):  # type: ignore[no-untyped-call]
    """Turns each `{board}` fence into a board."""

    def __init__(self) -> None:
        #: Those of the page that is being converted.
        self._boards: list[Embed] = []
        self._files_outside_docs: set[Path] = set()
        self._files = Files([])
        #: The files that directives have used.
        self._used: set[Path] = set()
        self._server: LiveReloadServer | None = None

    def on_startup(self, **_: Any) -> None:
        """With this method, `mkdocs serve` keeps one plugin for all its builds."""

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        self._server = server
        for path in self._files_outside_docs:
            self._watch(path)

    def on_files(self, files: Files, /, **_: Any) -> None:
        self._files = files

    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        root = Path(config.docs_dir).resolve()
        folder = Path(page.file.abs_src_path or root / page.file.src_uri).parent
        source = page.file.content_string
        front_matter_lines = source.count("\n", 0, max(0, source.find(markdown)))
        self._boards = []

        def note(path: Path) -> None:
            self._used.add(path.resolve())
            if not path.resolve().is_relative_to(root):
                self._files_outside_docs.add(path.resolve())
                self._watch(path.resolve())

        def place(fence: re.Match[str]) -> str:
            """A paragraph in the place of a directive."""
            info = fence["info"].strip()
            if not info.startswith(_OPENING):
                return fence[0]
            # A record's path starts at the page's folder, or with a slash at the root of the docs.
            path = info.removeprefix(_OPENING).strip()
            record = (root if path[0] == "/" else folder) / path.lstrip("/") if path else None
            try:
                code, options = _split_options(dedent(fence["body"]))
                board = embed(record, code, options, folder, self.config.pyodide_url, note)
            except (Exception, SystemExit) as error:
                line = front_matter_lines + markdown.count("\n", 0, fence.start()) + 1
                _LOG.warning("%s:%s: %s", page.file.src_uri, line, fault(error))
                return "\n"
            self._boards.append(board)
            shown = f"{fence['fence']}python\n{code}{fence['fence']}\n\n" * ("code" in options)
            return indent(f"\n{shown}{_PLACEHOLDER}{len(self._boards) - 1}\n", fence["indent"])

        return _FENCE.sub(place, markdown)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        def asset(name: str, content: Callable[[], str | bytes]) -> str:
            """The address of a file, which is added to the site when a page first needs it."""
            path = f"assets/{name}"
            if not (file := files.get_file_from_path(path)):
                files.append(file := File.generated(config, path, content=content()))
            return file.url_relative_to(page.file)

        def board_html(found: re.Match[str]) -> str:
            board = self._boards[int(found[1])]
            source = asset(board.picture_name, board.picture)
            picture = f'<img alt="{escape(board.caption)}" loading="lazy" src="{source}">'
            return f"{frame_tag(board.height)}{board.opening_tags}{picture}</div></div>"

        if not self._boards:
            return html
        scripts = [asset(SHARED_SCRIPT, shared_script)]
        if any(board.needs_engine for board in self._boards):
            scripts.append(asset(SHARED_ENGINE, shared_engine))
        # A directive that is commented out must not put its data in the comment.
        html = re.sub(r"(?s)<!--.*?-->", lambda found: found[0].replace(_PLACEHOLDER, ""), html)
        html = re.sub(rf"(?:<p>)?{_PLACEHOLDER}(\d+)(?:</p>)?", board_html, html)
        # Material's instant navigation runs the scripts in a page's content again, and no others.
        return html + "".join(f'<script defer src="{source}"></script>' for source in scripts)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """MkDocs copies every file of the docs, but a record or a game tells all its secrets."""
        copies = [
            Path(file.abs_dest_path)
            for file in self._files
            if file.abs_src_path
            and not file.is_documentation_page()
            and self._has_secrets(Path(file.abs_src_path))
        ]
        site = Path(config.site_dir)
        for path in remove_unlinked(site, config.site_url or "", copies):
            _LOG.info("%s is left out, since no page links to it.", path.relative_to(site))

    def _has_secrets(self, path: Path) -> bool:
        if path.parent.name == "__pycache__":
            path = path.parents[1] / f"{path.name.partition('.')[0]}.py"
        is_json = path.suffix.lower() == ".json" and path.is_file()
        return path.resolve() in self._used or (is_json and kind_of_file(path) in (RECORD, PUZZLE))

    def _watch(self, path: Path) -> None:
        if self._server and path.exists():
            self._server.watch(str(path))
