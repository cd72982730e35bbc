"""Many games of one set of rules: playing them, saving them, and loading them or their records."""

from __future__ import annotations

import base64
import json
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..bots.simple import BotLike
from ..core import Game, brief, check_seed, counted, schema
from ..core.data import encode
from ..core.errors import IllegalMove, PlayError, RecordError, RuleError
from ..core.expansions import parts_of
from ..core.files import (
    RECORD,
    STUDY,
    FilePath,
    naming,
    read_file,
    rule_differences,
    without_formulas,
    write_atomically,
)
from ..core.game import corrections
from ..core.schema import checked, list_of, optional, text, whole
from ..core.teams import Teams, teams_of
from ..matches import Match, records
from ..matches.hand_ins import File, is_download, list_skipped, replaced, unpacked
from .arguments import MAX_GAMES, MIN_SEEDS, Bots, check_count, game_only, named_bots
from .default_bot import or_default
from .runner import Forfeit, PlayedGame, Schedule, first_seed, play_each, played_game, replay
from .workers import progress_bar, run

if TYPE_CHECKING:
    from pandas import DataFrame

    from .plots import Analysis
    from .sample import Sample

#: How many games an analysis replays, unless it is told otherwise.
REPLAYS = 2000

# Of a saved study.
VERSION, MAX_BYTES = 1, 300_000_000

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
        bots: Sequence[tuple[str, BotLike]] = (),
    ) -> None:
        self.game = game
        #: The seed that repeats the study; `None` for a folder of records.
        self.seed = seed
        #: Whether it has fewer games than were asked for.
        self.interrupted = interrupted
        #: The files of a folder that were left out, each with the reason.
        self.skipped = dict(skipped or {})
        self._games = tuple(games)
        # A file keeps only their names.
        self._bots = bots

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_bots": ()}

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
                f"Game {index} does not replay: {str(error).rstrip('.')}. Has "
                f"{records.whose_code(self.game)} changed since the study, or does it use "
                "chance that is not from its seed?"
            ) from error

    def matches(self) -> Iterator[Match]:
        """Each game in turn, replayed as it is asked for."""
        return map(self.match, range(len(self)))

    def save(self, path: FilePath) -> None:
        """Write the study, with a game on each line, for `bw.load_study` to open."""
        data = {
            "format": STUDY.tag,
            "version": VERSION,
            "game": type(self.game).__name__,
            "rules": self.game.to_rules(),
            "seed": self.seed,
            "interrupted": self.interrupted,
            "skipped": self.skipped,
        }
        rows = [_to_row(played) for played in self._games]
        data["checksum"] = _checksum({**data, "games": rows})
        head = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in data.items())
        games = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
        content = f'{{\n{head}"games": [\n{games}\n]\n}}\n'
        if len(content) > MAX_BYTES:
            raise RecordError(
                f"The study is too large to save: the limit is {MAX_BYTES:,} bytes. "
                "study.results.to_csv(path) keeps the results without the moves."
            )
        write_atomically(path, content)

    # Each question is imported late, since it needs SciPy.

    def seat_advantage(self) -> Analysis:
        """Is it fair? Each seat's share of the wins."""
        from .fairness import seat_advantage

        return seat_advantage(self._sample())

    def point_sources(self, *, games: int = REPLAYS) -> Analysis:
        """Where do points come from? The ledger's sources, in the first `games` games."""
        from .scoring import point_sources

        return point_sources(self._sample(games))

    def tension(self, *, games: int = REPLAYS) -> Analysis:
        """Is it tense? Lead changes, comebacks, margins, length and choices."""
        from .scoring import tension

        return tension(self._sample(games))

    def measure(self, *, games: int = REPLAYS, **measures: Callable[..., Any]) -> Analysis:
        """Ask your own question, as in `study.measure(moves=lambda match: len(match.moves))`.

        A function of a match gives a mean. A function of a state and a seat gives a curve over the
        game, for the winners and the rest. A function that gives `None` leaves that value out.
        """
        from .measures import measure

        return measure(self._sample(games), measures)

    def parts(
        self,
        part: str | None = None,
        *,
        games: int = REPLAYS,
        trials: int | None = None,
        jobs: int | None = None,
        progress: bool = True,
    ) -> Analysis:
        """Which parts are strong? Name a `part` to have the finding speak of that one.

        Each part that seats choose is tried in up to `trials` games, where one seat is denied it,
        or made to take it.
        """
        from .parts import parts

        return parts(self._sample(games, progress), part, trials, jobs, progress)

    def part_pairs(self, *, games: int = REPLAYS) -> Analysis:
        """Which kinds of part score together? A matrix of points."""
        from .parts import part_pairs

        return part_pairs(self._sample(games))

    @cached_property
    def _teams(self) -> Teams:
        return teams_of(self.game, (each.winners for each in self._games if not each.forfeit))

    @cached_property
    def _doubt(self) -> str:
        from .sample import doubt_about

        return doubt_about(self, self._bots)

    def _sample(self, games: int | None = None, progress: bool = True) -> Sample:
        from .sample import Sample

        return Sample(self, games, progress)

    def __repr__(self) -> str:
        bots = list(dict.fromkeys(bot for played in self._games for bot in played.bots))
        facts: list[Any] = [
            counted(len(self), "game"),
            counted(self.game.players, "player"),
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
        return _load_folder(Path(path), game, rescore)
    with naming(path):
        return _load_file(path, game)


def simulate(
    game: Game,
    bots: Bots | None = None,
    games: int = 1000,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Study:
    """Let bots play many games. An interrupt keeps those that finished.

    `bots` is one bot for all seats, or a list or a dict of names with one for each. Unlike bots
    take turns in the seats. The default is greedy in our games. For yours, a bot is chosen once,
    which may take a minute or two of learning. `jobs` is the number of processes, or -1 for one on
    each core; it never changes the results.
    """
    game, seed = game_only(game), check_seed(seed)
    games = check_count("games", games)
    bots = or_default(bots, game, games, jobs, progress)
    schedule = Schedule(game, named_bots(bots, game.players), first_seed(seed))

    def study(played: list[PlayedGame]) -> Study:
        return Study(game, played, seed, interrupted=len(played) < games, bots=schedule.bots)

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
            found[name] = Study(
                schedule.game, played, seed, interrupted=len(played) < games, bots=schedule.bots
            )
        return found

    task, keep = partial(play_each, list(schedules.values())), ("studies", studies)
    return studies(
        run(task, games, jobs, progress, keep=keep, unit="seed", first=first, minimum=MIN_SEEDS)
    )


# A study as JSON. docs/studies.md describes the format.


def _load_file(path: FilePath, game: type[Game] | Game | None) -> Study:
    """Read a study. Without an expansion, a game's moves are checked only when it is replayed."""
    data = read_file(path, STUDY, MAX_BYTES)
    schema.check_version(data, VERSION, "study")
    # Only replaying every game would otherwise show a changed score.
    if data.get("checksum") != _checksum(data):
        raise RecordError("The study is damaged: its checksum does not match what it holds.")
    rules = records.read_game(data, game, "study")
    if isinstance(game, Game) and (differences := rule_differences(rules, game)):
        own = "a game with those" if parts_of(rules) else f"the class: game={type(game).__name__}"
        raise RecordError(
            f"The study has other rules than the game that you passed: {differences}. "
            f"To open it with its own rules, pass {own}."
        )
    readers = {
        "games": list_of(_played_game_reader(rules), max_length=MAX_GAMES, each="game"),
        "seed": optional(whole()),
        "interrupted": schema.boolean,
        "skipped": schema.dict_of(text),
    }
    found = schema.read(schema.fields(readers, ignore_others=True), data, "study")
    study = Study(rules, **found)
    if parts_of(rules):
        # A part is often edited, and the edit may change only a rare game.
        for index in progress_bar(range(len(study)), unit="game", delay=1):
            study.match(index)
    return study


def _checksum(data: dict[str, Any]) -> int:
    """Of the data and not the text, so that new line ends or indents do no harm."""
    content = {key: value for key, value in data.items() if key != "checksum"}
    return zlib.crc32(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def _to_row(played: PlayedGame) -> dict[str, Any]:
    row = played._asdict() | {"moves": base64.b64encode(played.moves).decode()}
    return {
        key: value for key, value in row.items() if value or key not in PlayedGame._field_defaults
    }


def _played_game_reader(game: Game) -> schema.Reader[PlayedGame]:
    players, corrected = game.players, set(corrections(game))
    seat = whole(0, players - 1)
    readers: dict[str, schema.Reader[Any]] = {
        # No larger than a float, or pandas cannot hold it.
        "seed": checked(schema.number, lambda seed: type(seed) is int, "a whole number"),
        "bots": list_of(text, length=players),
        "scores": list_of(schema.number),
        "winners": checked(list_of(seat), lambda s: len(set(s)) == len(s), "different seats"),
        "turns": whole(0, records.MAX_MOVES),
        "moves": _from_base64,
        "forfeit": optional(schema.row(Forfeit, seat, text)),
        "origin": list_of(text, length=players + 1),
        "rules": optional(checked(schema.any_object, corrected.issuperset, "only corrections")),
    }
    row = schema.fields(readers, defaults=PlayedGame._field_defaults, ignore_others=True)

    def read_played_game(data: Any) -> PlayedGame:
        played = PlayedGame(**row(data))
        if len(played.scores) != (count := 0 if played.forfeit else players):
            raise schema.Invalid(f"must be a list of {count}", "'scores'")
        return played

    return read_played_game


def _from_base64(data: Any) -> bytes:
    try:
        return base64.b64decode(text(data), validate=True)
    except ValueError:
        raise schema.Invalid("must be base64") from None


# A study made from a folder of records, such as a class's own games.


def _load_folder(folder: Path, game: type[Game] | Game | None, rescore: bool) -> Study:
    """Use the finished records of a folder or a zip that share their rules, and name the rest."""
    usable: dict[File, tuple[Game, PlayedGame]] = {}
    with unpacked(folder) as download:
        skipped = download.skipped
        for file in download.files:
            try:
                data = read_file(file.path, RECORD, records.MAX_BYTES)
                match = records.from_record(data, game, rescore=rescore)
                usable[file] = match.game, played_game(match, file.name)
            except (RecordError, PlayError, OSError) as error:
                skipped[file.name] = str(error)
        skipped |= replaced(download, usable)
    found = [record for file, record in usable.items() if file.name not in skipped]
    used: list[PlayedGame] = []
    if found:
        chosen = game if isinstance(game, Game) else _commonest([rules for rules, _ in found])
        for rules, played in found:
            if _same_rules(rules, chosen):
                used.append(played._replace(rules=_own_corrections(rules, chosen) or None))
            else:
                skipped[played.origin[0]] = _difference(rules, chosen)
        used = _without_copies(used, skipped)
    skipped = dict(sorted(skipped.items()))
    if not used:
        reasons = list_skipped(skipped)
        raise RecordError("\n".join([f"{folder} holds no record that can be used.", *reasons]))
    if skipped:
        warnings.warn("\n".join(list_skipped(skipped)), stacklevel=3)
    return Study(chosen, used, skipped=skipped)


def _commonest(games: list[Game]) -> Game:
    """The rules that most of these share. Of their corrections, the newest values are taken."""
    # A list and not a dict, since a student's rules need not be hashable.
    groups: list[list[Game]] = []
    for game in games:
        if group := next((group for group in groups if _same_rules(game, group[0])), None):
            group.append(game)
        else:
            groups.append([game])
    largest = max(groups, key=len)
    return min(largest, key=lambda game: len(_own_corrections(game, type(game))))


def _same_rules(game: Game, other: Game) -> bool:
    if type(game) is not type(other) or not _own_corrections(game, other):
        return game == other
    return replace(game, **{name: getattr(other, name) for name in corrections(game)}) == other


def _own_corrections(game: Game, usual: Game | type[Game]) -> dict[str, Any]:
    """Those in which a game differs from another, or from the defaults of its class."""
    values = {name: getattr(game, name) for name in corrections(game)}
    return {name: encode(value) for name, value in values.items() if value != getattr(usual, name)}


def _without_copies(played_games: list[PlayedGame], skipped: dict[str, str]) -> list[PlayedGame]:
    """Each player of a game may hand in its record, but it counts once."""
    firsts: dict[tuple[int, bytes], PlayedGame] = {}
    for played in played_games:
        first = firsts.setdefault((played.seed, played.moves), played)
        if first is not played:
            skipped[played.origin[0]] = f"It is the same game as {first.origin[0]}."
    return list(firsts.values())


def _difference(rules: Game, chosen: Game) -> str:
    if type(rules) is not type(chosen):
        return f"It has other rules: it is {type(rules).__name__}, not {type(chosen).__name__}."
    return f"It has other rules: {rule_differences(rules, chosen)}."
