"""A tournament as web pages: one for the class, and a private one for each student."""

import math
import re
import sys
import tempfile
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from pandas import DataFrame

from ...analysis.runner import PlayedGame, TournamentGame
from ...analysis.study import Study
from ...analysis.wording import Interval, Style, number, percent, with_range
from ...board.export import HEAD_TAGS, to_html
from ...board.presenter import Presenter
from ...board.session import Cursor, Session
from ...core import Game, RecordError
from ...core.files import FilePath, write_atomically

_CLASS_PAGE = "index"
# Windows keeps these names for its devices, with any ending.
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
# How the pages of every release's reports begin.
_OUR_HEAD = re.compile(r"<title>([^<]*)</title>\s*<style>[^<]*\.report-table")
_HEAD_LENGTH = 20_000
_MAX_STEM = 50
_MAX_ERRORS = 20
_STAND_IN = " After a forfeit, a stand-in played at random, and its win would not count."


_Row = tuple[object, ...]


class _Bar(NamedTuple):
    """A row's part of a chart. Each piece has a class of the style sheet, a start and an end."""

    pieces: list[tuple[str, float, float]]


class Report(NamedTuple):
    game: Game
    results: Sequence[TournamentGame]
    ranking: DataFrame
    #: Whether it ranks by the share of wins, and not by the mean score.
    by_wins: bool
    #: Who leads, and how clearly.
    verdict: str
    errors: DataFrame
    prints: Mapping[str, str]
    withdrawn: Collection[str]
    #: Where the entries were.
    folders: Collection[Path]

    def write(self, folder: FilePath) -> dict[str, Path]:
        target = Path(folder).expanduser()
        target.mkdir(parents=True, exist_ok=True)
        stems = _file_stems(sorted(self.ranking["bot"]))
        pages = {name: target / f"{stem}.html" for name, stem in stems.items()}
        texts = {path: self._student_page(name) for name, path in pages.items()}
        index, title = target / f"{_CLASS_PAGE}.html", f"{type(self.game).__name__}: the tournament"
        texts[index] = _template().render(
            title=title, summary=self.verdict, student=None, **self._table(self.ranking)
        )
        for path in texts:
            if path.exists() and _title_of(path) is None:
                raise FileExistsError(
                    f"{path} is not a report's page. Move it, or name another folder."
                )
        for path in target.glob("*.html"):
            # A page that the teacher has renamed is theirs to keep.
            name = _title_of(path)
            if name and re.fullmatch(rf"{re.escape(_plain(name))}(-\d+)?", path.stem):
                path.unlink()
        for path, text in texts.items():
            write_atomically(path, text, private=path != index)
        return pages

    def _table(self, shown: DataFrame) -> dict[str, Any]:
        """These rows of the ranking, with bars on the scale of the whole class."""
        columns = ["win", "low", "high"] if self.by_wins else ["score", "score_low", "score_high"]
        numbers = self.ranking[columns].fillna(0).to_numpy()
        low, high = min(numbers.min(), 0), max(numbers.max(), 0)
        span, rows = high - low or 1, []
        zero, places = abs(low) / span, (shown[columns].fillna(0).to_numpy() - low) / span
        for row, (value, start, end) in zip(shown.itertuples(), places, strict=True):
            name = f"{row.rank}. {row.bot}" + " (withdrawn)" * (row.bot in self.withdrawn)
            bar = _Bar([("own", min(zero, value), max(zero, value)), ("range", start, end)])
            wins = _in_words((row.win, row.low, row.high), percent)
            score = _in_words((row.score, row.score_low, row.score_high), number)
            rows.append((name, bar, wins, score, row.games, row.forfeits))
        return {"ranking": rows, "measure": "share of wins" if self.by_wins else "mean score"}

    def _student_page(self, name: str) -> str:
        game, ranking = self.game, self.ranking
        own, errors = ranking[ranking["bot"] == name], self.errors[self.errors["bot"] == name]
        shown = errors.head(_MAX_ERRORS).astype({"line": "string", "seed": "string"}).fillna("–")
        results = [result for result in self.results if name in result.bots]
        return _template().render(
            title=name,
            summary=f"Rank {own['rank'].iloc[0]} of {len(ranking)} in {type(game).__name__}.",
            student={
                "errors": [
                    (_without_paths(e.error, self.folders), e.file, e.line, e.games, e.seed)
                    for e in shown.itertuples()
                ],
                "more_errors": len(errors) - len(shown),
                "rivals": _rivals(name, ranking["bot"], results),
                "printed": _without_paths(self.prints.get(name, ""), self.folders),
                "replays": list(self._replays(name, results)),
            },
            **self._table(own),
        )

    def _replays(self, name: str, results: Sequence[TournamentGame]) -> Iterator[_Row]:
        """Each has a heading, some words and a board. A rival's error is never named."""
        if first := next((result for result in results if name in result.failures), None):
            played, error = first.forfeited[name], str(first.failures[name])
            words = f"Seed {first.seed}. Your bot failed in this position."
            words += f" {_without_paths(error, self.folders)}"
            seat = played.forfeit.seat if played.forfeit else None
            yield "Your first forfeit", words, _board(self.game, played, step=-1, viewer=seat)
        finished = [result for result in results if name not in result.failures]
        finished.sort(key=lambda result: len(result.failures))
        for heading, is_won in (("A win", True), ("A loss", False)):
            for result in finished:
                if result.whole and bool(_share(result, name)) == is_won:
                    words = f"Seed {result.seed}.{_STAND_IN * bool(result.failures)}"
                    yield heading, words, _board(self.game, result.whole, step=0, viewer=None)
                    break


def _title_of(path: Path) -> str | None:
    """The title of a page that a report wrote, or `None` for any other file."""
    if not path.is_file():
        return None
    with path.open(encoding="utf-8", errors="replace") as file:
        found = _OUR_HEAD.search(file.read(_HEAD_LENGTH))
    return unescape(found[1]) if found else None


def _plain(name: str) -> str:
    letters = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFKC", name))
    return letters[:_MAX_STEM].strip("_-") or "entry"


def _file_stems(names: Iterable[str]) -> dict[str, str]:
    """A safe file name for each bot. No two are alike, even where case is ignored."""
    stems, taken = {}, {_CLASS_PAGE}
    for name in names:
        stem = base = _plain(name)
        copy = 1
        while stem.upper().casefold() in taken or _DEVICES.fullmatch(stem):
            copy += 1
            stem = f"{base}-{copy}"
        stems[name] = stem
        taken.add(stem.upper().casefold())
    return stems


@cache
def _template() -> jinja2.Template:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return pages.get_template("report.html", globals={"head_tags": HEAD_TAGS})


def _in_words(interval: Interval, style: Style) -> str:
    if math.isnan(interval[0]):
        return "–"
    return style(interval[0]) if math.isnan(interval[1]) else with_range(interval, style)


def _share(result: TournamentGame, name: str) -> float:
    """The bot's share of a game's win, for each seat that it had."""
    shares = [win for bot, win in zip(result.bots, result.wins, strict=True) if bot == name]
    return math.fsum(shares) / len(shares)


def _rivals(name: str, ranked: Iterable[str], results: Sequence[TournamentGame]) -> list[_Row]:
    rows: list[_Row] = []
    for rival in ranked:
        if rival != name and (met := [result for result in results if rival in result.bots]):
            own, its = (math.fsum(_share(r, bot) for r in met) / len(met) for bot in (name, rival))
            bar = _Bar([("own", 0, own), ("rival", 1 - its, 1)])
            rows.append((rival, bar, percent(own), percent(its), len(met)))
    return rows


def _board(game: Game, played: PlayedGame, step: int, viewer: int | None) -> str:
    bots = played.bots
    names = (f"{bot} ({seat})" if bots.count(bot) > 1 else bot for seat, bot in enumerate(bots))
    try:
        match = replace(Study(game, [played]).match(0), names=tuple(names))
    except RecordError:
        return "<p>The game does not replay.</p>"
    board = Presenter(Session(Cursor(match, 0)), step=step, viewer=viewer)
    return to_html(board, snippet=True)


def _without_paths(text: str, folders: Iterable[Path]) -> str:
    """The text with "…" for each folder of this machine that an error or a print may name."""
    known = [*folders, Path.cwd(), Path.home(), Path(__file__).parent]
    known += map(Path, [tempfile.gettempdir(), sys.prefix, *sys.path])
    whole = {start for path in known for start in (path.absolute(), path.resolve())}
    above = {folder for path in whole for folder in (path, *path.parents)[:-1]}
    # As `print` and `repr` write them.
    spellings = {each for f in above for each in (str(f), f.as_posix(), repr(str(f))[1:-1])}
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.sub(rf"(?:{longest_first})(?!\w)", "…", text)
