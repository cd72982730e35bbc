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
from typing import TYPE_CHECKING, NamedTuple

import jinja2
from pandas import DataFrame

from ...analysis.runner import TournamentGame
from ...analysis.study import Study
from ...analysis.wording import number, percent, with_range
from ...board.export import HEAD_TAGS, to_html
from ...board.presenter import Presenter
from ...board.session import Cursor, Opening, Session
from ...core import Game, RecordError
from ...core.files import FilePath, write_atomically

if TYPE_CHECKING:
    from .tournaments import Standings

_CLASS_PAGE = "index"
# Windows keeps these names for its devices, with any ending.
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
# How the pages of every release's reports begin.
_OUR_HEAD = re.compile(r"<title>([^<]*)</title>\s*<style>[^<]*\.report-table")
_HEAD_LENGTH = 20_000
_MAX_STEM = 50
_MAX_ERRORS = 20


class ReportFacts(NamedTuple):
    """All that a report is made from."""

    game: Game
    results: Sequence[TournamentGame]
    standings: "Standings"
    errors: DataFrame
    prints: Mapping[str, str]
    withdrawn: Collection[str]
    #: Where the entries were.
    folders: Collection[Path]


class _Replay(NamedTuple):
    words: str
    #: As HTML.
    board: str = ""


_Row = tuple[object, ...]


def write_report(facts: ReportFacts, folder: FilePath) -> dict[str, Path]:
    target = Path(folder).expanduser()
    target.mkdir(parents=True, exist_ok=True)
    stems = _file_stems(sorted(facts.standings.table["bot"]))
    pages = {name: target / f"{stem}.html" for name, stem in stems.items()}
    texts = {path: _student_page(facts, name) for name, path in pages.items()}
    texts[target / f"{_CLASS_PAGE}.html"] = _class_page(facts)
    for path in texts:
        if path.exists() and _title_of(path) is None:
            raise FileExistsError(
                f"{path} is not a report's page. Move it, or name another folder."
            )
    for path in target.glob("*.html"):
        # A page that the teacher has renamed is theirs to keep.
        title = _title_of(path)
        if title and re.fullmatch(rf"{re.escape(_plain(title))}(-\d+)?", path.stem):
            path.unlink()
    for path, text in texts.items():
        write_atomically(path, text)
    return pages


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


def _class_page(facts: ReportFacts) -> str:
    return _template().render(
        title=f"{type(facts.game).__name__}: the tournament",
        summary=facts.standings.verdict,
        ranking=_ranking(facts, facts.standings.table),
        student=None,
    )


def _ranking(facts: ReportFacts, rows: DataFrame) -> list[_Row]:
    return [
        (
            row.rank,
            row.bot + " (withdrawn)" * (row.bot in facts.withdrawn),
            "–" if math.isnan(row.win) else with_range((row.win, row.low, row.high), percent),
            _mean_score(row.score, row.score_low, row.score_high),
            row.games,
            row.forfeits,
        )
        for row in rows.itertuples()
    ]


def _mean_score(mean: float, low: float, high: float) -> str:
    if math.isnan(mean):
        return "–"
    return number(mean) if math.isnan(low) else with_range((mean, low, high))


def _student_page(facts: ReportFacts, name: str) -> str:
    ranking = facts.standings.table
    own = ranking[ranking["bot"] == name]
    results = [result for result in facts.results if name in result.bots]
    errors = facts.errors[facts.errors["bot"] == name]
    return _template().render(
        title=name,
        summary=f"Rank {own['rank'].iloc[0]} of {len(ranking)} in {type(facts.game).__name__}.",
        ranking=_ranking(facts, own),
        student={
            "errors": _errors(errors.head(_MAX_ERRORS), facts.folders),
            "more_errors": max(len(errors) - _MAX_ERRORS, 0),
            "rivals": _rivals(name, ranking["bot"], results),
            "printed": _without_paths(facts.prints.get(name, ""), facts.folders),
            "win": _replay(facts.game, name, [r for r in results if _share(r, name)]),
            "loss": _replay(facts.game, name, [r for r in results if not _share(r, name)]),
        },
    )


def _share(result: TournamentGame, name: str) -> float:
    """The bot's share of a game's win, for each seat that it had."""
    shares = [win for bot, win in zip(result.bots, result.wins, strict=True) if bot == name]
    return math.fsum(shares) / len(shares)


def _rivals(name: str, ranked: Iterable[str], results: Sequence[TournamentGame]) -> list[_Row]:
    rows: list[_Row] = []
    for rival in ranked:
        if rival != name and (met := [result for result in results if rival in result.bots]):
            shares = (math.fsum(_share(r, bot) for r in met) / len(met) for bot in (name, rival))
            rows.append((rival, len(met), *map(percent, shares)))
    return rows


def _errors(errors: DataFrame, folders: Iterable[Path]) -> list[_Row]:
    shown = errors.astype({"line": "string", "seed": "string"}).fillna("–")
    return [
        (row.file, row.line, _without_paths(row.error, folders), row.games, row.seed)
        for row in shown.itertuples()
    ]


def _replay(game: Game, name: str, results: Sequence[TournamentGame]) -> _Replay:
    """A board with one of these games: if possible, one in which no bot failed."""
    for result in sorted(results, key=lambda result: len(result.failures)):
        # A bot's own forfeit is shown up to the move that failed.
        is_own_forfeit = next(iter(result.failures), None) == name
        outcome = result.forfeited if is_own_forfeit else result.whole
        if outcome is None:
            continue
        words = f"Seed {result.seed}."
        if is_own_forfeit:
            words += " Your bot forfeited at the end of this replay."
        elif result.failures:
            words += " After a forfeit, a stand-in played at random, and its win would not count."
        try:
            match = replace(Study(game, [outcome]).match(0), names=_seat_names(result.bots))
        except RecordError:
            return _Replay(f"{words} The game does not replay.")
        board = Presenter(Opening(Session(Cursor(match, 0))), viewer=None)
        return _Replay(words, to_html(board, snippet=True))
    return _Replay("Nothing to show.")


def _seat_names(bots: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{bot} ({seat})" if bots.count(bot) > 1 else bot for seat, bot in enumerate(bots))


def _without_paths(text: str, folders: Iterable[Path]) -> str:
    """The text with "…" for each folder of this machine that an error or a print may name."""
    known = [*folders, Path.cwd(), Path.home(), Path(__file__).parent]
    known += map(Path, [tempfile.gettempdir(), sys.prefix, *sys.path])
    spellings = {each for path in known for each in _spellings(path)}
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.sub(rf"(?:{longest_first})(?!\w)", "…", text)


def _spellings(path: Path) -> Iterator[str]:
    """The folder and those above it, as `print` and `repr` write them."""
    for start in (path.absolute(), path.resolve()):
        for folder in (start, *start.parents)[:-1]:
            yield from (str(folder), folder.as_posix(), repr(str(folder))[1:-1])
