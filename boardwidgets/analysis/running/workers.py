"""Running numbered tasks through joblib, in order, with a progress bar."""

import sys
import time
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator
from pickle import PicklingError, loads
from typing import Any, Generic, NamedTuple, TypeVar

from ...core import PlayError, brief
from ...core.sending import pack

T = TypeVar("T")

# Long enough to hide the cost of sending a batch, and short enough to lose little to an interrupt.
_BATCH_SECONDS = 0.4
_MAX_GROWTH = 4
# Batches shrink to leave each worker this many, so that the workers finish together.
_BATCHES_LEFT = 3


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
        print(f"Interrupted: keeping the {len(self.results):,} that finished.", file=sys.stderr)
        return self.results


def run(
    task: Callable[[int], T], count: int, jobs: int | None, progress: bool, unit: str = "game"
) -> Run[T]:
    """Call `task(0)` to `task(count - 1)`. `jobs=None` leaves the number to joblib's settings."""
    from tqdm import tqdm

    batches = _batches(task, count, _check_jobs(jobs))
    results: list[T] = []
    try:
        # The text bar, since a widget's would be dead in a saved notebook.
        with tqdm(total=count, unit=unit, disable=not progress, mininterval=0.25) as bar:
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
    from joblib import Parallel, delayed, effective_n_jobs

    parallel = Parallel(n_jobs=jobs, return_as="generator", batch_size=1)
    workers = effective_n_jobs(parallel.n_jobs)
    if workers == 1:
        yield from ([task(index)] for index in range(count))
        return
    try:
        packed = pack(task)
    except Exception as cause:
        raise PicklingError(f"{type(cause).__name__}: {cause}") from cause
    size = 1

    def calls() -> Iterator[Any]:
        start = 0
        while start < count:
            end = start + max(1, min(size, (count - start) // (_BATCHES_LEFT * workers)))
            yield delayed(_run_batch)(packed, range(start, end))
            start = end

    answers = parallel(calls())
    try:
        for results, error, seconds in answers:
            per_second = len(results) / max(seconds, 1e-6)
            size = min(_MAX_GROWTH * size, 1 + int(_BATCH_SECONDS * per_second))
            yield results
            if error:
                raise error
    finally:
        with warnings.catch_warnings():
            # joblib warns of the tasks that we abandon on purpose.
            warnings.simplefilter("ignore")
            answers.close()


def _run_batch(packed: bytes, indices: range) -> tuple[list[Any], PlayError | None, float]:
    task = loads(packed)
    began, results = time.perf_counter(), []
    try:
        for index in indices:
            results.append(task(index))
    except PlayError as error:
        # Returned and not raised, so that the failure reported is the first, whatever `jobs` is.
        error.add_note("".join(traceback.format_exception(error.__cause__ or error)))
        return results, error, 0
    return results, None, time.perf_counter() - began
