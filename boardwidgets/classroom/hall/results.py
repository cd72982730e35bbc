"""What people said and did at the tables, read from the records."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ...analysis.arguments import MIN_SEEDS
from ...analysis.runner import PlayedGame, played_game
from ...analysis.study import Study
from ...core import Game, RecordError, brief
from ...core.files import FilePath, without_formulas
from ...matches.hand_ins import list_skipped, unpacked
from ...matches.records import from_record
from .saving import NotedRecord, read_noted

if TYPE_CHECKING:
    from pandas import DataFrame

    from ...analysis.variants import Comparison

OwnGames = type[Game] | Game | Mapping[str, Game] | None

_WHERE = ("variant", "table", "game", "seat", "name")


class Playtest:
    """The games that people played in a hall. Make one with `bw.load_playtest`.

    Each member reads the records again, so it is up to date while people play.
    """

    def __init__(self, records: Path, game: OwnGames = None) -> None:
        #: The folder of records, which `bw.load_study` also opens.
        self.records = records
        self._game = game

    @property
    def ratings(self) -> DataFrame:
        """A row for each player who gave a game a `rating` from 1 to 5, or a `comment`."""
        from pandas import DataFrame

        rows = [
            (noted.variant, noted.table, noted.game, seat, name, rating, comment)
            for _, noted in self._read().values()
            for seat, name, rating, comment in sorted(noted.ratings, key=lambda each: each.seat)
        ]
        table = DataFrame(rows, columns=[*_WHERE, "rating", "comment"])
        return without_formulas(table.astype({"rating": float}))

    @property
    def decisions(self) -> DataFrame:
        """A row for each move, with the `seconds` that it took. `by` is "human", or a bot."""
        from pandas import DataFrame

        rows = []
        for found in self._read().values():
            record, noted = found
            where = noted.variant, noted.table, noted.game
            for step, (seat, by, seconds) in enumerate(noted.decisions):
                name, move = found.name_at(seat, step), record["moves"][step]
                rows.append((*where, seat, name, step, move, by, seconds))
        table = DataFrame(rows, columns=[*_WHERE, "step", "move", "by", "seconds"])
        return without_formulas(table.astype({"seconds": float}))

    def compare(self) -> Comparison:
        """How each variant differs from the first, on the deals that all of them have finished."""
        from ...analysis.sample import WhoPlayed
        from ...analysis.variants import comparison

        games: dict[str, Game] = {}
        finished: dict[str, dict[int, PlayedGame]] = {}
        found, skipped = self._read(), {}
        # The variants take turns round the tables, and the first table may not have begun.
        count = len({noted.variant for _, noted in found.values()})
        for file in sorted(found, key=lambda file: found[file].notes.table % count):
            record, noted = found[file]
            own = self._game.get(noted.variant) if isinstance(self._game, Mapping) else self._game
            try:
                match = from_record(record, own)
            except RecordError as error:
                skipped[file] = str(error)
                continue
            games[noted.variant] = match.game
            by_seed = finished.setdefault(noted.variant, {})
            if match.states[-1].is_over:
                played = played_game(match, file)
                by_seed[played.seed] = played
        if skipped and not games:
            raise RecordError("\n".join(list_skipped(skipped)))
        if skipped:
            warnings.warn("\n".join(list_skipped(skipped)), stacklevel=2)
        if len(games) < 2:
            raise ValueError(
                f"A comparison needs games of two variants, and {self.records} has {len(games)}. "
                "Give bw.host a dict from names to games, and let a table of each play."
            )
        first, *others = finished.values()
        seeds = [seed for seed in first if all(seed in other for other in others)]
        if len(seeds) < MIN_SEEDS:
            raise ValueError(
                f"A comparison needs {MIN_SEEDS} deals that every variant has finished, and there "
                f"are {len(seeds)}. Let the tables play again."
            )
        studies = {
            name: Study(game, [finished[name][seed] for seed in seeds])
            for name, game in games.items()
        }
        seats = (seat for each in studies.values() for game in each._games for seat in game.bots)
        start = next(iter(games.values())).start(0)
        return comparison(studies, WhoPlayed.of_names(start, seats), {})

    def _read(self) -> dict[str, NotedRecord]:
        """By file, in the order of the tables."""
        found: dict[str, NotedRecord] = {}
        if not self.records.is_dir():
            return found
        with unpacked(self.records) as (files, _, skipped):
            for name, path in files:
                try:
                    if name.endswith(".json"):
                        found[name] = read_noted(path)
                except (RecordError, OSError) as error:
                    skipped[name] = str(error)
        skipped |= _copies(found)
        if skipped:
            warnings.warn("\n".join(list_skipped(skipped)), stacklevel=3)
        return {name: each for name, each in found.items() if name not in skipped}

    def __repr__(self) -> str:
        return f"<Playtest in {self.records}>"


def _copies(found: Mapping[str, NotedRecord]) -> dict[str, str]:
    """Why each copy of a game is left out. The file that has got furthest counts."""

    def progress(name: str) -> tuple[int, int, int]:
        noted = found[name].notes
        return len(noted.decisions), len(noted.ratings), -len(name)

    firsts: dict[tuple[str, str], str] = {}
    copies = {}
    for name in sorted(found, key=progress, reverse=True):
        record, noted = found[name]
        # Two classes that were given one seed differ in their names.
        game = noted.file_name, repr((noted.variant, record.get("seed"), record["names"]))
        if (first := firsts.setdefault(game, name)) != name:
            copies[name] = f"It is the same game as {first}."
    return copies


def load_playtest(folder: FilePath, game: OwnGames = None) -> Playtest:
    """Open the folder of records that `bw.host` wrote.

    To `compare` a game of your own, pass its class, or the dict of variants.
    """
    path = Path(folder).expanduser().resolve()
    if not path.is_dir():
        raise NotADirectoryError(f"There is no folder {brief(str(folder), 200)} of records.")
    return Playtest(path, game)
