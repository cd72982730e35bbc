"""The files that a class handed in, and whose each is. docs/teaching.md lists the layouts.

`unpacked` lists the files of a folder or a zip, and `by_student` finds their students. A learning
platform writes the student into a file's path. Other files go by their folder or their own name.
"""

import filecmp
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from email.utils import parsedate
from itertools import combinations, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple
from zipfile import ZipFile

from ..core import RecordError, brief
from ..core.files import FilePath

#: For a zip together with the zips in it.
MAX_UNPACKED_BYTES, MAX_UNPACKED_FILES = 1_000_000_000, 20_000
_MAX_ZIPS_DEEP = 3
_MAX_NAMED = 20

# What Jupyter, Python and the systems leave about.
_LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.S)
# What the platforms add to a download.
_BLACKBOARD_TIME = r"_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})"
_GRADESCOPE_LIST = "submission_metadata.yml"
_RECEIPT = re.compile(
    rf"index\.html|timestamp\.txt|metadata\.yml|{_GRADESCOPE_LIST}|.+{_BLACKBOARD_TIME}\.txt"
)

# Each is matched from the start of a folder's or a file's name. An `id` is the student's for good,
# and a `number` only in one assignment.
_PLATFORMS = {
    "Teams": r"Submitted files/(?P<name>[^/]+)/",
    "Moodle": r"(?P<name>[^/]+?)_(?P<number>\d+)_assignsubmission_",
    "Blackboard": rf"(?P<name>[^/]+?){_BLACKBOARD_TIME}",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - (?P<date>[^/]*?\d{4}[^/]*?)(?:/| - )",
    "Gradescope": r"(?P<name>submission_\d+)/",
    "nbgrader": r"submitted/(?P<name>[^/]+)/[^/]+/",
    "nbgrader's exchange": r"(?P<name>[^/+]+)\+[^/+]+\+(?P<time>\d{4}-\d\d-\d\d [\d:._]+)[^/]*/",
    "a Canvas quiz": r"(?P<name>[^/]*?)(?P<id>\d+)_question_\d+_\d+_",
    "Canvas": r"(?P<name>[^/]*?)(?:_(?i:late))?_(?P<id>\d+)_(?:\d{3,}_|(?:text|link)\.html)",
}

# What a browser or a file manager adds to the name of a second copy.
_COPY = re.compile(r"(?: ?\((\d{1,3})\)| - Copy| copy)+$")
# The names that a board gives to what it saves.
_SAVED = re.compile(r"\w+-match|.+-answer-[0-9a-f]{4}")
# Names that are made of these words and small numbers are nobody's.
_CLASS_WORDS = re.compile(
    r"(?:puzzle|assignment|homework|exercise|download|lesson|week)s?|answers|submissions|entries"
    r"|bots|files|hw|lab|unit|round|section|period|class|course|export|archive|late|students"
)
_FILE_WORDS = re.compile(r"answer|bot|entry|game|handout|match|my|solution|submission|untitled")
_VAGUE_WORDS = re.compile(
    r"[a-z]|one|two|three|first|second|third|old|new|final|try|draft|right|wrong|version|work"
)


class File(NamedTuple):
    #: Its path in the download, such as "ada/work.zip/answer.json". An empty folder's ends in "/".
    name: str
    #: Where it can be read.
    path: Path

    @property
    def parts(self) -> list[str]:
        """A zip counts as the folder that unpacking it would make."""
        name = unicodedata.normalize("NFC", self.name)
        return re.sub(r"(?i)\.zip/", "/", name).split("/")

    @property
    def attempt(self) -> tuple[int, ...]:
        """Greater for a later submission, and empty if the platform does not tell."""
        found = named[1].groupdict() if (named := _platform_of(self)) else {}
        if date := found.get("date"):
            # Brightspace writes "Sep 24, 2024 926 PM".
            clock = re.search(r" (\d\d?)[:_ ]?(\d\d)\s*([AP]M)?$", date)
            if not clock or not (day := parsedate(f"{date[: clock.start()]} 0:00")):
                return ()
            hour = int(clock[1]) % 12 + 12 * (clock[3] == "PM") if clock[3] else int(clock[1])
            return (*day[:3], hour, int(clock[2]))
        versions = re.findall(r"/Version (\d{1,9})(?=/)", self.name)
        return tuple(map(int, re.findall(r"\d{1,9}", found.get("time", "")) or versions))


class Download(NamedTuple):
    files: list[File]
    #: Empty folders, the platform's own files and zips that failed. They may still name a student.
    others: list[File]
    #: The reason for leaving a file out, by its name.
    skipped: dict[str, str]


def is_download(path: FilePath) -> bool:
    """Whether it is a folder or a zip."""
    path = Path(path).expanduser()
    return path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())


@contextmanager
def unpacked(path: FilePath) -> Iterator[Download]:
    """The files of a folder or a zip, at any depth. Those from zips last until the block ends."""
    root = Path(path).expanduser().absolute()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        lister = _Lister(Path(scratch))
        try:
            top = root if root.is_dir() else lister.unzip(root, 0)
        except RecordError as error:
            raise RecordError(f"{path}: {error}") from None
        lister.add_folder(top, "", 0)
        lister.download.files.sort()
        yield lister.download


class _Lister:
    def __init__(self, scratch: Path) -> None:
        self.download = Download([], [], {})
        self._scratch = scratch
        self._seen: set[Path] = set()
        self._bytes = self._files = 0

    def add_folder(self, folder: Path, prefix: str, zips: int) -> None:
        # A link may lead back to a folder above it.
        if folder.resolve() in self._seen:
            return
        self._seen.add(folder.resolve())
        held = [path for path in sorted(folder.iterdir()) if not _LITTER.fullmatch(path.name)]
        if folder / "Submitted files" in held:
            # Teams keeps the drafts beside them.
            held = [path for path in held if path.name != "Working files"]
        if prefix and not held:
            self.download.others.append(File(prefix, folder))
        for path in held:
            file = File(prefix + path.name, path)
            try:
                self._add(file, zips)
            except (RecordError, OSError) as error:
                self.download.others.append(file)
                self.download.skipped[file.name] = getattr(error, "strerror", None) or str(error)

    def _add(self, file: File, zips: int) -> None:
        if file.path.is_dir():
            self.add_folder(file.path, f"{file.name}/", zips)
        elif not file.path.is_file():
            # Opening a pipe would wait for ever.
            raise RecordError("It is not a file that can be read.")
        elif _RECEIPT.fullmatch(file.path.name):
            self.download.others.append(file)
        elif file.path.suffix.lower() != ".zip":
            self.download.files.append(file)
        elif not _is_beside(folder := self.unzip(file.path, zips), file.path):
            self.add_folder(folder, f"{file.name}/", zips + 1)

    def unzip(self, path: Path, zips: int) -> Path:
        """A new folder with what the zip holds."""
        if zips == _MAX_ZIPS_DEEP:
            raise RecordError(f"It is inside {zips} other zips.")
        folder = Path(mkdtemp(dir=self._scratch))
        try:
            with ZipFile(path) as archive:
                members = archive.infolist()
                size = self._bytes + sum(member.file_size for member in members)
                if size > MAX_UNPACKED_BYTES or self._files + len(members) > MAX_UNPACKED_FILES:
                    raise ValueError(
                        f"the limits are {MAX_UNPACKED_BYTES:,} bytes and "
                        f"{MAX_UNPACKED_FILES:,} files in all"
                    )
                self._bytes, self._files = size, self._files + len(members)
                for member in members:
                    member.filename = _path_in_zip(member.filename)
                    if not member.is_dir() and (folder / member.filename.lstrip("/")).exists():
                        raise ValueError(f"it holds {brief(member.filename)} twice")
                    archive.extract(member, folder)
        except Exception as error:  # Each kind of compression has errors of its own.
            raise RecordError(f"The zip cannot be unpacked: {str(error).rstrip('.')}.") from None
        return folder


def _path_in_zip(name: str) -> str:
    # macOS writes UTF-8 without saying so, and some Windows tools write their own separator.
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _is_beside(contents: Path, archive: Path) -> bool:
    """Whether the zip has been unpacked where it lies, so that its files would count twice."""
    held = [path.relative_to(contents) for path in contents.rglob("*") if path.is_file()]
    names = [str(path) for path in held if not any(map(_LITTER.fullmatch, path.parts))]
    return bool(names) and any(
        filecmp.cmpfiles(contents, place, names, shallow=False)[0] == names
        for place in (archive.parent, archive.with_suffix(""))
    )


def list_skipped(skipped: Mapping[str, str]) -> list[str]:
    """A line for each file that was left out, up to a screenful."""
    lines = [f"Left out {printable(name)}: {reason}" for name, reason in skipped.items()]
    if len(lines) > _MAX_NAMED:
        lines[_MAX_NAMED:] = [f"Left out {len(lines) - _MAX_NAMED} more."]
    return lines


def printable(name: str) -> str:
    """A file's name may hold bytes and control codes that no table can be written with."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in name)


def newest(files: Sequence[File], saved_at: Callable[[File], Any] = lambda _: None) -> list[File]:
    """Those of a student's files that no other is known to be newer than.

    The platform's time comes first, then the time in the file, then the browser's "(1)".
    """
    for order in (lambda file: file.attempt, saved_at):
        if files and all(map(order, files)):
            last = max(map(order, files))
            files = [file for file in files if order(file) == last]
    copies = {file: _split_copy(_name_as_saved(file)) for file in files}
    latest = dict(sorted(copies.values()))
    return [file for file, (name, number) in copies.items() if number == latest[name]]


def _name_as_saved(file: File) -> str:
    """Its path, less the ending and the number that Canvas gives each file."""
    name = re.sub(r"(_\d+_)\d{3,}_", r"\1", file.name.removesuffix(file.path.suffix), count=1)
    # Safari and Canvas count copies with a dash.
    return re.sub(r"(-match|-answer-[0-9a-f]{4})-(\d{1,3})$", r"\1 (\2)", name)


def _split_copy(stem: str) -> tuple[str, int]:
    """Of "match (2)", "match" and 2."""
    found = _COPY.search(stem, 1)
    return (stem[: found.start()], int(found[1] or 0)) if found else (stem, 0)


# Finding the students.


class UnclearLayout(ValueError):
    """The files do not tell whose they are."""

    def __init__(self, why: str) -> None:
        super().__init__(
            f"The students cannot be told apart. {printable(why)} Give each student a folder "
            "with their name, and pass the folder that holds those."
        )


class _Student(NamedTuple):
    name: str
    #: The folder in which the name was found. Two in one folder are different students.
    place: str
    #: What tells two students of one name apart, in all folders or only in this one.
    id: str = ""
    number: str = ""


_Found = dict[_Student, list[File]]
#: The platform, and where its pattern matched.
_PlatformName = tuple[str, re.Match[str]]


def by_student(download: Download, tasks: Mapping[File, str], suffix: str) -> dict[str, list[File]]:
    """Each student's files, in order of name. Raises `UnclearLayout` where it would have to guess.

    `tasks` says which task each usable file is for, since two files for one task are a sign of two
    students. Whoever handed in only a damaged file with the `suffix` is still a student.
    """
    files = sorted([*download.files, *download.others])
    found, rest = _named_by_platforms(files, tasks)
    sorter = _Sorter(tasks, suffix)
    if found:
        # A teacher may add a file that came by mail, but a folder elsewhere is no student.
        for place in {student.place for student in found}:
            beside = [file for file in rest if _folder(file, place.count("/")) == place]
            deeper = tuple({s.place for s in found if len(s.place) > len(place)})
            sorter.add([f for f in beside if not _path(f).startswith(deeper)], place.count("/"))
    else:
        sorter.add(rest, 0)
    students = _with_labels(found | sorter.found, tasks)
    for file in set(tasks).difference(*students.values()):
        download.skipped[file.name] = "It is not among the students' files."
    return students


def replaced(download: Download, usable: Iterable[File]) -> dict[str, str]:
    """The files of submissions that their students replaced, each with that reason.

    It needs only the platform's word, so it never refuses a folder.
    """
    tasks = dict.fromkeys(usable, "any")
    reasons: dict[str, str] = {}
    found, _ = _named_by_platforms([*download.files, *download.others], tasks)
    for files in found.values():
        attempts = {file: file.attempt for file in files if file in tasks and file.attempt}
        last = max(attempts.values(), default=())
        older = (file.name for file, attempt in attempts.items() if attempt < last)
        reasons |= dict.fromkeys(older, "A later submission replaced it.")
    return reasons


def _path(file: File) -> str:
    return "/".join(file.parts)


def _folder(file: File, depth: int) -> str:
    return "".join(f"{part}/" for part in file.parts[:depth])


def _platform_of(file: File) -> _PlatformName | None:
    """The outermost name that a platform wrote. A student chose those inside it."""
    path = _path(file)
    for start in (0, *(slash.end() for slash in re.finditer("/", path))):
        for platform, pattern in _PLATFORMS.items():
            if found := re.compile(pattern).match(path, start):
                return platform, found
    return None


def _platform_names(files: list[File], tasks: Mapping[File, str]) -> dict[File, _PlatformName]:
    """The name that a platform wrote in each path, less those that only look like one."""
    named = {file: each for file in files if (each := _platform_of(file))}
    # A student's own "ada/game_2027_0102_a.json" or "ada/submission_1/" looks like a platform's.
    # But a platform names most of the files, and puts several students in one folder.
    doubtful = {
        file: (match.string[: match.start()], match["name"])
        for file, (platform, match) in named.items()
        if match.start() and platform in ("Canvas", "Gradescope")
    }
    places = [place for place, _ in set(doubtful.values())]
    is_minority = 2 * len(named.keys() & tasks.keys()) <= len(tasks)
    has_one_each = len(places) == len(set(places)) > 1 and len(doubtful) == len(named)
    if is_minority or (has_one_each and not any(_is_title(Path(p).name) for p in places)):
        named = {file: each for file, each in named.items() if file not in doubtful}
    # "nim_2027_0102_ada.json" and "nim_2027_0102_bo.json" are not one student called nim.
    canvas = {f: match for f, (kind, match) in named.items() if kind == "Canvas" and f in tasks}
    own_names = [(tasks[f], [_stem(m.string[m.end() :])]) for f, m in canvas.items()]
    if len({match["name"] for match in canvas.values()}) == 1 and _count_people(own_names) > 1:
        named = {file: each for file, each in named.items() if file not in canvas}
    return named


def _named_by_platforms(files: list[File], tasks: Mapping[File, str]) -> tuple[_Found, list[File]]:
    """The students that a platform named, and the other files."""
    named = _platform_names(files, tasks)
    found: _Found = defaultdict(list)
    usernames = _blackboard_usernames(named)
    submitters = _gradescope_submitters(files)
    for file, (platform, match) in named.items():
        fields, place = match.groupdict(), match.string[: match.start()]
        name = usernames[file] if platform == "Blackboard" else fields["name"]
        if platform in ("Teams", "nbgrader"):
            place = match.string[: match.start("name")]
        student_id = name if platform == "Blackboard" else fields.get("id", "")
        student = _Student(name.strip() or student_id, place, student_id, fields.get("number", ""))
        for owner in submitters.get(place + name, [student]):
            found[owner].append(file)
    return dict(found), [file for file in files if file not in named]


def _blackboard_usernames(named: Mapping[File, _PlatformName]) -> dict[File, str]:
    """Its names begin "assignment_username", and each of the two may hold underscores."""
    starts = {file: match["name"] for file, (kind, match) in named.items() if kind == "Blackboard"}
    told = {}
    for file, start in starts.items():
        if _RECEIPT.fullmatch(file.path.name) and file.path.is_file():
            line = file.path.read_text("utf-8", "replace").partition("\n")[0]
            if (found := re.search(r"\(([^()]+)\)\s*$", line)) and start.endswith(f"_{found[1]}"):
                told[start] = found[1]
    words = {file: start.split("_") for file, start in starts.items()}
    columns = zip(*(each[:-1] for each in words.values()), strict=False)
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns))) or 1
    return {
        file: told.get(start) or "_".join(words[file][shared:]) or start
        for file, start in starts.items()
    }


def _gradescope_submitters(files: Iterable[File]) -> dict[str, list[_Student]]:
    """The students of each of its numbered folders, from the list beside them."""
    submitters = {}
    for file in files:
        if file.path.name == _GRADESCOPE_LIST and file.path.is_file():
            import yaml

            place = _folder(file, -1)
            try:
                for folder, facts in yaml.load(file.path.read_bytes(), yaml.BaseLoader).items():
                    submitters[place + folder] = [
                        _Student(who[":name"].strip(), place, who.get(":email") or "", folder)
                        for who in facts[":submitters"]
                    ]
            except (yaml.YAMLError, AttributeError, KeyError, TypeError):
                raise UnclearLayout(f"{file.name}, which names them, is damaged.") from None
    return {folder: students for folder, students in submitters.items() if students}


class _Sorter:
    """Finds the students where people, and not a platform, named the folders and files."""

    def __init__(self, tasks: Mapping[File, str], suffix: str) -> None:
        self.found: _Found = defaultdict(list)
        self._tasks, self._suffixes = tasks, (suffix, ".zip", ".rar", ".7z")

    def add(self, files: Sequence[File], depth: int) -> None:
        """Add the students of the folder that these files share, which is so deep."""
        loose = [
            file
            for file in files
            if len(file.parts) == depth + 1
            and (file in self._tasks or file.name.lower().endswith(self._suffixes))
        ]
        for file, name in self._names_of_loose(loose).items():
            self.found[_Student(name, _folder(file, depth))].append(file)
        folders: dict[str, list[File]] = defaultdict(list)
        for file in files:
            if len(file.parts) > depth + 1:
                folders[file.parts[depth]].append(file)
        classes = self._classes(folders, depth, any(file in self._tasks for file in loose))
        for name, held in folders.items():
            if name in classes:
                self.add(held, depth + 1)
            else:
                self.found[_Student(name, _folder(held[0], depth))] += held

    def _names_of_loose(self, files: Sequence[File]) -> dict[File, str]:
        stems = {file: _stem(file.parts[-1]) for file in files}
        named = self._without_titles(stems)
        usable = [file for file in files if file in self._tasks and file not in named]
        for one, other in combinations(usable, 2):
            pair = f"{one.name} and {other.name}"
            if stems[one] == stems[other]:
                if _is_title(stems[one]):
                    raise UnclearLayout(f"{pair} do not say whose they are.")
            elif self._tasks[one] != self._tasks[other] and (
                _words(stems[one]) & _words(stems[other]) or _is_title(stems[one])
            ):
                raise UnclearLayout(f"{pair} may be of one student or of two.")
        return stems | named

    def _without_titles(self, stems: Mapping[File, str]) -> dict[File, str]:
        """The students in Google Classroom's "puzzle - Ada Lee" or "Ada Lee - puzzle"."""
        joined = {file: stem.split(" - ") for file, stem in stems.items() if " - " in stem}
        if 2 * len(joined) <= len(stems):
            return {}

        def signs_of_title(side: Mapping[File, str]) -> tuple[int, int]:
            done = {(name, self._tasks.get(file)) for file, name in side.items()}
            return sum(map(_is_vague, side.values())), len(side) - len(done)

        starts, ends = ({f: _split_copy(p[at])[0] for f, p in joined.items()} for at in (0, -1))
        if signs_of_title(starts) == signs_of_title(ends):
            return {}
        return min(starts, ends, key=signs_of_title)

    def _classes(self, folders: Mapping[str, list[File]], depth: int, has_loose: bool) -> set[str]:
        """The folders that hold several students, and are not one student's own."""
        usable = {name: [f for f in held if f in self._tasks] for name, held in folders.items()}
        usable = {name: held for name, held in usable.items() if held}
        classes, doubtful = set(), []
        for name, held in usable.items():
            paths = [_below(file, depth) for file in held]
            people = _count_people(zip(map(self._tasks.get, held), paths, strict=True))
            has_folder_each = all(len(path) > 1 for path in paths)
            is_alone = len(usable) == 1 and not has_loose
            if _is_made_of(name, _CLASS_WORDS):
                is_class = not all(_is_title(part) for path in paths for part in path)
            else:
                # Two names may be a student's two tries, so there must be other signs too.
                has_class_word = any(map(_CLASS_WORDS.fullmatch, _words(name)))
                signs = [people > 2, has_folder_each, is_alone, is_alone and has_class_word]
                is_class = people > 1 and sum(signs) > 1
            inner = {path[0] for path in paths if len(path) > 1 and not _is_vague(path[0])}
            if is_class:
                classes.add(name)
            elif (people > 1 and (has_folder_each or not has_loose)) or (
                is_alone and len(inner) > 1
            ):
                doubtful.append(_folder(held[0], depth + 1))
        # Among many plain folders, a strange one is a student's too.
        if 2 * len(doubtful) > len(usable) - len(classes):
            raise UnclearLayout(f"{doubtful[0]} may be one student's folder, or hold several.")
        return classes


def _count_people(done: Iterable[tuple[str | None, Sequence[str]]]) -> int:
    """Of tasks and their paths: under how many names that could be people's one task is done."""
    names = defaultdict(set)
    for task, path in done:
        if named := tuple(part for part in path if not _is_vague(part)):
            names[task].add(named)
    return max(map(len, names.values()), default=0)


def _below(file: File, depth: int) -> list[str]:
    """The names on its path, inside the folder at this depth."""
    *folders, name = file.parts[depth + 1 :]
    return [*folders, _stem(name)]


def _stem(name: str) -> str:
    # Some browsers add ".txt" to what they save.
    return _split_copy(Path(re.sub(r"(\.\w+)\.txt$", r"\1", name)).stem)[0]


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))


def _is_made_of(name: str, *kinds: re.Pattern[str]) -> bool:
    words = _words(name)
    return bool(words) and all(any(kind.fullmatch(word) for kind in kinds) for word in words)


def _is_title(name: str) -> bool:
    """Whether it names the work, and so not the student."""
    return bool(_SAVED.fullmatch(name)) or _is_made_of(name, _CLASS_WORDS, _FILE_WORDS)


def _is_vague(name: str) -> bool:
    """Whether it is unlikely to be a student's name or number."""
    is_count = name.isdigit() and len(name) < 3
    is_number = bool(re.search(r"\d{3}", name)) and not _SAVED.fullmatch(name)
    is_plain = _is_title(name) or _is_made_of(name, _CLASS_WORDS, _FILE_WORDS, _VAGUE_WORDS)
    return is_count or (is_plain and not is_number)


def _with_labels(found: _Found, tasks: Mapping[File, str]) -> dict[str, list[File]]:
    """Join a student's files from several folders, and label those who share a name."""
    namesakes: dict[str, dict[_Student, list[File]]] = defaultdict(dict)
    firsts: dict[tuple[str, str], _Student] = {}
    for student, files in found.items():
        first = firsts.setdefault((student.name, student.id), student) if student.id else student
        namesakes[student.name].setdefault(first, []).extend(files)
    labelled: dict[str, list[File]] = {}
    for name, students in namesakes.items():
        done = Counter(t for held in students.values() for t in set(map(tasks.get, held)) if t)
        # As with a download for each puzzle: no folder has the name twice, and no task is repeated.
        is_one = (
            len({student.place for student in students}) == len(students)
            and sum(bool(student.id) for student in students) < 2
            and max(done.values(), default=1) == 1
        )
        for student, files in students.items():
            mark = student.id or student.number or student.place.rstrip("/")
            label = f"{name} ({mark})" if mark and not is_one else name
            labelled.setdefault(printable(label), []).extend(files)
    return dict(sorted(labelled.items()))
