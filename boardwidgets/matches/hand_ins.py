"""The files that a class handed in, and whose each is. docs/teaching.md lists the layouts.

`unpacked` lists the files of a folder or a zip, and `by_student` finds their students. A learning
platform writes the student into a file's path. Other files go by their folder or their own name.
"""

import filecmp
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from email.utils import parsedate
from itertools import filterfalse, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple
from zipfile import ZipFile

from ..core import RecordError, brief
from ..core.files import FilePath, naming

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

DATE = r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d"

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
    "Canvas": rf"(?P<name>[^/]*?)(?:_(?i:late))?_(?!{DATE}_)(?P<id>\d+)_"
    r"(?:\d{3,}_|(?:text|link)\.html)",
}

# What a browser or a file manager adds to the name of a second copy.
_COPY = re.compile(r"(?: ?\((\d{1,3})\)| - Copy| copy| \(copy\))+$")
# A name that is made of these words and short numbers is nobody's. docs/teaching.md says so.
_FOLDER_WORDS = re.compile(
    r"(?:puzzle|assignment|homework|exercise|download|lesson|week)s?|answers|submissions|entries|bots"
    r"|files|hw|lab|unit|round|section|period|class|course|export|archive|late|students"
    r"|version|try|attempt|draft|final|old"
)
#: For a file. The last two are the names that a board gives to what it saves.
TITLE = re.compile(
    rf"(?:(?:{_FOLDER_WORDS.pattern}|answer|bot|entry|game|handout|match|my|solution|submission"
    r"|untitled|v|new|fixed|first|second)(?![^\W\d_])|\d\d?(?!\d)|[\W_])+"
    r"|\w+-match|[\w-]+-answer-[0-9a-f]{4}",
    re.IGNORECASE,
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
    def stem(self) -> str:
        """Its own name, less the ending and the number of a copy."""
        # Some browsers add ".txt" to what they save.
        return _split_copy(Path(re.sub(r"(\.\w+)\.txt$", r"\1", self.parts[-1])).stem)[0]

    @property
    def platform(self) -> tuple[str, re.Match[str]] | None:
        """The platform that wrote a name in its path, and where. A student chose those inside."""
        path = "/".join(self.parts)
        for start in (0, *(slash.end() for slash in re.finditer("/", path))):
            for platform, pattern in _PLATFORMS.items():
                if found := re.compile(pattern).match(path, start):
                    return platform, found
        return None

    def folder(self, depth: int) -> str:
        return "".join(f"{part}/" for part in self.parts[:depth])

    @property
    def attempt(self) -> tuple[int, ...]:
        """Greater for a later submission, and empty if the platform does not tell."""
        found = named[1].groupdict() if (named := self.platform) else {}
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
        with naming(path):
            top = root if root.is_dir() else lister.unzip(root, 0)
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
        files, others, skipped = self.download
        held = [path for path in sorted(folder.iterdir()) if not _LITTER.fullmatch(path.name)]
        if folder / "Submitted files" in held:
            # Teams keeps the drafts beside them.
            held = [path for path in held if path.name != "Working files"]
        if prefix and not held:
            others.append(File(prefix, folder))
        for path in held:
            file = File(prefix + path.name, path)
            try:
                if path.is_dir():
                    self.add_folder(path, f"{file.name}/", zips)
                elif not path.is_file():
                    # Opening a pipe would wait for ever.
                    raise RecordError("It is not a file that can be read.")
                elif path.suffix.lower() != ".zip":
                    (others if _RECEIPT.fullmatch(path.name) else files).append(file)
                elif not _is_beside(contents := self.unzip(path, zips), path):
                    self.add_folder(contents, f"{file.name}/", zips + 1)
            except (RecordError, OSError) as error:
                others.append(file)
                skipped[file.name] = getattr(error, "strerror", None) or str(error)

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
                    # macOS writes UTF-8 without saying so, and Windows tools may write backslashes.
                    with suppress(UnicodeError):
                        member.filename = member.filename.encode("cp437").decode()
                    member.filename = member.filename.replace("\\", "/")
                    if not member.is_dir() and (folder / member.filename.lstrip("/")).exists():
                        raise ValueError(f"it holds {brief(member.filename)} twice")
                    archive.extract(member, folder)
        except Exception as error:  # Each kind of compression has errors of its own.
            raise RecordError(f"The zip cannot be unpacked: {str(error).rstrip('.')}.") from None
        return folder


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
    # Canvas gives each file a number of its own.
    names = {file: re.sub(r"(_\d+_)\d{3,}_", r"\1", file.name, count=1) for file in files}
    copies = {f: _split_copy(name.removesuffix(f.path.suffix)) for f, name in names.items()}
    latest = dict(sorted(copies.values()))
    return [file for file, (name, number) in copies.items() if number == latest[name]]


def _split_copy(stem: str) -> tuple[str, int]:
    """Of "match (2)", "match" and 2."""
    # Safari and Canvas count copies with a dash.
    stem = re.sub(r"(-match|-answer-[0-9a-f]{4})-(\d{1,3})$", r"\1 (\2)", stem)
    found = _COPY.search(stem, 1)
    return (stem[: found.start()], int(found[1] or 0)) if found else (stem, 0)


# Finding the students.


class UnclearLayout(ValueError):
    """The files do not tell whose they are."""

    def __init__(self, why: str) -> None:
        super().__init__(
            f"The students cannot be told apart. {printable(why)} Give each student a folder "
            "with their name and their newest work, and pass the folder that holds those."
        )


class _Student(NamedTuple):
    name: str
    #: The folder in which the name was found. Two in one folder are different students.
    place: str
    #: What tells two students of one name apart, in all folders or only in this one.
    id: str = ""
    number: str = ""


_Found = dict[_Student, list[File]]
#: The task that each usable file is for. One task under two names is a sign of two students.
Tasks = Mapping[File, str]


def by_student(download: Download, tasks: Tasks, suffix: str) -> dict[str, list[File]]:
    """Each student's files, in order of name. Raises `UnclearLayout` where it would have to guess.

    Whoever handed in only a damaged file with the `suffix` is still a student.
    """
    files = sorted([*download.files, *download.others])
    found = _named_by_platforms(files)
    rest = sorted(set(files).difference(*found.values()))
    # A teacher may add a file that came by mail, but a folder elsewhere is no student.
    for place in sorted({student.place for student in found} or {""}, reverse=True):
        depth = place.count("/")
        beside = [file for file in rest if file.folder(depth) == place]
        rest = [file for file in rest if file.folder(depth) != place]
        for student, file in _named_by_people(beside, depth, tasks, suffix):
            found[student].append(file)
    students = _with_labels(found, tasks)
    for file in set(tasks).difference(*students.values()):
        download.skipped[file.name] = "It is not among the students' files."
    return students


def replaced(download: Download, usable: Collection[File]) -> dict[str, str]:
    """The files of submissions that their students replaced, each with that reason.

    It needs only the platform's word, so it never refuses a folder.
    """
    reasons: dict[str, str] = {}
    for files in _named_by_platforms([*download.files, *download.others]).values():
        attempts = {file: file.attempt for file in files if file in usable and file.attempt}
        last = max(attempts.values(), default=())
        older = (file.name for file, attempt in attempts.items() if attempt < last)
        reasons |= dict.fromkeys(older, "A later submission replaced it.")
    return reasons


def _named_by_platforms(files: list[File]) -> _Found:
    """The students whom a platform named in the paths."""
    named: dict[str, dict[File, re.Match[str]]] = defaultdict(dict)
    for file in files:
        if written := file.platform:
            named[written[0]][file] = written[1]
    # A student's own file may look like one of Canvas's, but it lies in no folder of a class.
    canvas = {file: (m.string[: m.start()], m["name"]) for file, m in named["Canvas"].items()}
    sizes = Counter(place for place, _ in set(canvas.values()))
    for file, (place, _) in canvas.items():
        if place and sizes[place] == 1 and not _is_heading(Path(place).name):
            del named["Canvas"][file]
    usernames = _blackboard_usernames({f: m["name"] for f, m in named["Blackboard"].items()})
    submitters = _gradescope_submitters(files)
    found: _Found = defaultdict(list)
    for platform, matches in named.items():
        for file, match in matches.items():
            start = match.start("name") if platform in ("Teams", "nbgrader") else match.start()
            fields, place = match.groupdict(), match.string[:start]
            name, own_id = usernames.get(file, match["name"]), fields.get("id", "")
            owners = [_Student(name.strip() or own_id, place, own_id, fields.get("number", ""))]
            if platform == "Blackboard":
                owners = [_Student(name, place, name)]
            elif platform == "Gradescope":
                owners = submitters.get(place + name, [])
            for owner in owners:
                found[owner].append(file)
    return found


def _blackboard_usernames(starts: Mapping[File, str]) -> dict[File, str]:
    """Its names start "assignment_username", and each of the two may hold underscores."""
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

            place = file.folder(-1)
            try:
                for folder, facts in yaml.load(file.path.read_bytes(), yaml.BaseLoader).items():
                    submitters[place + folder] = [
                        _Student(who[":name"].strip(), place, who.get(":email") or "", folder)
                        for who in facts[":submitters"]
                    ]
            except (yaml.YAMLError, AttributeError, KeyError, TypeError):
                raise UnclearLayout(f"{file.name}, which names them, is damaged.") from None
    return submitters


def _named_by_people(
    files: list[File], depth: int, tasks: Tasks, suffix: str
) -> Iterator[tuple[_Student, File]]:
    """The student of each file, where people chose the names. The files share a folder so deep."""
    loose, folders = [], defaultdict(list)
    for file in files:
        if len(file.parts) > depth + 1:
            folders[file.parts[depth]].append(file)
        elif file in tasks or file.name.lower().endswith((suffix, ".zip", ".rar", ".7z")):
            loose.append(file)
    for file, name in _names_of_loose(loose, tasks).items():
        yield _Student(name, file.folder(depth)), file
    usable = {name: [file for file in held if file in tasks] for name, held in folders.items()}
    usable = {name: held for name, held in usable.items() if held}
    classes = _classes(usable, depth, tasks, is_beside_files=any(file in tasks for file in loose))
    for name, held in folders.items():
        if name in classes:
            yield from _named_by_people(held, depth + 1, tasks, suffix)
        else:
            yield from ((_Student(name, file.folder(depth)), file) for file in held)


def _names_of_loose(files: list[File], tasks: Tasks) -> dict[File, str]:
    """A file's stem, or the student in Google Classroom's "puzzle - Ada" or "Ada - puzzle"."""

    def names_work(side: Mapping[File, str]) -> bool:
        is_shared = len(set(side.values())) == 1 and len(side) == len(files) > 2
        is_shared = is_shared and len(set(map(tasks.get, side))) < len(side)
        return is_shared or 2 * sum(map(_is_title, side.values())) >= len(side)

    names = {file: file.stem for file in files}
    joined = {file: name.split(" - ") for file, name in names.items() if " - " in name}
    starts, ends = ({f: _split_copy(p[at])[0] for f, p in joined.items()} for at in (0, -1))
    if 2 * len(joined) > len(files) and names_work(starts) != names_work(ends):
        names |= ends if names_work(starts) else starts
    copies = defaultdict(list)
    for file in filter(tasks.__contains__, files):
        copies[names[file]].append(file)
    for name, held in copies.items():
        # In any language, a name with more tries than the folder has names is the work's.
        tries = max(Counter(map(tasks.get, held)).values())
        if len(held) > 1 and (_is_title(name) or tries > len(copies)):
            raise UnclearLayout(f"{held[0].name} and {held[1].name} do not say whose they are.")
    return names


def _classes(
    folders: Mapping[str, list[File]], depth: int, tasks: Tasks, is_beside_files: bool
) -> set[str]:
    """The folders that hold several students: those with a heading, and one that lies alone."""
    others = {name: held for name, held in folders.items() if not _is_heading(name)}
    is_alone = len(folders) == 1 and not is_beside_files
    counts = [Counter(tasks[file] for file in held) for held in others.values()]
    singles = Counter(task for count in counts for task in count if count[task] == 1)
    for name, held in others.items():
        # The names inside it that may be people's.
        inner = {f: tuple(filterfalse(_is_heading, f.parts[depth + 1 : -1])) for f in held}
        paths = {f: inner[f] if _is_try(f.stem) else (*inner[f], f.stem) for f in held}
        people = _count_names(paths, tasks)
        has_folder_each = any(count > 1 for count in _count_names(inner, tasks).values())
        too_many = 2 if any(map(_FOLDER_WORDS.fullmatch, _words(name))) else 3
        if is_alone and (has_folder_each or any(count >= too_many for count in people.values())):
            return {name}
        # Files of several names are one student's tries, if enough folders have just one file.
        is_crowded = any(count > singles[task] + 1 for task, count in people.items())
        is_split = is_alone and len(set(filter(None, inner.values()))) > 1
        if has_folder_each or is_crowded or is_split:
            folder = held[0].folder(depth + 1)
            raise UnclearLayout(f"{folder} may be one student's folder, or hold several.")
    return folders.keys() - others


def _count_names(names: Mapping[File, tuple[str, ...]], tasks: Tasks) -> Counter[str]:
    """Under how many of these names each task is done."""
    return Counter(task for task, name in {(tasks[f], name) for f, name in names.items()} if name)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))


def _is_heading(name: str) -> bool:
    """Whether a folder's name, such as "Week 3", says that it is no student's."""
    return bool(words := _words(name)) and all(map(_FOLDER_WORDS.fullmatch, words))


def _is_title(name: str) -> bool:
    """Whether a file's name, such as "my answer", is nobody's."""
    return bool(_words(name) and TITLE.fullmatch(name))


def _is_try(name: str) -> bool:
    """Whether it is how students name their own tries, as in "a", "2" or "answer"."""
    return bool(TITLE.fullmatch(name) or re.fullmatch("[A-Za-z]", name))


def _with_labels(found: _Found, tasks: Tasks) -> dict[str, list[File]]:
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
