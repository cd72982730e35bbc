"""Playing many games."""

from collections.abc import Sequence

from ...core import Game, check_seed
from ..arguments import MIN_SEEDS, Bots, check_count, game_only, seated_bots
from ..running.outcomes import PlayedGames
from ..running.schedules import PairedSchedules, Schedule, first_seed
from ..running.workers import run
from .study import Study, as_study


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
    schedule = Schedule(game, seated_bots(bots, game.players), first_seed(seed))
    return as_study(play_study(schedule, check_count("games", games), seed, jobs, progress))


def play_study(
    schedule: Schedule, games: int, seed: int, jobs: int | None, progress: bool
) -> PlayedGames:
    """Play a schedule. An error carries the games that came before it, as its `study`."""
    ran = run(schedule, games, jobs, progress)
    played = PlayedGames(schedule.game, ran.results, seed, interrupted=ran.stop is not None)
    if isinstance(ran.stop, Exception):
        vars(ran.stop)["study"] = as_study(played)
        if ran.results:
            ran.stop.add_note(
                f"The {len(ran.results):,} games before it are in this error's .study."
            )
    ran.kept()
    return played


def play_paired(
    schedules: Sequence[Schedule], games: int, seed: int, jobs: int | None, progress: bool
) -> list[PlayedGames]:
    """Play several schedules, on the same seeds."""
    games = check_count("games", games, MIN_SEEDS)
    rows = run(PairedSchedules(schedules), games, jobs, progress, "seed").kept(MIN_SEEDS)
    return [
        PlayedGames(schedule.game, outcomes, seed, interrupted=len(rows) < games)
        for schedule, outcomes in zip(schedules, zip(*rows, strict=True), strict=True)
    ]
