"""Copying the course out of the package."""

import os
from collections.abc import Iterator
from pathlib import Path

_LESSONS = ("*.ipynb", "*.py", "games/*.py")
_SOLUTIONS = ("solutions/*.ipynb",)


def copy_course(folder: Path, *, solutions: bool = False) -> Iterator[tuple[Path, bool]]:
    """Copy each file that the folder lacks. Yield every file's path, and whether it was copied."""
    course = _course()
    for pattern in _LESSONS + _SOLUTIONS * solutions:
        for source in sorted(course.glob(pattern)):
            target = folder / source.relative_to(course)
            yield target, _create(target, source.read_bytes())


def _course() -> Path:
    """A wheel holds the course inside the package, and a checkout holds it alongside."""
    package = Path(__file__).parent
    for folder in (package / "examples", package.parent / "examples"):
        if (folder / "01-tour.ipynb").is_file():
            return folder
    raise FileNotFoundError("The lessons are missing from this copy of boardwidgets. Reinstall it.")


def _create(path: Path, content: bytes) -> bool:
    if os.path.lexists(path):
        return False
    if path.parent.is_file():
        raise NotADirectoryError(f"{path.parent}: this is a file, not a folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        # The next run would take half a file for a student's work.
        path.unlink()
        raise
    return True
