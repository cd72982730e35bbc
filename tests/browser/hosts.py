"""Starts notebook hosts on loopback, and drives a notebook in JupyterLab or Notebook 7."""

import ast
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
START_MS = 120_000
MAX_LOADS = 3

_QUIET_LAB = {
    "@jupyterlab/apputils-extension/notification.jupyterlab-settings": {"fetchNews": "false"},
}


@contextmanager
def serve(folder, *command, python=sys.executable):
    """Run `python -m command…` in the folder, with `{port}` filled in. Yields its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    own = folder / ".home"
    for name, settings in _QUIET_LAB.items():
        path = own / "config/lab/user-settings" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    env = {
        **os.environ,
        "PYTHONPATH": str(ROOT),
        "JUPYTER_CONFIG_DIR": str(own / "config"),
        "JUPYTER_DATA_DIR": str(own / "data"),
        "IPYTHONDIR": str(own / "ipython"),
        "XDG_CONFIG_HOME": str(own),
        "XDG_STATE_HOME": str(own),
        "MARIMO_SKIP_UPDATE_CHECK": "1",
    }
    arguments = [python, "-m", *(part.format(port=port) for part in command)]
    with (own / "log").open("wb") as log:
        server = subprocess.Popen(
            arguments, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + 120
        while not _listens(port):
            alive = server.poll() is None and time.monotonic() < deadline
            assert alive, (own / "log").read_text(encoding="utf-8")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def load_board(page, load):
    """Call `load`, and wait for the board.

    ipywidgets gives up on a busy machine after a few seconds. Then load again, as a person would.
    """
    board, gave_up = page.locator(".bw-board"), page.get_by_text("model not found")
    for _ in range(MAX_LOADS):
        load(timeout=START_MS)
        board.or_(gave_up).first.wait_for(timeout=START_MS)
        if board.count():
            return
    raise AssertionError(f"The host did not find the board's model in {MAX_LOADS} loads.")


def write_notebook(path, *sources):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


@contextmanager
def jupyter(page, folder, app="jupyterlab"):
    """An open notebook with `bw` imported."""
    write_notebook(folder / "test.ipynb", "", "")
    token = secrets.token_hex(16)
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port={port}",
        "--LanguageServerManager.autodetect=False",
        f"--IdentityProvider.token={token}",
    ]
    if app == "jupyterlab":
        route = "doc/tree"
        options += [
            "--expose-app-in-browser",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
    else:
        route = "notebooks"
        options += ["--JupyterNotebookApp.expose_app_in_browser=True"]
    with serve(folder, app, *options) as address:
        page.goto(f"{address}/{route}/test.ipynb?token={token}")
        notebook = Notebook(page)
        notebook.wait_for_kernel()
        notebook.execute("import boardwidgets as bw")
        yield notebook


_PANEL = "window.jupyterapp?.shell.currentWidget"
_KERNEL = f"{_PANEL}?.sessionContext?.session?.kernel"


class Notebook:
    def __init__(self, page):
        self.page = page

    def wait_for_kernel(self):
        self.page.wait_for_function(
            f"{_KERNEL}?.connectionStatus === 'connected'", timeout=START_MS
        )
        self.page.evaluate(f"{_KERNEL}.info.then(() => 0)")

    def command(self, name, **arguments):
        self.page.evaluate(
            "([name, args]) => jupyterapp.commands.execute(name, args).then(() => 0)",
            [name, arguments],
        )

    def run(self, source):
        """Run the source as the first cell, in place of what it held."""
        self.page.evaluate(
            f"""source => {{
                const notebook = {_PANEL}.content;
                notebook.activeCellIndex = 0;
                notebook.activeCell.model.sharedModel.setSource(source);
            }}""",
            source,
        )
        self.command("notebook:run-cell")
        errors = [output for output in self.outputs() if output["output_type"] == "error"]
        assert not errors, "\n".join(errors[0]["traceback"])

    def outputs(self):
        return self.page.evaluate(f"{_PANEL}.content.widgets[0].model.toJSON().outputs")

    def show(self, board):
        """Show `board = …` in the first cell, and return the element."""
        self.run(f"board = {board}\nboard")
        element = self.page.locator(".bw-board")
        element.evaluate("board => board.scrollIntoView({block: 'nearest'})")
        return element

    def execute(self, code, expression="None"):
        reply = self.page.evaluate(
            f"""async ([code, value]) => {{
                // A board tells the kernel of a step on a timer, which this one comes after.
                await new Promise(done => setTimeout(done, 2));
                // ipywidgets holds a change back until the kernel has answered the one before.
                await {_KERNEL}.requestExecute({{code: "", silent: true}}).done;
                const request = {{code, user_expressions: {{value}}, store_history: false}};
                return (await {_KERNEL}.requestExecute(request).done).content;
            }}""",
            [code, f"repr(({expression}))"],
        )
        result = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        assert result["status"] == "ok", "\n".join(result["traceback"])
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def ask(self, expression):
        """The value of an expression, once the kernel has handled all that was sent before."""
        return self.execute("", expression)

    def start(self, code):
        """Keep the kernel busy with the code, without waiting for it."""
        self.page.evaluate(f"code => void {_KERNEL}.requestExecute({{code}})", code)

    def shut_down_kernel(self):
        self.page.evaluate(f"{_PANEL}.sessionContext.shutdown()")
