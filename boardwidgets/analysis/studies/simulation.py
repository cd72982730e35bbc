"""Playing many games."""

from collections.abc import Mapping
from functools import partial

from ...core import Game, check_seed
from ..arguments import MIN_SEEDS, Bots, check_count, game_only, named_bots
from ..running.outcomes import PlayedGame
from ..running.schedules import Schedule, first_seed, play_each
from ..running.workers import run
from .study import Study


def simulate(
    game: Game,
    bots: Bots = "greedy",
    games: int = 1000,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Study:
    """Let bots play many games. An interrupt keeps those that finished.

    `bots` is one bot for all seats, or a list or a dict of names with one for each. Unlike bots
    take turns in the seats. `jobs` is the number of processes, or -1 for one on each core; it
    never changes the results.
    """
    game, seed = game_only(game), check_seed(seed)
    schedule = Schedule(game, named_bots(bots, game.players), first_seed(seed))
    games = check_count("games", games)

    def study(played: list[PlayedGame]) -> Study:
        return Study(game, played, seed, interrupted=len(played) < games)

    return study(run(schedule, games, jobs, progress, keep=("study", study)))


def play_paired(
    schedules: Mapping[str, Schedule],
    games: int,
    seed: int,
    jobs: int | None,
    progress: bool,
    earlier: Mapping[str, Study] | None = None,
) -> dict[str, Study]:
    """Play named schedules on the same seeds, going on from their `earlier` studies, if given."""
    games, earlier = check_count("games", games, MIN_SEEDS), earlier or {}
    first = max(len(earlier.get(name, ())) for name in schedules)

    def studies(rows: list[list[PlayedGame]]) -> dict[str, Study]:
        found = dict(earlier)
        for at, (name, schedule) in enumerate(schedules.items()):
            played = [*(earlier[name]._games if first else ()), *(row[at] for row in rows)]
            found[name] = Study(schedule.game, played, seed, interrupted=len(played) < games)
        return found

    task, keep = partial(play_each, list(schedules.values())), ("studies", studies)
    return studies(
        run(task, games, jobs, progress, keep=keep, unit="seed", first=first, minimum=MIN_SEEDS)
    )
