"""Running numbered tasks through joblib, in order, with a progress bar."""

import sys
import traceback
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from itertools import islice
from pickle import PicklingError
from typing import Any, NamedTuple, TextIO, TypeVar

from ..core import PlayError, brief, counted
from ..core.sending import Packed, pack

_NOTEBOOKS = ("ipykernel", "marimo", "pyodide_kernel")
_SECONDS_BETWEEN_UPDATES = 0.25


def status_stream() -> TextIO:
    """Standard error, which keeps a script's output clean. A notebook would show it as an error."""
    in_notebook = type(sys.stdout).__module__.partition(".")[0] in _NOTEBOOKS
    return sys.stdout if in_notebook else sys.stderr


def progress_bar(items: Iterable[Any] | None = None, *, shown: bool = True, **options: Any) -> Any:
    """A tqdm bar. It is text, since a widget would be dead in a saved notebook."""
    from tqdm import tqdm

    if sys.platform == "emscripten":
        # Or it warns that it cannot start a thread.
        tqdm.monitor_interval = 0
    if not shown:
        # Otherwise it is left unset, so that TQDM_DISABLE has its effect.
        options["disable"] = True
    return tqdm(items, file=status_stream(), mininterval=_SECONDS_BETWEEN_UPDATES, **options)


T = TypeVar("T")

# A backend that answers only when all its calls are done gets so many at a time, for each worker.
_CALLS_AT_A_TIME = 25

_IMPORTED = (
    "Your modules cannot be copied to other processes: {}. So the workers import them from the "
    "files. They miss any change made in this Python, and see any edit that you have not reloaded."
)


class _Answer(NamedTuple):
    result: Any
    error: PlayError | None
    #: Why the worker imported the user's modules from their files, if it did.
    why_imported: str


def run(
    task: Callable[[int], T],
    count: int,
    jobs: int | None,
    progress: bool,
    *,
    keep: tuple[str, Callable[[list[T]], object]],
    unit: str = "game",
    first: int = 0,
    minimum: int = 0,
    bar: Mapping[str, Any] | None = None,
) -> list[T]:
    """Call `task(first)` to `task(count - 1)`. `jobs=None` leaves the number to joblib's settings.

    An interrupt gives fewer results, if `minimum` tasks are done. An error carries the work before
    it: `keep` names the attribute, and makes its value from the results. `bar` is for tqdm.
    """
    each = _results(task, range(first, count), count_workers(jobs))
    results: list[T] = []
    options = {"total": count - first, "unit": unit, "shown": progress, **(bar or {})}
    try:
        with closing(each), progress_bar(**options) as shown:
            for result in each:
                results.append(result)
                shown.update()
    except KeyboardInterrupt as stop:
        if (done := first + len(results)) < minimum:
            raise
        notice = f"Interrupted: keeping the {done:,} that finished."
        print(notice, *getattr(stop, "__notes__", ()), file=status_stream())
    except Exception as error:
        if isinstance(error, PicklingError) or "un-serialize" in str(error):
            error.add_note(
                "The game and its bots must be sent to other processes. Keep open files and "
                "widgets out of them, or use jobs=1."
            )
        name, make = keep
        if (work := make(results)) is not None:
            attach(error, name, work, first + len(results), unit)
        raise
    return results


def attach(error: Exception, name: str, work: object, count: int, unit: str) -> None:
    """Put the finished work on an error, as the attribute `name`, and say so."""
    vars(error)[name] = work
    if count:
        error.add_note(f"This error's .{name} holds the {counted(count, unit)} before it.")


def count_workers(jobs: int | None) -> int:
    """How many workers `jobs` stands for."""
    from joblib import Parallel, effective_n_jobs

    if jobs is not None:
        advice = f"jobs is a number of processes, or -1 for one on each core, not {brief(jobs)}."
        if isinstance(jobs, bool) or not hasattr(jobs, "__index__"):
            raise TypeError(advice)
        if jobs == 0:
            raise ValueError(advice)
    return int(effective_n_jobs(Parallel(n_jobs=jobs and int(jobs)).n_jobs))


def _results(task: Callable[[int], T], indices: range, workers: int) -> Generator[T, None, None]:
    if workers == 1:
        yield from (task(index) for index in indices)
        return
    warned = False
    with closing(_answers(pack(task), indices, workers)) as answers:
        for result, error, why_imported in answers:
            if why_imported and not warned:
                warnings.warn(_IMPORTED.format(why_imported), stacklevel=1)
                warned = True
            if error:
                raise error
            yield result


def _answers(packed: Packed, indices: range, workers: int) -> Generator[_Answer, None, None]:
    from joblib.parallel import Parallel, delayed, get_active_backend

    calls = (delayed(_answer)(packed, index) for index in indices)
    backend, _ = get_active_backend()
    if not backend.supports_return_generator:
        with Parallel(n_jobs=workers) as parallel:
            while some := list(islice(calls, _CALLS_AT_A_TIME * workers)):
                yield from parallel(some)
        return
    answers = Parallel(n_jobs=workers, return_as="generator")(calls)
    try:
        # Not `yield from`, which would close the answers before the warnings are off.
        for answer in answers:  # noqa: UP028
            yield answer
    finally:
        with warnings.catch_warnings():
            # joblib warns of the tasks that we abandon on purpose.
            warnings.simplefilter("ignore")
            answers.close()


def _answer(packed: Packed, index: int) -> _Answer:
    task, why_imported = packed.unpack()
    try:
        return _Answer(task(index), None, why_imported)
    except PlayError as error:
        # Returned and not raised, so that the failure reported is the first, whatever `jobs` is.
        error.add_note("".join(traceback.format_exception(error.__cause__ or error)))
        return _Answer(None, error, why_imported)
