"""Finding the `board` directive in Markdown, where it is written as in MyST."""

import re
from collections.abc import Callable
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from ..core import unknown
from ..sites.directive import OPTIONS, Directive

# Every fence matches, so that a directive which is only quoted in one is passed over.
_FENCE = re.compile(
    r"^(?P<indent>[ \t]*)(?P<fence>(?P<mark>[`~])(?P=mark){2,}+)(?P<info>[^`\n]*)\n"
    r"(?P<body>.*?)^[ \t]*(?P=fence)(?P=mark)*[ \t]*$",
    re.MULTILINE | re.DOTALL,
)
_OPENING = "{board}"
_OPTION = re.compile(r":([^:\s]+):(.*)\n")


class Fence(NamedTuple):
    #: Counted from 1.
    line: int
    argument: str
    body: str


def replace_boards(markdown: str, replacement: Callable[[Fence], str]) -> str:
    """Put a paragraph in the place of each directive."""

    def replace(found: re.Match[str]) -> str:
        info = found["info"].strip()
        if not info.startswith(_OPENING):
            return found[0]
        line = markdown.count("\n", 0, found.start()) + 1
        fence = Fence(line, info.removeprefix(_OPENING).strip(), dedent(found["body"]))
        return f"\n{found['indent']}{replacement(fence)}\n"

    return _FENCE.sub(replace, markdown)


def read_directive(fence: Fence, folder: Path, root: Path) -> Directive:
    """A record's path starts at the page's folder, or with a slash at the root of the docs."""
    options, body = {}, fence.body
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
    start = root if fence.argument.startswith("/") else folder
    record = start / fence.argument.lstrip("/") if fence.argument else None
    return Directive(record, body.lstrip("\n"), options, folder)
