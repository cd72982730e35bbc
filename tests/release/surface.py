"""The public names and signatures, as data. `python -m tests.release.surface` prints them."""

import dataclasses
import inspect
import json
from importlib import import_module

import boardwidgets as bw

MODULES = ("", ".bots", ".scene", ".testing", ".games.castles", ".games.wolves", ".sphinx", ".cli")


def parameters(function):
    """Each parameter as its name, its kind and, if it has one, its default."""
    return [
        [name, each.kind.name] + ([] if each.default is each.empty else [_default(each.default)])
        for name, each in inspect.signature(function).parameters.items()
    ]


def _default(value):
    return repr(value) if len(repr(value)) < 60 and " at 0x" not in repr(value) else "…"


def members(cls):
    """The members that boardwidgets gives a class. One that cannot be called has no parameters."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("boardwidgets")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(cls):
        names |= {field.name for field in dataclasses.fields(cls)}
    found = {name: getattr(cls, name, None) for name in sorted(names) if name[0] != "_"}
    return {
        name: parameters(member) if inspect.isroutine(member) and callable(member) else None
        for name, member in found.items()
    }


def _returned():
    """Values of the classes that users get from a call, and never make."""
    sandbox = bw.Castle().sandbox()
    return {"sandbox": sandbox, "sandbox.game": sandbox.game}


def surface():
    """Each public name, with its parameters if it can be called."""
    found = {}
    for path in MODULES:
        module = import_module(f"boardwidgets{path}")
        for name in module.__all__:
            value, full = getattr(module, name), f"bw{path}.{name}"
            is_plain_error = inspect.isclass(value) and not inspect.isfunction(value.__init__)
            found[full] = parameters(value) if callable(value) and not is_plain_error else None
            if inspect.isclass(value):
                if dataclasses.is_dataclass(value):
                    found[full] = parameters(value.__init__)[1:]
                found |= {f"{full}.{member}": given for member, given in members(value).items()}
    for name, value in _returned().items():
        found |= {f"<{name}>.{member}": given for member, given in members(type(value)).items()}
    # Users get these from calls, and their constructors take private values.
    return found | dict.fromkeys(("bw.Match", "bw.Study", "bw.Analysis"))


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(given)}" for name, given in surface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
