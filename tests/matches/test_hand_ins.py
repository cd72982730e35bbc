"""Marking, studies and the league find the same students in each kind of download."""

import io
import zipfile
from contextlib import ExitStack

import pytest

import boardwidgets as bw
from boardwidgets.classroom.league.entrants import read_entrants
from boardwidgets.matches import hand_ins
from boardwidgets.matches.records import to_text
from examples.games.nim import Nim
from tests.matches.puzzle_positions import nim, played

PUZZLES = [nim(6), nim(7)]
RIGHT, WRONG = (to_text(played(nim(6).state, [take])) for take in (2, 1))
SECOND = to_text(played(nim(7).state, [3]))
GRADESCOPE = """\
submission_71:
  :submitters:
  - :name: Ada Lee
    :sid: '1'
    :email: ada@example.org
  :created_at: 2027-01-02 10:00:00.000000000 Z
submission_72:
  :submitters:
  - :name: Bo Li
    :sid:
    :email: bo@example.org
"""
# Each has the paths of Ada's files and of Bo's, their names, and what else the download holds.
LAYOUTS = {
    "folders": ("ada/{}", "bo/week 1/{}", ["ada", "bo"], {}),
    "zips": ("ada.zip/{}", "bo/work.zip/work/{}", ["ada", "bo"], {}),
    "Canvas": ("leeada_101_9001_{}", "libo_LATE_102_9003_{}", ["leeada", "libo"], {}),
    "Canvas, zipped": (
        "leeada_101_9001_a.zip/{}",
        "libo_102_9003_{}",
        ["leeada", "libo"],
        {},
    ),
    "Moodle": (
        "Ada Lee_51_assignsubmission_file_/{}",
        "Bo Li_52_assignsubmission_file/{}",
        ["Ada Lee", "Bo Li"],
        {},
    ),
    "Moodle, flat": (
        "Ada Lee_51_assignsubmission_file_{}",
        "Bo Li_52_assignsubmission_file_{}",
        ["Ada Lee", "Bo Li"],
        {},
    ),
    "Blackboard": (
        "Nim_1_ada_lee_attempt_2027-01-02-10-00-00_{}",
        "Nim_1_bo_lee_attempt_2027-01-02-11-00-00_{}",
        ["ada_lee", "bo_lee"],
        {"Nim_1_ada_lee_attempt_2027-01-02-10-00-00.txt": "Name: Ada Lee (ada_lee)\n"},
    ),
    "Brightspace": (
        "31-900 - Ada Lee - Jan 2, 2027 926 PM/{}",
        "32-900 - Bo Li-Ray - 2 January 2027 1005 AM - {}",
        ["Ada Lee", "Bo Li-Ray"],
        {"index.html": "<p>"},
    ),
    "Classroom": ("Ada Lee - {}", "Bo Li - {}", ["Ada Lee", "Bo Li"], {}),
    "Teams": (
        "Student Work/Submitted files/Ada Lee/Nim/Version 1/{}",
        "Student Work/Submitted files/Bo Li/Nim/Version 1/{}",
        ["Ada Lee", "Bo Li"],
        {"Student Work/Working files/Bo Li/Nim/match.json": RIGHT},
    ),
    "Gradescope": (
        "assignment_5_export/submission_71/{}",
        "assignment_5_export/submission_72/{}",
        ["Ada Lee", "Bo Li"],
        {"assignment_5_export/submission_metadata.yml": GRADESCOPE},
    ),
    "nbgrader": (
        "submitted/ada/ps1/{}",
        "submitted/bo/ps1/{}",
        ["ada", "bo"],
        {"submitted/ada/ps1/timestamp.txt": "2027-01-02 10:00:00 UTC"},
    ),
}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in nested(files).items():
            archive.writestr(name, data)
    return content.getvalue()


def nested(files):
    """With a zip for each path that goes through one."""
    plain, zips = {}, {}
    for name, data in files.items():
        outer, found, inner = name.partition(".zip/")
        if found:
            zips.setdefault(f"{outer}.zip", {})[inner] = data
        else:
            plain[name] = data.encode() if isinstance(data, str) else data
    return plain | {name: zipped(held) for name, held in zips.items()}


def write(folder, files):
    for name, data in nested(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def scores(path, puzzles=PUZZLES):
    table = bw.mark(puzzles, path)
    return list(zip(table.student, table.score, strict=True))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("wrapping", ["", "Games 101/Spring/", "download.zip/Week 3/"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_is_found(tmp_path, layout, wrapping):
    ada, bo, names, extras = LAYOUTS[layout]

    def download(kind, files):
        files = {wrapping + name: data for name, data in (files | extras).items()}
        write(tmp_path / kind, files | {"__MACOSX/ada/._match.json": "", ".DS_Store": ""})
        return tmp_path / kind / ("download.zip" if ".zip" in wrapping else "")

    if (layout, wrapping) == ("Classroom", "Games 101/Spring/"):
        wrapping = "Nim homework/"
    answers = {ada.format("match.json"): RIGHT, ada.format("match (1).json"): SECOND}
    assert scores(download("marks", answers | {bo.format("match.json"): WRONG})) == [
        (names[0], 2),
        (names[1], 0),
    ]

    games = {
        path.format("match.json"): to_text(bw.play(Nim(), "random", seed))
        for seed, path in enumerate((ada, bo))
    }
    assert len(bw.load_study(download("study", games), Nim)) == 2

    bots = {path.format("bot.py"): f"def bot(): '{path}'" for path in (ada, bo)}
    with ExitStack() as stack:
        entrants = read_entrants(download("league", bots), stack)
        entries = {name: path.read_text() for name, path in entrants.files.items()}
    assert (entries, entrants.skipped) == (dict(zip(names, bots.values(), strict=True)), {})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("N_ada_attempt_2027-01-02-09-59-00_b.json", "N_ada_attempt_2027-01-02-10-00-00_a.json"),
        ("3-9 - ada - Jan 30, 2027 926 PM/a.json", "3-9 - ada - Feb 1, 2027 926 AM/a.json"),
        ("3-9 - ada - Feb 1, 2027 1226 PM - a.json", "3-9 - ada - Feb 1, 2027 126 PM - a.json"),
        ("ada/Nim/Version 9/a.json", "ada/Nim/Version 10/a.json"),
        ("ada/nim-match.json", "ada/nim-match (1).json"),
        ("ada/nim-match(9).json", "ada/nim-match(10).json"),
        ("ada_101_9001_nim-match.json", "ada_101_9002_nim-match (1).json"),
        ("ada_101_9001_nim-match.json", "ada_101_9002_nim-match-1.json"),
    ],
)
def test_the_newest_answer_counts(tmp_path, old, new):
    for score, files in enumerate([{old: RIGHT, new: WRONG}, {old: WRONG, new: RIGHT}]):
        with pytest.warns(UserWarning, match="older answer"):
            assert scores(write(tmp_path / str(score), files)) == [("ada", score)]


def test_a_resubmission_replaces_a_game_and_a_bot(tmp_path):
    old, new = (f"N_ada_attempt_2027-01-0{day}-10-00-00_" for day in (1, 2))
    games = [bw.play(Nim(), "random", seed) for seed in (1, 2)]
    files = {f"{old}a.json": to_text(games[0]), f"{new}a.json": to_text(games[1])}
    write(tmp_path, files | {f"{old}bot.py": "bot = 1", f"{new}mine.py": "bot = 2"})
    with pytest.warns(UserWarning, match="A later submission replaced it"):
        assert list(bw.load_study(tmp_path, Nim).matches()) == games[1:]
    with ExitStack() as stack:
        assert read_entrants([tmp_path, "random"], stack).files["ada"].read_text() == "bot = 2"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"leeada_101_9001_a.json": RIGHT, "leeada_102_9002_a.json": SECOND},
            [("leeada (101)", 1), ("leeada (102)", 1)],
        ),
        (
            {
                "Al_1_assignsubmission_file/a.json": RIGHT,
                "Al_2_assignsubmission_file/a.json": WRONG,
            },
            [("Al (1)", 1), ("Al (2)", 0)],
        ),
        (
            {
                "one/Al_1_assignsubmission_file/a.json": RIGHT,
                "two/Al_2_assignsubmission_file/a.json": SECOND,
            },
            [("Al", 2)],
        ),
        (
            {"Section 1/al/a.json": RIGHT, "Section 2/al/a.json": WRONG},
            [("al (Section 1)", 1), ("al (Section 2)", 0)],
        ),
        ({"puzzle 1/al.json": RIGHT, "puzzle 2/al.json": SECOND}, [("al", 2)]),
        ({"al/a.json": RIGHT, "al/b.json": SECOND}, [("al", 2)]),
        ({"al/week 1/a.json": RIGHT, "al/week 2/a.json": SECOND}, [("al", 2)]),
        ({"al.json": RIGHT, "al (1).json": SECOND, "bo.json": WRONG}, [("al", 2), ("bo", 0)]),
        ({"Week 3/al.json": RIGHT, "Week 3/bo.json": WRONG}, [("al", 1), ("bo", 0)]),
        ({f"Nim/{n}.json": RIGHT for n in ("al", "bo", "cy")}, [("al", 1), ("bo", 1), ("cy", 1)]),
        (
            {f"Nim/{name} - nim-answer-ab12.json": RIGHT for name in ("Al", "Bo", "Cy")},
            [("Al", 1), ("Bo", 1), ("Cy", 1)],
        ),
        ({"s1001.json": RIGHT, "s1002.json": SECOND}, [("s1001", 1), ("s1002", 1)]),
        ({f"al/{number}.json": RIGHT for number in (1, 2, 3)}, [("al", 1)]),
        (
            dict.fromkeys(["al/idea.json", "al/again.json", "bo/a.json", "cy.json"], RIGHT),
            [("al", 1), ("bo", 1), ("cy", 1)],
        ),
        ({"al.json": RIGHT, "late/bo.json": WRONG}, [("al", 1), ("bo", 0)]),
        ({"Semaine 3/al/a.json": RIGHT, "Semaine 3/bo/a.json": WRONG}, [("al", 1), ("bo", 0)]),
        (
            {"export/submission_1/match.json": RIGHT, "export/submission_2/match.json": WRONG},
            [("submission_1", 1), ("submission_2", 0)],
        ),
        (
            {"Week 3/answer_1001.json": RIGHT, "Week 3/answer_1002.json": WRONG},
            [("answer_1001", 1), ("answer_1002", 0)],
        ),
        (
            {"al/idea.json": RIGHT, "al/again.json": RIGHT, "bo/a.json": WRONG},
            [("al", 1), ("bo", 0)],
        ),
        (
            {"nim_2027_0102_al.json": RIGHT, "nim_2027_0102_bo.json": WRONG},
            [("nim_2027_0102_al", 1), ("nim_2027_0102_bo", 0)],
        ),
        ({"al - red.json": RIGHT, "bo - blue.json": WRONG}, [("al - red", 1), ("bo - blue", 0)]),
        ({"team 1.json": RIGHT, "team 2.json": SECOND}, [("team 1", 1), ("team 2", 1)]),
        ({"al_lee.json": RIGHT, "al_king.json": WRONG}, [("al_king", 0), ("al_lee", 1)]),
        ({"alee2/a.json": RIGHT, "alee3/a.json": WRONG}, [("alee2", 1), ("alee3", 0)]),
        ({f"élève{n}.json": RIGHT for n in range(6)}, [(f"élève{n}", 1) for n in range(6)]),
        ({"al/n_1_100_a.json": RIGHT, "bo/n_1_100_a.json": WRONG}, [("al", 1), ("bo", 0)]),
        (
            {"nim_2027_1102_al.json": RIGHT, "nim_2027_1103_bo.json": WRONG},
            [("nim_2027_1102_al", 1), ("nim_2027_1103_bo", 0)],
        ),
        (
            dict.fromkeys(["al - draft.json", "al - final.json", "bo - final.json"], RIGHT),
            [("al", 1), ("bo", 1)],
        ),
        ({"al/try 1/a.json": RIGHT, "al/try 2/a.json": RIGHT}, [("al", 1)]),
        ({"s1.json": RIGHT, "s2.json": WRONG}, [("s1", 1), ("s2", 0)]),
        (
            {"nim - Al.json": RIGHT, "nim (1) - Al.json": SECOND, "nim - Bo.json": WRONG},
            [("Al", 2), ("Bo", 0)],
        ),
        (
            {"al/nim_2027_0102_a.json": RIGHT, "bo/a.json": WRONG},
            [("al", 1), ("bo", 0)],
        ),
        (
            {"al/nim_2027_0102_a.json": RIGHT, "bo/nim_2027_0102_a.json": WRONG},
            [("al", 1), ("bo", 0)],
        ),
        (
            {"al_101_9001_a.json": RIGHT, "bo_102_9002_a.json": RIGHT, "cy.json": RIGHT},
            [("al", 1), ("bo", 1), ("cy", 1)],
        ),
        (
            {"all.zip/al/a.json": RIGHT, "all.zip/bo.json": WRONG, "al/a.json": RIGHT}
            | {"bo.json": WRONG},
            [("al", 1), ("bo", 0)],
        ),
        ({"all.zip/al\\a.json": RIGHT, "all.zip/bo\\a.json": WRONG}, [("al", 1), ("bo", 0)]),
    ],
)
def test_no_student_is_split_or_merged(tmp_path, files, expected):
    assert scores(write(tmp_path, files)) == expected


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"nim-match.json": RIGHT, "nim-match(1).json": WRONG}, "do not say whose they are"),
        ({"al-1.json": RIGHT, "al-2.json": SECOND}, "may be of one student or of two"),
        ({"Nim/al.json": RIGHT, "Nim/bo.json": WRONG}, "Nim/ may be one student's folder"),
        ({"Nim/al/a.json": RIGHT, "Nim/bo/a.json": SECOND}, "Nim/ may be one student's folder"),
        (
            {f"{day}/{name}.json": RIGHT for day in ("Mon", "Tue") for name in ("al", "bo")},
            "Mon/ may be one student's folder",
        ),
        ({"al - red.json": RIGHT, "al - blue.json": SECOND}, "may be of one student or of two"),
        ({"Nim/al/a.json": RIGHT, "Nim/bo/a.json": RIGHT, "cy.json": RIGHT}, "Nim/ may be one"),
        (
            {f"{path}/a.json": RIGHT for path in ("Mon/al", "Mon/bo", "cy", "di", "ed")},
            "Mon/ may be one student's folder",
        ),
        ({"al.json": RIGHT, "Mon/bo.json": RIGHT, "Mon/cy.json": RIGHT}, "Mon/ may be one"),
        ({f"Lösung{copy}.json": RIGHT for copy in ("", " (1)", " (2)")}, "do not say whose"),
        ({"1001_1.json": RIGHT, "1001_2.json": SECOND}, "may be of one student or of two"),
        ({"A1/al.json": RIGHT, "A1/bo.json": RIGHT, "A2/al.json": SECOND}, "A1/ may be one"),
        ({"Nim/In/al/a.json": RIGHT, "Nim/In/bo/a.json": SECOND}, "Nim/ may be one"),
        ({"al.json": WRONG, "al-final.json": RIGHT}, "may be of one student or of two"),
        (
            dict.fromkeys(["Mon/al.json", "Mon/bo.json", "Mon/cy.json", "Tue/di.json"], RIGHT),
            "Mon/ may be one",
        ),
        (dict.fromkeys(["al - x.json", "al - 2.json", "al.json"], RIGHT), "of one student or of"),
        ({"Week 3/match.json": RIGHT, "Week 3/match (1).json": RIGHT}, "do not say whose"),
        ({"submission_1/a.json": RIGHT, "submission_metadata.yml": "["}, "is damaged"),
    ],
)
def test_an_unclear_layout_is_refused(tmp_path, files, why):
    with pytest.raises(ValueError, match=why):
        bw.mark(PUZZLES, write(tmp_path, files))


@pytest.mark.parametrize(
    "pair",
    [
        "ada_v1.json|ada_v2.json",
        "ada1.json|ada2.json",
        "ada_a.json|ada_b.json",
        "Ada Lee.json|lee_ada.json",
        "AdaDraft.json|AdaFinal.json",
        "ada_first.json|ada_second.json",
        "ada_2027-01-02.json|ada_2027-01-03.json",
        "ada_20270102_0930.json|ada_20270102_1100.json",
        "s1001_v1.json|s1001_v2.json",
        "team 1.json|team 1 new.json",
        "ada_1.zip/a.json|ada_2.zip/a.json",
        "ada/a.json|ada_redo.json",
        "ada/a.json|ada (1)/a.json",
        "ada_v1/a.json|ada_v2/a.json",
        "Ada Lee_51_assignsubmission_file/a.json|ada.json",
    ],
)
def test_two_names_that_may_be_one_students_are_refused(tmp_path, pair):
    one, other = pair.split("|")
    with pytest.raises(ValueError, match="may be of one student or of two") as refusal:
        bw.mark(PUZZLES, write(tmp_path, {one: WRONG, other: RIGHT, "bo.json": RIGHT}))
    assert one in str(refusal.value) and other in str(refusal.value)


def test_a_bot_that_came_by_mail_joins_a_platforms_folders(tmp_path):
    paths = ["Al_1_assignsubmission_file/bot.py", "bo.py", "old/bo.py", "old/cy.py"]
    with ExitStack() as stack:
        entrants = read_entrants(write(tmp_path, dict.fromkeys(paths, "bot = 1")), stack)
    assert (entrants.names, list(entrants.skipped)) == (["Al", "bo"], ["old"])


def test_a_bad_zip_costs_only_its_student(tmp_path, monkeypatch):
    monkeypatch.setattr(hand_ins, "MAX_UNPACKED_BYTES", 10_000)
    files = {
        "al.zip": zipped({"a.json": RIGHT})[:50],
        "bo.zip/a.json": " " * 10_001,
        "cy.zip/../../a.json": RIGHT,
        "di.zip/a.zip/b.zip/c.zip/a.json": RIGHT,
    }
    with pytest.warns(UserWarning):
        table = bw.mark(PUZZLES, write(tmp_path, files))
    assert table.score.tolist() == [0, 0, 1, 0]
    for note, words in zip(table.notes, ["not a zip", "10,000 bytes", "", "3 other"], strict=True):
        assert words in note
    with pytest.raises(bw.RecordError, match=r"al\.zip: The zip cannot be unpacked"):
        bw.mark(PUZZLES, tmp_path / "al.zip")


def test_names_in_a_zip_keep_their_accents(tmp_path):
    # As macOS writes a name: in UTF-8 with no flag, and with the accent apart from its letter.
    content = zipped({"Jose__/a.json": RIGHT, "Zoë/a.json": WRONG})
    (tmp_path / "all.zip").write_bytes(content.replace(b"Jose__", "Jose\u0301".encode()))
    assert scores(tmp_path / "all.zip") == [("Jos\u00e9", 1), ("Zoë", 0)]
