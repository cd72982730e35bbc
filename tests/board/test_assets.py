import re

import pytest

from boardwidgets.board.export import script, shared_script, style


def test_the_script_of_an_export_is_safe_inside_any_page():
    text = shared_script()
    assert text.isascii()
    # Any of these would end the element early, or keep it from ending.
    assert not re.search(r"(?i)<!--|</?script", text)


@pytest.mark.parametrize("name", ["widget", "standalone"])
def test_a_bundle_needs_no_other_file(name):
    assert not re.search(r"\bimport\b", script(name))
    assert "@import" not in style(name)


def test_an_export_never_speaks_of_a_kernel():
    assert "kernel" not in shared_script().lower()
