"""One page on a game: what is most worth fixing, and the analyses that show it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, NamedTuple

import jinja2
import numpy as np
from pandas import DataFrame

from ..analysis.arguments import MIN_SEEDS, check_bot, check_count, game_only
from ..analysis.challenges import Ladder, skill_or_luck
from ..analysis.default_bot import or_default
from ..analysis.duels import survey
from ..analysis.plots import Analysis
from ..analysis.sample import Sample
from ..analysis.study import REPLAYS, Study, simulate
from ..analysis.wording import listed, percent, quoted, with_range
from ..analysis.workers import progress_bar
from ..analysis.worths import unit_of_worth
from ..board.export import HEAD_TAGS, to_html
from ..board.presenter import Presenter
from ..board.session import Cursor, Session
from ..bots.learner import is_place
from ..bots.simple import BotLike, name_of
from ..core import Game, check_seed, counted
from ..core.files import FilePath, write_atomically
from ..core.state import Stepwise
from ..matches import Match

# The games are as many as make this many moves, counting those that a bot tries out.
_MOVES, _GAMES = 320_000, range(60, 1001)
# A tabletop game runs its turn again for each move, which takes this many times as long.
_COST_OF_A_TABLETOP = 4
# A ladder plays six games on each seed.
_GAMES_A_LADDER_SEED, _MIN_LADDER_SEEDS = 6, 30
# Something is unused if it is used less than this share of the times that it could have been.
_RARELY, _MIN_CHANCES = 0.02, 30
_MAX_LISTED, _MAX_PROBLEMS = 8, 3
_SCALES = {
    "worth": "In {} for its holder, it is worth",
    "per_price": "In {} for each 1 spent, it is worth",
    "surplus": "In points above the usual for its price, it scores",
}


@dataclass(frozen=True, repr=False)
class Report:
    """The page of `bw.report`. As a cell's last line, it shows itself."""

    #: Up to three things that are worth fixing, the worst first.
    problems: tuple[str, ...]
    #: The games that it is based on.
    study: Study
    _facts: dict[str, Any]

    def save(self, path: FilePath) -> None:
        """Write the page as one HTML file, which needs no Python and no network."""
        write_atomically(path, _template().render(self._facts, head_tags=HEAD_TAGS))

    def _repr_html_(self) -> str:
        return _template().render(self._facts, head_tags="")

    def __repr__(self) -> str:
        lines = [f"{place}. {problem}" for place, problem in enumerate(self.problems, 1)]
        return "\n".join([self._facts["summary"], *(lines or ["Nothing stands out to fix."])])


class _Problem(NamedTuple):
    #: From 0 to 1: how bad it is at the least, by the near end of its interval.
    weight: float
    headline: str
    evidence: str
    advice: str


class _Section(NamedTuple):
    heading: str
    texts: Sequence[str]
    #: Each as HTML.
    plots: Sequence[str] = ()
    problems: Sequence[_Problem] = ()
    #: As HTML.
    board: str = ""


class _Replayed(Study):
    """A study that keeps its matches, so that all the analyses share one replay of each."""

    def __init__(self, study: Study, progress: bool) -> None:
        vars(self).update(vars(study))
        options: dict[str, Any] = {"desc": "Replaying", "total": len(study), "leave": False}
        self._matches: list[Match] = list(progress_bar(study.matches(), shown=progress, **options))

    def match(self, index: int) -> Match:
        return self._matches[index]

    def _sample(self, games: int | None = None, progress: bool = True) -> Sample:
        return Sample(self, games, progress=False)


def report(
    game: Game,
    bot: BotLike | None = None,
    games: int | None = None,
    seed: int | None = 0,
    jobs: int | None = 2,
    *,
    progress: bool = True,
) -> Report:
    """Let a bot play a game, and give one page on how it went. `.save(path)` writes it to a file.

    By default, `games` is as many as take a minute or two on two cores, judged by counting moves.
    The first report on a game may also have to learn its bot.
    """
    game, seed = game_only(game), check_seed(seed)
    games = _how_many(game) if games is None else check_count("games", games, MIN_SEEDS, REPLAYS)
    plays = check_bot(or_default(bot, game, 2 * games, jobs, progress))
    study = simulate(game, plays, games, seed, jobs, progress=progress)
    rungs = {"random": "random", "greedy": "greedy", name_of(plays): plays}
    seeds = max(len(study) // _GAMES_A_LADDER_SEED, min(len(study), _MIN_LADDER_SEEDS))
    ladder = skill_or_luck(game, rungs, seeds, seed, jobs, luck_bot=plays, progress=progress)
    replayed = _Replayed(study, progress)
    sample, tension = Sample(replayed), replayed.tension()
    sections = [
        _bots(sample, ladder),
        _fairness(replayed, sample),
        _tension(sample, tension),
        _length(sample, tension),
        _cards(replayed, sample, jobs, progress),
        *_replays(replayed, sample),
    ]
    problems = [problem for section in sections for problem in section.problems]
    problems = sorted(problems, key=lambda problem: -problem.weight)[:_MAX_PROBLEMS]
    name, rules = type(game).__name__, {f.name: getattr(game, f.name) for f in fields(game)}
    facts = {
        "title": name,
        "summary": f"{name}: {sample.games} played by {sample.who_played}, with seed {seed}.",
        "rules": [f"{rule}={x!r}" for rule, x in rules.items() if isinstance(x, int | float | str)],
        "caveat": sample.who_played._replace(doubt="").caveat,
        "problems": problems,
        "sections": sections,
    }
    return Report(tuple(f"{each.headline} {each.evidence}" for each in problems), study, facts)


def _how_many(game: Game) -> int:
    games = survey(game)
    states = [state for states in games for state in states[:-1]]
    moves = sum(1 + len(state.legal_moves()) for state in states) / len(games)
    moves *= _COST_OF_A_TABLETOP if isinstance(games[0][0], Stepwise) else 1
    return min(max(int(round(_MOVES / max(moves, 1), -1)), _GAMES[0]), _GAMES[-1])


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader(__package__, "")
    return jinja2.Environment(loader=loader, autoescape=True).get_template("report.html")


def _plots(analysis: Analysis, *panels: str) -> list[str]:
    """Each panel as a picture of its own, so that a phone can put one beneath the other."""
    return [analysis._picture(panel)[1] for panel in panels if panel in analysis.panels]


def _told(analysis: Analysis, sample: Sample) -> str:
    """Its finding, without what the top of the page has said for all."""
    text = analysis.finding.removeprefix(f"{sample.opening}, ")
    return _sentence(text.removesuffix(sample.who_played.caveat))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].removesuffix(".") + "."


# The sections. Each names a problem only if its whole interval shows one.


def _bots(sample: Sample, ladder: Ladder) -> _Section:
    problems, who = [], sample.who_played
    if who.doubt:
        advice = (
            "Watch the typical game below. Until this is mended, trust the rest of the page less."
        )
        problems.append(_Problem(2, "The play looks aimless.", _sentence(who.doubt), advice))
    if ladder.luck[1] > 0.5:
        share = with_range(ladder.luck, percent)
        evidence = f"Between equal bots, the seed decides {share} of the result."
        advice = "Unless you want a game of luck, let the players choose among what they draw."
        problems.append(_Problem(ladder.luck[1] / 2, "Luck decides most.", evidence, advice))
    texts = [
        "Each bot plays among copies of a simpler one. Greedy looks one move ahead. The more steps "
        "of this ladder are clear, the more the game rewards skill.",
        ladder.finding.partition(" Greedy had no estimate")[0],
    ]
    return _Section("The bots, skill and luck", texts, _plots(ladder, "skill"), problems)


def _difficulty(sample: Sample) -> _Section:
    """Of a solo or co-operative game."""
    won, texts, problems = sample.wins.any(axis=1), [], []
    # A game that nobody can lose is played for points.
    if not won.all() or any(not states[-1].winners() for states in survey(sample.game)):
        share = _, low, high = sample.clusters.share(won).interval()
        texts.append(f"{with_range(share, percent)} of the games are won.")
        if high < 0.1 or low > 0.9:
            headline = f"It is almost {'never' if high < 0.1 else 'always'} won."
            advice = "Try other values of a rule: bw.sweep."
            problems.append(_Problem(0.6, headline, texts[0], advice))
    if sample.has_points or not texts:
        score = with_range(sample.clusters.mean(sample.scores).interval())
        texts.append(f"The mean score is {score}.")
    return _Section("Difficulty", texts, (), problems)


def _fairness(study: Study, sample: Sample) -> _Section:
    if sample.teams.count == 1:
        return _difficulty(sample)
    seats, problems = study.seat_advantage(), []
    if seats.finding.startswith("The seats are unequal"):
        unequal, even = seats.table[seats.table["clear"]], sample.even
        gaps = np.maximum(unequal["low"] - even, even - unequal["high"]) / even
        row = unequal.loc[gaps.idxmax()]
        headline = f"Seat {row.seat} wins too {'often' if row.win > even else 'seldom'}."
        wins = with_range((row.win, row.low, row.high), percent)
        evidence = f"It wins {wins}, where {percent(even)} is even."
        advice = "Add a rule such as a head start, and let bw.balance find its value."
        problems.append(_Problem(min(0.3 + gaps.max(), 1), headline, evidence, advice))
    ties = sample.clusters.share(sample.wins.max(axis=1) < 1).interval()
    told = f"{with_range(ties, percent)} of the games end in a tie, or with no winner."
    if ties[1] > 0.15:
        problems.append(_Problem(ties[1], "Many games are undecided.", told, "Add a tie-break."))
    return _Section("Fairness", [_told(seats, sample), told], _plots(seats, "wins"), problems)


def _length(sample: Sample, tension: Analysis) -> _Section:
    short, long = np.quantile(sample.turns, [0.1, 0.9], method="nearest")
    table = tension.table.set_index("measure")
    turns, choices = (with_range(tuple(table.loc[name])) for name in ("turns", "choices a turn"))
    told = f"A game lasts {turns} turns, and a turn offers {choices} choices."
    if short == long:
        return _Section("Length", [told])
    spread = f"At least four games in five take from {short} to {long} turns."
    return _Section("Length", [f"{told} {spread}"], _plots(tension, "turns"))


def _tension(sample: Sample, tension: Analysis) -> _Section:
    table, problems = tension.table.set_index("measure"), []
    if "comebacks" in table.index and (comebacks := tuple(table.loc["comebacks"]))[2] < 0.1:
        evidence = f"The winner was behind at halfway in only {with_range(comebacks, percent)}."
        advice = "Make late turns worth more, or help the players who are behind."
        problems.append(_Problem(0.4 - comebacks[2], "Nobody catches up.", evidence, advice))
    plots = _plots(tension, "leader", "margin")
    return _Section("Tension", [_told(tension, sample)], plots, problems)


def _cards(study: Study, sample: Sample, jobs: int | None, progress: bool) -> _Section:
    texts, plots, problems = [], [], []
    uses = (study.game.part_uses(match.states, match.moves) or () for match in study.matches())
    if any(map(list, uses)):
        parts = study.parts(jobs=jobs, progress=progress)
        texts.append(parts.finding.removesuffix(sample.who_played.caveat))
        plots, problems = _plots(parts, "ranking"), list(_card_problems(parts, sample))
    if unmade := [quoted(move) for move in _unused_moves(study)]:
        texts.append(f"Often on offer, but almost never chosen: {listed(unmade, _MAX_LISTED)}.")
    else:
        texts.append("No move that was often on offer went unused.")
    return _Section("Cards and moves" if plots else "Moves", texts, plots, problems)


def _card_problems(parts: Analysis, sample: Sample) -> Iterator[_Problem]:
    """A card that is clearly stronger than the others, and the cards that nobody wants."""
    table, games = parts.table, len(sample)
    scale = "surplus" if "prices" in parts.panels else "worth"
    scale = "per_price" if "per_price" in table else scale
    names = table["name"].fillna(table["part"]) if "name" in table else table["part"]
    lows = table[f"{scale}_low"]
    if len(table) > 1 and lows[0] > 0 and _leads_all(table, scale):
        # It may be only their whole worths that set it apart from a cheap staple.
        is_apart = scale != "per_price" or lows[0] > table["per_price_high"][1]
        shown = scale if is_apart else "worth"
        intervals = table[[shown, f"{shown}_low", f"{shown}_high"]].to_numpy()
        first, second = (with_range(tuple(interval)) for interval in intervals[:2])
        opening = _SCALES[shown].format(unit_of_worth(sample))
        evidence = f"{opening} {first}, and the next, {quoted(names[1])}, {second}."
        advice = "Unless the game is meant to turn on it, make it dearer or weaker."
        headline = f"{quoted(names[0])} stands out as the strongest card."
        yield _Problem(0.5, headline, evidence, advice)
    # A card that helps when it is forced on a seat was only overlooked by the bot.
    is_unused = table["tried"] & (table["uses"] < _RARELY * games) & ~(lows > 0)
    if (unused := [quoted(name) for name in names[is_unused]]) and games >= _GAMES[0]:
        headline = f"{counted(len(unused), 'card')} {'go' if unused[1:] else 'goes'} unused."
        cards = listed(unused, _MAX_LISTED)
        evidence = f"The bot takes {cards}{' each' * bool(unused[1:])} "
        evidence += f"in under {percent(_RARELY)} of the games."
        advice = "Make such a card cheaper or stronger. People may still find a use for it."
        yield _Problem(0.2 + len(unused) / len(table), headline, evidence, advice)


def _leads_all(table: DataFrame, scale: str) -> bool:
    """Whether the first card is clearly ahead of each other one, and clearly behind none.

    A cheap staple does much for its price, so where there are prices its whole worth counts too.
    """
    measures = [scale, "worth"] if scale == "per_price" else [scale]
    lows, highs = (table[[m + end for m in measures]].to_numpy() for end in ("_low", "_high"))
    is_ahead, is_behind = lows[0] > highs[1:], highs[0] < lows[1:]
    is_rated = ~np.isnan(highs[1:, 0])
    return bool(is_ahead.any(axis=1)[is_rated].all() and not is_behind.any())


def _unused_moves(study: Study) -> list[str]:
    """Those that are made in very few of the games that offer them. The most offered come first."""
    offered, made = Counter[str](), Counter[str]()
    for match in study.matches():
        made.update(set(map(str, match.moves)))
        offered.update(sorted({str(m) for state in match.states[:-1] for m in state.legal_moves()}))
    # A move that is one among hundreds is rare by that alone.
    usual = made.total() / max(offered.total(), 1)
    return [
        move
        for move, count in offered.most_common()
        if usual * count >= _MIN_CHANCES and made[move] < _RARELY * usual * count
        if not is_place(move)
    ]


def _replays(study: Study, sample: Sample) -> Iterator[_Section]:
    ending = sample.margins if sample.is_contest else sample.scores.mean(axis=1)
    facts = np.column_stack([sample.turns, ending])
    oddness = np.abs((facts - np.median(facts, axis=0)) / (facts.std(axis=0) + 1e-9)).sum(axis=1)
    chosen = {"A typical game": oddness.argmin(), "An extreme game": oddness.argmax()}
    for heading, index in list(chosen.items())[: 1 + bool(np.ptp(oddness))]:
        match, what = study.match(index), "winning margin" if sample.is_contest else "score"
        how = f", with a {what} of {ending[index]:g}" if sample.has_points else ""
        told = f"Game {index} lasts {sample.turns[index]} turns{how}."
        board = Presenter(Session(Cursor(match, 0)), step=-1, viewer=None)
        yield _Section(heading, [told], board=to_html(board, snippet=True))
