"""Playing many games."""

from collections.abc import Mapping

from ...core import Game, check_seed, counted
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
        keep(ran.stop, "study", as_study(played), len(ran.results), "game")
    ran.kept()
    return played


def play_paired(
    schedules: Mapping[str, Schedule], games: int, seed: int, jobs: int | None, progress: bool
) -> dict[str, PlayedGames]:
    """Play named schedules on the same seeds. An error carries the games so far, as `studies`."""
    games = check_count("games", games, MIN_SEEDS)
    ran = run(PairedSchedules(list(schedules.values())), games, jobs, progress, "seed")
    played = {
        name: PlayedGames(
            schedule.game, [row[at] for row in ran.results], seed, interrupted=ran.stop is not None
        )
        for at, (name, schedule) in enumerate(schedules.items())
    }
    if isinstance(ran.stop, Exception):
        keep(ran.stop, "studies", as_studies(played), len(ran.results), "seed")
    ran.kept(MIN_SEEDS)
    return played


def as_studies(played: Mapping[str, PlayedGames]) -> dict[str, Study]:
    return {name: as_study(games) for name, games in played.items()}


def keep(error: Exception, name: str, work: object, count: int, unit: str) -> None:
    """Put the finished work on an error, as the attribute `name`, and say so."""
    vars(error)[name] = work
    if count:
        error.add_note(f"This error's .{name} holds the {counted(count, unit)} before it.")
