"""JupyterLite hands messages over without JSON, so `None` is not `null`, in either direction.

The page would get `undefined` for `None`, and Python gets Pyodide's `jsnull` for `null`.
"""

import sys
from importlib import import_module
from typing import Any


def is_host() -> bool:
    return "pyodide_kernel" in sys.modules


def for_page(value: Any) -> Any:
    return _replaced(value, None, _null()) if is_host() else value


def from_page(value: Any) -> Any:
    return _replaced(value, _null(), None) if is_host() else value


def _null() -> Any:
    return getattr(import_module("pyodide.ffi"), "jsnull", None)


def _replaced(value: Any, old: Any, new: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(each, old, new) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_replaced(each, old, new) for each in value]
    return new if value is old else value
