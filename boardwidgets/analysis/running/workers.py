"""Running numbered tasks through joblib, in order, with a progress bar."""

import time
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import islice
from pickle import PicklingError
from typing import Any, Generic, NamedTuple, TypeVar

from ...core import PlayError, brief
from ...core.sending import Packed, pack
from ...matches.interrupts import naming_interrupts
from .progress import progress_bar, status_stream
from .whereabouts import leaving_turns, watching_workers

T = TypeVar("T")

# Long enough to hide the cost of sending a batch, and short enough to lose little to an interrupt.
_BATCH_SECONDS = 0.4
_MAX_GROWTH = 4
# Batches shrink to leave each worker this many, so that the workers finish together.
_BATCHES_LEFT = 3

_IMPORTED = (
    "Your modules cannot be copied to other processes: {}. So the workers import them from the "
    "files. They miss any change made in this Python, and see any edit that you have not reloaded."
)


class _Batch(NamedTuple):
    results: list[Any]
    error: PlayError | None
    seconds: float
    #: Why the worker imported the user's modules from their files, if it did.
    why_imported: str


class Run(NamedTuple, Generic[T]):
    """The results of tasks 0, 1, 2 and on, and the interrupt or error that cut them short."""

    results: list[T]
    stop: BaseException | None

    def kept(self, minimum: int = 0) -> list[T]:
        """The results, if there was no error, and an interrupt left at least this many."""
        if self.stop is None:
            return self.results
        if not isinstance(self.stop, KeyboardInterrupt) or len(self.results) < minimum:
            raise self.stop
        notice = f"Interrupted: keeping the {len(self.results):,} that finished."
        print(notice, *getattr(self.stop, "__notes__", ()), file=status_stream())
        return self.results


def run(
    task: Callable[[int], T], count: int, jobs: int | None, progress: bool, unit: str = "game"
) -> Run[T]:
    """Call `task(0)` to `task(count - 1)`. `jobs=None` leaves the number to joblib's settings."""
    batches = _batches(task, count, _check_jobs(jobs))
    results: list[T] = []
    try:
        with naming_interrupts(), progress_bar(total=count, unit=unit, shown=progress) as bar:
            for batch in batches:
                results += batch
                bar.update(len(batch))
    except (KeyboardInterrupt, Exception) as stop:
        if isinstance(stop, PicklingError) or "un-serialize" in str(stop):
            stop.add_note(
                "The game and its bots must be sent to other processes. Keep open files and "
                "widgets out of them, or use jobs=1."
            )
        return Run(results, stop)
    finally:
        batches.close()
    return Run(results, None)


def count_workers(jobs: int | None) -> int:
    """How many workers `jobs` stands for."""
    from joblib import Parallel, effective_n_jobs

    return int(effective_n_jobs(Parallel(n_jobs=_check_jobs(jobs)).n_jobs))


def _check_jobs(jobs: Any) -> int | None:
    if jobs is None:
        return None
    advice = f"jobs is a number of processes, or -1 for one on each core, not {brief(jobs)}."
    if isinstance(jobs, bool) or not hasattr(jobs, "__index__"):
        raise TypeError(advice)
    if jobs == 0:
        raise ValueError(advice)
    return int(jobs)


def _batches(
    task: Callable[[int], T], count: int, jobs: int | None
) -> Generator[list[T], None, None]:
    workers = count_workers(jobs)
    if workers == 1:
        yield from ([task(index)] for index in range(count))
        return
    size, warned = 1, False

    def ranges() -> Iterator[range]:
        start = 0
        while start < count:
            end = start + max(1, min(size, (count - start) // (_BATCHES_LEFT * workers)))
            yield range(start, end)
            start = end

    packed = pack(task)
    with (
        watching_workers() as folder,
        closing(_answers(packed, folder, ranges(), jobs, workers)) as batches,
    ):
        for batch in batches:
            per_second = len(batch.results) / max(batch.seconds, 1e-6)
            size = min(_MAX_GROWTH * size, 1 + int(_BATCH_SECONDS * per_second))
            if batch.why_imported and not warned:
                warnings.warn(_IMPORTED.format(batch.why_imported), stacklevel=1)
                warned = True
            yield batch.results
            if batch.error:
                raise batch.error


def _answers(
    packed: Packed, folder: str, ranges: Iterator[range], jobs: int | None, workers: int
) -> Generator[_Batch, None, None]:
    from joblib.parallel import Parallel, delayed, get_active_backend

    calls = (delayed(_run_batch)(packed, folder, indices) for indices in ranges)
    backend, _ = get_active_backend()
    if not backend.supports_return_generator:
        # It answers only when all its calls are done, so it gets a few at a time.
        with Parallel(n_jobs=jobs, batch_size=1) as parallel:
            while some := list(islice(calls, _BATCHES_LEFT * workers)):
                yield from parallel(some)
        return
    answers = Parallel(n_jobs=jobs, return_as="generator", batch_size=1)(calls)
    try:
        # Not `yield from`, which would close the answers before the warnings are off.
        for answer in answers:  # noqa: UP028
            yield answer
    finally:
        with warnings.catch_warnings():
            # joblib warns of the tasks that we abandon on purpose.
            warnings.simplefilter("ignore")
            answers.close()


def _run_batch(packed: Packed, folder: str, indices: range) -> _Batch:
    task, why_imported = packed.unpack()
    began, results = time.perf_counter(), []
    try:
        with leaving_turns(folder, indices.start):
            for index in indices:
                results.append(task(index))
    except PlayError as error:
        # Returned and not raised, so that the failure reported is the first, whatever `jobs` is.
        error.add_note("".join(traceback.format_exception(error.__cause__ or error)))
        return _Batch(results, error, 0, why_imported)
    return _Batch(results, None, time.perf_counter() - began, why_imported)
