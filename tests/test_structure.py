from tests import structure


def test_no_circle_of_imports_has_more_than_three_files():
    circles = structure.circles()
    # A game and its state know each other, if only for their types.
    assert ["boardwidgets.games.wolves.game", "boardwidgets.games.wolves.state"] in circles
    assert [circle for circle in circles if len(circle) > structure.MAX_CIRCLE] == []


def test_no_file_uses_the_private_names_of_another():
    assert structure.trespasses() == []


def test_a_use_of_a_private_name_is_found():
    source = "from a import _b\nclass C:\n    _own = 1\nC._own, c._other, f(_key=1), c.__dict__"
    assert {name for _, name in structure.foreign_private_names(source)} == {"_b", "_other", "_key"}
