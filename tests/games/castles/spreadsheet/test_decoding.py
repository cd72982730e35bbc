import pytest

import boardwidgets as bw
from tests.games.castles.spreadsheet.samples import CLEAN, ROOMS, read_with_warning, refusal

pytestmark = pytest.mark.filterwarnings("error")

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
BUILT_IN = bw.rooms_table().to_csv(index=False)


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("name", ["Café Süd", "Ložnice", "書房", "😀", "A+Bcdefghi-", "~{VP~}"])
def test_unicode_with_one_odd_name_is_read_without_a_warning(name, encoding):
    assert bw.read_rooms(CLEAN.replace("Café Süd", name).encode(encoding))[0].name == name
    rooms = bw.read_rooms(BUILT_IN.replace(",Study,", f",{name},").encode(encoding))
    assert [room.name for room in rooms if room.id == "study"] == [name]


@pytest.mark.parametrize(
    "title", ["BM 101", "OTTO's rooms", "# coding: latin-1", ("x" * 100_000 + "\n") * 3], ids=len
)
def test_no_title_hides_that_a_file_is_utf_8(title):
    assert bw.read_rooms(f"{title}\n{CLEAN}".encode()) == ROOMS


def test_western_text_from_windows_is_read_with_a_warning(tmp_path):
    path = tmp_path / "rooms.txt"
    path.write_bytes(CLEAN.encode("cp1252"))
    rooms, warning = read_with_warning(path)
    assert rooms == ROOMS
    assert warning.startswith(f"{path}: The file is not Unicode")
    assert "'Café Süd'" in warning


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Ložnice", "cp1250"),
        ("Łaźnia", "cp1250"),
        ("書房", "big5"),
        ("三隻小狼", "big5"),
        ("三只小狼", "gbk"),
        ("Зал", "cp1251"),
        ("Café Süd", "mac_roman"),
    ],
)
def test_a_guess_is_shown_and_can_be_replaced(name, encoding):
    content = CLEAN.replace("Café Süd", name).encode(encoding)
    rooms, warning = read_with_warning(content)
    taken = warning.split("guessed: ")[1].split(". ")[0]
    assert rooms[0].name == " ".join(name.encode(encoding).decode(taken).split())
    assert repr(rooms[0].name) in warning
    assert 'encoding="mac_roman"' in warning
    assert bw.read_rooms(content, encoding=encoding)[0].name == name


def test_a_guess_is_shown_also_when_the_table_is_refused():
    with pytest.warns(UserWarning, match="not Unicode"):
        assert "column size" in refusal(CLEAN.replace("150", "15").encode("cp1252"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_is_read_once_it_is_named(encoding):
    content = CLEAN.replace("Café Süd", "Cafe").encode(encoding)
    assert "name its encoding" in refusal(content)
    assert bw.read_rooms(content, encoding=encoding)[1] == ROOMS[1]


def test_an_encoding_that_does_not_fit():
    assert "no encoding 'klingon'" in refusal(CLEAN, encoding="klingon")
    assert "not a table in the encoding 'ascii'" in refusal(CLEAN, encoding="ascii")
