"""A folder served on loopback, with the npm package of Pyodide under /pyodide/."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

PYODIDE = Path(__file__).parents[2] / "js" / "node_modules" / "pyodide"


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        self.server.asked.append(path)
        if path.startswith("/pyodide/"):
            return str(PYODIDE / Path(path).name)
        return super().translate_path(path)

    def end_headers(self):
        # As a public CDN does, so that a page opened from a file may load it.
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    """Gives a server with its `url`, and the paths that it was `asked` for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
