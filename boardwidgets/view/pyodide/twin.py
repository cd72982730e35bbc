"""A second copy of the package in this Python, made from the very text that a page is sent.

Nothing that was edited or replaced in the first copy reaches it. A new process would do as much,
but an export may itself be made on Pyodide, which has none.
"""

import builtins
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PACKAGE = "boardwidgets"
#: Beneath the package, so that the twin still knows its own classes from a user's.
_TWIN = f"{_PACKAGE}._twin"


class Twin(MetaPathFinder, Loader):
    """Imports these files, which are given by path. There can be one twin in a Python."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files
        # Code that the twin runs with `exec`, such as a user's game, inherits these too.
        self._builtins = {**vars(builtins), "__import__": _import_from_twin}
        sys.meta_path.insert(0, self)

    def module(self, name: str) -> ModuleType:
        """The twin of the module with this name."""
        return import_module(_renamed(name))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not f"{name}.".startswith(f"{_TWIN}."):
            return None
        real_name = name.replace(_TWIN, _PACKAGE, 1)
        stem = real_name.replace(".", "/")
        for file, is_package in ((f"{stem}/__init__.py", True), (f"{stem}.py", False)):
            if file in self._files:
                return ModuleSpec(name, self, loader_state=file, is_package=is_package)
        raise ModuleNotFoundError(f"A page does not have {real_name}.", name=name)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        file = module.__spec__.loader_state
        vars(module)["__builtins__"] = self._builtins
        exec(compile(self._files[file], f"<{file}>", "exec"), vars(module))


def _renamed(name: str) -> str:
    return name.replace(_PACKAGE, _TWIN, 1)


def _import_from_twin(
    name: str, scope: Any = None, local: Any = None, names: Sequence[str] = (), level: int = 0
) -> ModuleType:
    """The `import` statement, with the twin in place of the package."""
    if level or name.partition(".")[0] != _PACKAGE:
        return __import__(name, scope, local, names, level)
    module = __import__(_renamed(name), scope, local, names)
    return module if names else sys.modules[_TWIN]
