"""Telling whether a tool runs the notebook to make a page, whose readers will have no kernel."""

import os

#: Ours, and one that Quarto sets in each kernel that it starts.
_SIGNS = ("BOARDWIDGETS_EXPORT", "QUARTO_FIG_FORMAT")


def is_building_page() -> bool:
    return any(os.environ.get(name, "") not in ("", "0") for name in _SIGNS)
