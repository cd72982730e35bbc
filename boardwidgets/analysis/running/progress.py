"""Progress bars. They are text, since a widget's would be dead in a saved notebook."""

import sys
from collections.abc import Iterable
from typing import Any, TextIO

_NOTEBOOKS = ("ipykernel", "marimo", "pyodide_kernel")
_SECONDS_BETWEEN_UPDATES = 0.25


def status_stream() -> TextIO:
    """Standard error, which keeps a script's output clean. A notebook would show it as an error."""
    in_notebook = type(sys.stdout).__module__.partition(".")[0] in _NOTEBOOKS
    return sys.stdout if in_notebook else sys.stderr


def progress_bar(items: Iterable[Any] | None = None, *, shown: bool = True, **options: Any) -> Any:
    """A tqdm bar with these options."""
    from tqdm import tqdm

    if sys.platform == "emscripten":
        # Or it warns that it cannot start a thread.
        tqdm.monitor_interval = 0
    if not shown:
        # Otherwise it is left unset, so that TQDM_DISABLE has its effect.
        options["disable"] = True
    return tqdm(items, file=status_stream(), mininterval=_SECONDS_BETWEEN_UPDATES, **options)
