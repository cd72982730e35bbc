"""Many games of one set of rules. Each question is imported late, since it needs SciPy."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core import Game, IllegalMove, RecordError, RuleError, brief
from ...core.files import FilePath, without_formulas
from ...core.teams import Teams, teams_of
from ...matches import Match
from ...matches.hand_ins import is_download, list_skipped
from ..running.outcomes import PlayedGame, replay
from . import storage

if TYPE_CHECKING:
    from pandas import DataFrame

    from ..plotting.report import Analysis
    from ..questions.sample import Sample

#: How many games an analysis replays, unless it is told otherwise.
REPLAYS = 2000

_COLUMNS = ("game", "seat", "bot", "score", "win", "seed", "turns")
_MAX_BOTS_NAMED = 4


class Study:
    """Games that were played. Make one with `bw.simulate` or `bw.load_study`."""

    def __init__(
        self,
        game: Game,
        games: Sequence[PlayedGame],
        seed: int | None = None,
        *,
        interrupted: bool = False,
        skipped: Mapping[str, str] | None = None,
    ) -> None:
        self.game = game
        #: The seed that repeats the study; `None` for a folder of records.
        self.seed = seed
        #: Whether it has fewer games than were asked for.
        self.interrupted = interrupted
        #: The files of a folder that were left out, each with the reason.
        self.skipped = dict(skipped or {})
        self._games = tuple(games)

    def __len__(self) -> int:
        return len(self._games)

    @cached_property
    def results(self) -> DataFrame:
        """A row for each game and seat. Rivals who tie split the `win`, but partners do not."""
        from pandas import DataFrame

        shares = self._teams.win_shares
        rows = [
            (index, seat, bot, o.scores[seat] if o.scores else float("nan"), win, o.seed, o.turns)
            for index, o in enumerate(self._games)
            for seat, (bot, win) in enumerate(zip(o.bots, shares(o.winners), strict=True))
        ]
        results = DataFrame(rows, columns=_COLUMNS)
        if self._games and all(o.origin for o in self._games):
            results["name"] = [name for o in self._games for name in o.origin[1:]]
            results["file"] = [o.origin[0] for o in self._games for _ in o.bots]
        return without_formulas(results)

    def match(self, index: int) -> Match:
        """Game `index` of `results`, ready for `bw.Board`."""
        if isinstance(index, bool) or index not in range(-len(self), len(self)):
            held = f"games 0 to {len(self) - 1}" if self._games else "no games"
            raise IndexError(f"The study has {held}, so not game {brief(index)}.")
        try:
            return replay(self.game, self._games[int(index)])
        except (IllegalMove, RecordError, RuleError) as error:
            raise RecordError(
                f"Game {index} does not replay: {str(error).rstrip('.')}. Has the game's code "
                "changed since the study, or does it use chance that is not from its seed?"
            ) from error

    def matches(self) -> Iterator[Match]:
        """Each game in turn, replayed as it is asked for."""
        return map(self.match, range(len(self)))

    def save(self, path: FilePath) -> None:
        """Write the study, which `bw.load_study` opens."""
        storage.save(self, path)

    def seat_advantage(self) -> Analysis:
        """Is it fair? Each seat's share of the wins."""
        from ..questions.fairness import seat_advantage

        return seat_advantage(self._sample())

    def point_sources(self, *, games: int = REPLAYS) -> Analysis:
        """Where do points come from? The ledger's sources, in the first `games` games."""
        from ..questions.sources import point_sources

        return point_sources(self._sample(games))

    def tension(self, *, games: int = REPLAYS) -> Analysis:
        """Is it tense? Lead changes, comebacks, margins, length and choices."""
        from ..questions.tension import tension

        return tension(self._sample(games))

    def parts(self, part: str | None = None, *, games: int = REPLAYS) -> Analysis:
        """Which parts are strong? Name a `part` to have the finding speak of that one."""
        from ..questions.parts import parts

        return parts(self._sample(games), part)

    def part_pairs(self, *, games: int = REPLAYS) -> Analysis:
        """Which kinds of part score together? A matrix of points."""
        from ..questions.pairs import part_pairs

        return part_pairs(self._sample(games))

    @cached_property
    def _teams(self) -> Teams:
        return teams_of(self.game, (each.winners for each in self._games if not each.forfeit))

    def _sample(self, games: int | None = None) -> Sample:
        from ..questions.sample import Sample

        return Sample(self, games)

    def __repr__(self) -> str:
        bots = list(dict.fromkeys(bot for played in self._games for bot in played.bots))
        facts: list[Any] = [
            f"{len(self):,} game{'s' * (len(self) != 1)}",
            f"{self.game.players} player{'s' * (self.game.players != 1)}",
            " v ".join(bots) if len(bots) <= _MAX_BOTS_NAMED else f"{len(bots)} bots",
            self.seed is not None and f"seed {self.seed}",
            self.interrupted and "interrupted",
        ]
        text = f"<Study of {type(self.game).__name__}: {', '.join(filter(None, facts))}>"
        return "\n".join([text, *list_skipped(self.skipped)])


def load_study(
    path: FilePath, game: type[Game] | Game | None = None, *, rescore: bool = False
) -> Study:
    """Open a saved study, or make one from a folder or a zip of records.

    Pass the class of a game of your own. A game, such as `bw.Wolves(players=3)`, also fixes the
    rules: a study with others is refused. In a folder, the default is the commonest rules.
    A record whose result the game's code has changed is left out, unless you pass `rescore=True`.
    """
    if not (game is None or isinstance(game, Game) or Game in getattr(game, "__mro__", ())):
        raise TypeError(f"game is a bw.Game or its class, not {brief(game)}.")
    if is_download(path):
        from .folder import load_folder

        return load_folder(Path(path), game, rescore)
    try:
        return Study(**storage.load(path, game))
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from error.__cause__
