"""How the cost of a record grows with its variations."""

import itertools
import tempfile
import time
from pathlib import Path

import boardwidgets as bw
from tests.benchmarks.report import Figure

MANY = 480


def with_variations(count):
    """A game of Wolves, with variations of about twenty moves, spread evenly over it."""
    main = match = bw.play(bw.Wolves(players=3), "greedy", seed=1)
    others = (
        (step, move)
        for step, played in enumerate(main.moves)
        for move in main.states[step].legal_moves()
        if move != played
    )
    for step, move in itertools.islice(others, 0, MANY, MANY // count):
        match = match.follow(0).play(move, step)
        for _ in range(20):
            if not match.states[-1].is_over:
                match = match.play(match.states[-1].legal_moves()[0])
    assert len(match.variations) == count + 1
    return match


def seconds(match, path, times):
    start = time.process_time()
    for _ in range(times):
        match.save(path)
        bw.load(path)
    return (time.process_time() - start) / times


def figures():
    small, large = with_variations(MANY // 10), with_variations(MANY)
    # Equal work in all, so that each pays its share of the garbage collector's rare full passes.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "match.json")
        few, many = seconds(small, path, 50), seconds(large, path, 5)
    detail = f"saved and loaded in {1000 * few:.0f} ms and {1000 * many:.0f} ms"
    yield Figure("480 variations beside 48", many / few, "×", most=12, detail=detail)
