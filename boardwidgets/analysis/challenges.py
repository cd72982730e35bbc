"""One seat changes its bot. Does an option matter, and does skill?"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from pandas import DataFrame

from ..bots import Search
from ..bots.simple import BotLike, name_of
from ..core import Game, check_seed, features_of
from ..core.errors import nearest
from .arguments import MIN_SEEDS, check_bot, check_count, game_only, named_bots
from .default_bot import or_default
from .plots import Analysis, ForestPlot, height_for
from .runner import Ban, PrefixBan, Restricted, Schedule, TremblingHand, first_seed, read_ban
from .sample import Sample, WhoPlayed, doubt_about
from .stats import DIGITS, misses
from .study import Study, play_paired, simulate
from .wording import (
    Interval,
    Style,
    listed,
    percent,
    percent_change,
    quoted,
    shorten,
    signed,
    with_range,
)
from .workers import attach

_COLUMNS = (
    *("win", "low", "high"),
    *("change", "change_low", "change_high"),
    *("score_change", "score_change_low", "score_change_high"),
)


class _Challenge:
    """How the bot of this name fares, beside the usual bot in its place on the same seeds."""

    def __init__(self, name: str, after: Sample, before: Sample) -> None:
        seat, clusters = after.bots == name, after.clusters
        self.win = clusters.share(after.wins, seat)
        self.usual_win = clusters.share(before.wins, seat)
        self.win_change = self.win - self.usual_win
        self.score_change = clusters.mean(after.scores, seat) - clusters.mean(before.scores, seat)
        self.is_contest = after.is_contest or before.is_contest

    def row(self, tests: int) -> tuple[float, ...]:
        """The values of `_COLUMNS`."""
        estimates = self.win, self.win_change, self.score_change
        return tuple(end for estimate in estimates for end in estimate.interval(tests))


# Does this option matter? Restricted play, after Jaffe and others (2012).

Forbidden = str | Sequence[str] | Ban
_Words = tuple[str, ...]

_MAX_EFFECTS = 2
# So many games show which kinds of move there are, and so many of the commonest kinds are tried.
_GAMES_SURVEYED, _MAX_KINDS_TRIED = 100, 12
# A first word is split into kinds by the second word, unless that gives more kinds than this.
_MAX_SECOND_WORDS = 24
# A kind is unused if fewer than this share of the seats that could make it ever did.
_RARELY, _MIN_CHANCES, _MAX_UNUSED_TOLD = 0.02, 10, 8


def restricted_play(
    game: Game,
    forbid: Forbidden | Mapping[str, Forbidden] | None = None,
    bot: BotLike | None = None,
    games: int = 500,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Analysis:
    """Forbid one seat some moves, and measure what that costs it against free bots.

    `forbid` is the first words of those moves, a list of such texts, or a function
    `(state, move) -> bool`. A dict from names to any of these tries each in turn. The default
    tries each kind of move, and lists those that the bot does not make.
    """
    game, seed = game_only(game), check_seed(seed)
    games = check_count("games", games, MIN_SEEDS)
    if isinstance(forbid, Mapping):
        bans = {str(name): read_ban(moves)[1] for name, moves in forbid.items()}
        if not bans:
            raise ValueError("forbid is empty. Name the first words of some moves.")
    else:
        bans = {} if forbid is None else dict([read_ban(forbid)])
    bot = check_bot(or_default(bot, game, games * (len(bans) + 1 if bans else 6), jobs, progress))
    made: dict[str, float] = {}
    if not bans:
        survey = simulate(game, bot, min(games, _GAMES_SURVEYED), seed, jobs, progress=progress)
        kinds, made = _kinds_of_move(survey)
        bans = dict(map(read_ban, kinds))
    # The free seat is wrapped as well, so that both games draw the same chance until they part.
    schedules = {
        name: Schedule.one_against(
            game, ("restricted", Restricted(bot, ban)), ("free", bot), first_seed(seed)
        )
        for name, ban in {"free": None, **{f"no {name}": ban for name, ban in bans.items()}}.items()
    }
    played = play_paired(schedules, games, seed, jobs, progress)
    free, *studies = played.values()
    try:
        for ban in bans.values():
            _check_spelling(ban, free)
    except ValueError as error:
        attach(error, "studies", played, len(free), "seed")
        raise
    usual, tests = Sample(free), 2 * len(bans)
    challenges = {
        name: _Challenge("restricted", Sample(study), usual)
        for name, study in zip(bans, studies, strict=True)
    }
    names = [f"No “{name}”" for name in challenges]
    wins = [challenge.win_change.interval(tests) for challenge in challenges.values()]
    scores = [challenge.score_change.interval(tests) for challenge in challenges.values()]
    rows = [(name, *challenge.row(tests)) for name, challenge in challenges.items()]
    table = DataFrame(rows, columns=["forbidden", *_COLUMNS])
    table["clear"] = [misses(win) or misses(score) for win, score in zip(wins, scores, strict=True)]
    unused = [kind for kind, share in made.items() if share < _RARELY]
    if made:
        table = DataFrame({"forbidden": [*made], "made": made.values()}).merge(table, how="left")
        table["clear"] = table["clear"].eq(True)
    panels = {
        "wins": ForestPlot(
            "Wins, when restricted", "Change in percentage points", names, wins, percent_change, 0
        ),
        "score": ForestPlot("Score, when restricted", "Change in points", names, scores, signed, 0),
    }
    if not any(
        challenge.is_contest or challenge.win_change.clarity or challenge.win_change.standard_error
        for challenge in challenges.values()
    ):
        del panels["wins"]
    unchanged = all(study._games == free._games for study in studies)
    named = [(name_of(bot), bot)]
    who_played = WhoPlayed.of(game.start(0), named)._replace(doubt=doubt_about(free, named))
    finding = _finding(challenges, tests, len(free), unchanged, who_played)
    if unused:
        told = listed([quoted(kind) for kind in unused], _MAX_UNUSED_TOLD, "or")
        finding += f" It hardly ever chooses {told}."
    finding += who_played.caveat
    return Analysis(table, finding, panels, (6.2, height_for(len(challenges), minimum=2.6)))


def _kinds_of_move(study: Study) -> tuple[list[str], dict[str, float]]:
    """The kinds to forbid, and for each kind the share of seats that made it when they could."""
    chances, takers = Counter[_Words](), Counter[_Words]()
    texts = defaultdict[_Words, set[_Words]](set)

    def kinds(move: Any) -> set[_Words]:
        words = tuple(str(move).split())
        texts[words[:1]].add(words)
        return {words[:1], words[:2]} - {()}

    for match in study.matches():
        offered, taken = defaultdict[Any, set[Any]](set), defaultdict[Any, set[Any]](set)
        for state, move in zip(match.states, match.moves, strict=False):
            # A kind is no choice where every move is of that kind.
            each = [*map(kinds, state.legal_moves())]
            open_kinds = set.union(*each) - set.intersection(*each)
            offered[state.player] |= open_kinds
            taken[state.player] |= open_kinds & kinds(move)
        chances.update(chain(*offered.values()))
        takers.update(chain(*taken.values()))
    if not chances:
        raise ValueError(
            f"No seat had a choice between kinds of move in {len(study):,} games. "
            "Name the moves to forbid."
        )
    made = {kind: takers[kind] / count for kind, count in sorted(chances.items())}
    # Where the first word is a choice, it is tried whole. Otherwise the second words are.
    whole = [kind for kind in made if takers[kind] and (len(kind) == 1 or kind[:1] not in made)]
    tried = sorted(whole, key=lambda kind: -takers[kind])[:_MAX_KINDS_TRIED]
    seconds = Counter(kind[0] for kind in made if len(kind) > 1)

    def is_listed(kind: _Words) -> bool:
        is_split = 1 < seconds[kind[0]] <= _MAX_SECOND_WORDS and made.get(kind[:1], 1) >= _RARELY
        return kind in tried or (chances[kind] >= _MIN_CHANCES and (len(kind) == 1 or is_split))

    # A kind of one move, such as "end turn", has that move's name.
    names = {kind: " ".join(min(texts[kind]) if len(texts[kind]) == 1 else kind) for kind in made}
    return [names[kind] for kind in tried], {names[k]: made[k] for k in made if is_listed(k)}


def _check_spelling(ban: Ban, study: Study) -> None:
    """Refuse words that begin no legal move, or a typo would pass for "it does not matter"."""
    if not isinstance(ban, PrefixBan):
        return
    unseen, seen = list(ban.prefixes), set[str]()
    for match in study.matches():
        texts = {f"{move} " for state in match.states[:-1] for move in state.legal_moves()}
        unseen = [words for words in unseen if not any(text.startswith(words) for text in texts)]
        if not unseen:
            return
        length = len(unseen[0].split())
        seen.update(" ".join(text.split()[:length]) for text in texts)
    words = unseen[0].strip()
    raise ValueError(
        f"No legal move in {len(study):,} games began with {words!r}. "
        f"Did you mean {nearest(words, sorted(seen))!r}?"
    )


def _finding(
    challenges: dict[str, _Challenge],
    tests: int,
    games: int,
    unchanged: bool,
    who_played: WhoPlayed,
) -> str:
    everything = listed([quoted(name) for name in challenges])
    if unchanged:
        return (
            f"Forbidding {everything} changed none of {games:,} games: {who_played} does without."
        )
    effects = []
    for name, challenge in sorted(challenges.items(), key=lambda item: -item[1].win_change.clarity):
        if challenge.win_change.is_clear(tests):
            wins, usual = percent(challenge.win.value), percent(challenge.usual_win.value)
            change = challenge.win_change.interval(tests)
            told = with_range(change, percent_change, "percentage points")
            effects.append(f"without {quoted(name)} wins {wins}, not {usual}, a change of {told}")
        elif challenge.score_change.is_clear(tests):
            points = with_range(challenge.score_change.interval(tests), signed, "points")
            effects.append(
                f"without {quoted(name)} changes its score by {points}, but not clearly its wins"
            )
    if not effects:
        question = f"whether forbidding {everything} matters to {who_played}"
        return f"These {games:,} seeds cannot tell {question}."
    told = "; and ".join(effects[:_MAX_EFFECTS])
    if len(challenges) > min(len(effects), _MAX_EFFECTS):
        told += f". Of {len(challenges)} restrictions, the data can tell that {len(effects)} "
        told += "matters" if len(effects) == 1 else "matter"
    return f"On {games:,} seeds, {who_played} {told}."


# Skill or luck? A ladder of bots, and how much the seed decides.

# A light search, so that the default ladder takes minutes and not hours.
_PLAYOUTS = 24
# How many games are replayed to see whether any chance comes after the deal.
_GAMES_WATCHED = 20
# With more rungs, the finding leaves their numbers to the plot.
_MAX_TOLD = 2
_NO_SHARE = (0.0, 0.0, 0.0)


@dataclass(eq=False, repr=False)
class Ladder(Analysis):
    #: The share of the variation in results that the seed decides, and its 95% interval.
    luck: Interval = field(kw_only=True)


class _Rung(NamedTuple):
    """How a bot fares among copies of the one below it."""

    upper: str
    lower: str
    #: On the ladder's scale.
    interval: Interval
    #: 1 if it is clearly stronger, −1 if clearly weaker, and 0 if the data cannot tell.
    verdict: int


class _Scale(NamedTuple):
    """What the rungs of a ladder are measured in."""

    #: The name of a `_Challenge`'s estimate.
    measure: str
    label: str
    style: Style
    #: How a finding gives it: a verb before the number, and a unit after.
    verb: str
    unit: str = ""


_WINS = _Scale("win", "Share of wins", percent, "winning")
_WIN_CHANGE = _Scale(
    "win_change",
    "Change in wins (percentage points)",
    percent_change,
    "changing the wins by",
    "percentage points",
)
_SCORE_CHANGE = _Scale("score_change", "Change in score", signed, "scoring", "points")


def skill_or_luck(
    game: Game,
    bots: Mapping[str, BotLike] | Sequence[BotLike] | None = None,
    games: int = 120,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    luck_bot: BotLike | None = None,
    progress: bool = True,
) -> Ladder:
    """Seat each bot among copies of the one before it, and replay deals to see what they decide.

    `bots` go from weakest to strongest: by default random, greedy, and the game's default bot, or
    a light search if that is greedy. `luck_bot` plays each deal twice, with one move in ten made at
    random.
    """
    game, seed = game_only(game), check_seed(seed)
    games = check_count("games", games, MIN_SEEDS)
    if bots is None:
        best = or_default(None, game, 3 * games, jobs, progress)
        bots = ["random", "greedy", Search(playouts=_PLAYOUTS) if best == "greedy" else best]
    ladder = named_bots(bots)
    if len(ladder) < 2:
        raise ValueError(f"A ladder needs at least 2 bots, weakest first, not {len(ladder)}.")
    start, luck_bot = first_seed(seed), or_default(luck_bot, game, 3 * games, jobs, progress)
    trembling = [("slipping", TremblingHand(check_bot(luck_bot)))] * game.players
    schedules = {
        f"luck, {name} play": Schedule(game, trembling, start, bots_stream=name)
        for name in ("first", "second")
    }
    pairs = list(pairwise(ladder))
    for number, ((_, lower), (_, upper)) in enumerate(pairs, 1):
        for role, bot in (("challenger", upper), ("usual", lower)):
            schedules[f"rung {number}, {role}"] = Schedule.one_against(
                game, ("challenger", bot), ("usual", lower), start
            )
    played = play_paired(schedules, games, seed, jobs, progress)
    first, second, *samples = map(Sample, played.values())
    challenges = [
        _Challenge("challenger", *pair) for pair in zip(samples[::2], samples[1::2], strict=True)
    ]
    has_points = any(sample.has_points for sample in samples)
    by_wins = not has_points or any(challenge.is_contest for challenge in challenges)
    scale, line = _sharpest_scale(challenges, samples) if by_wins else (_SCORE_CHANGE, 0)
    better = -1 if game.lowest_wins and not by_wins else 1
    rungs, rows = [], []
    for ((below, _), (above, _)), challenge in zip(pairs, challenges, strict=True):
        interval = getattr(challenge, scale.measure).interval(len(pairs))
        verdict = misses(interval, line) * (better if interval[0] > line else -better)
        rungs.append(_Rung(above, below, interval, verdict))
        rows.append((above, below, *challenge.row(len(pairs)), bool(verdict)))
    table = DataFrame(rows, columns=["bot", "against", *_COLUMNS, "clear"])
    names = [f"{shorten(rung.upper, 19)} v {shorten(rung.lower, 12)}" for rung in rungs]
    ends = [rung.interval for rung in rungs]
    luck, later_luck = _luck_of_the_seed(first, second, by_wins), _has_luck(first)
    result = "who wins" if by_wins else "the score"
    skill = ForestPlot("Skill: the ladder", scale.label, names, ends, scale.style, line, "even")
    panels = {"skill": skill, "luck": _luck_plot(luck, later_luck, result)}
    finding = (
        f"On {len(first):,} seeds, {_skill(rungs, scale, later_luck)}. "
        f"With {shorten(name_of(luck_bot))} in every seat, {_luck(luck, later_luck, result)}."
        f"{WhoPlayed.of(game.start(0), [*ladder, (name_of(luck_bot), luck_bot)]).caveat}"
    )
    return Ladder(table, finding, panels, (5.8, height_for(len(rungs))), luck=luck or _NO_SHARE)


def _sharpest_scale(challenges: list[_Challenge], samples: list[Sample]) -> tuple[_Scale, float]:
    """The measure of wins with the smaller errors, and what a bot that adds nothing gets on it.

    Pairing the games helps where the deal decides much, and elsewhere it only adds noise.
    """
    alone, paired = (
        sum(getattr(challenge, scale.measure).standard_error for challenge in challenges)
        for scale in (_WINS, _WIN_CHANGE)
    )
    # An even share is known only if every game hands out as much of a win.
    evens = np.concatenate([sample.wins.mean(axis=1) for sample in samples]).round(DIGITS)
    if alone <= paired and not np.ptp(evens):
        return _WINS, float(evens[0])
    return _WIN_CHANGE, 0


def _has_luck(sample: Sample) -> bool:
    """Whether there is anything to roll, draw or guess after the deal."""
    return features_of(sample.game.start(0)).secrets or any(
        match.states[0].luck != match.states[-1].luck
        for match in islice(sample.matches(), _GAMES_WATCHED)
    )


def _luck_of_the_seed(first: Sample, second: Sample, by_wins: bool) -> Interval | None:
    """The intraclass correlation of a seat's results in two plays of a deal, if they ever vary."""
    once, again = (first.wins, second.wins) if by_wins else (first.scores, second.scores)
    usual = (once + again).mean(axis=0) / 2
    once, again = (once - usual).round(12), (again - usual).round(12)
    luck = first.clusters.ratio(once * again, (once**2 + again**2) / 2)
    if not luck.seeds:
        return None
    # A correlation below 0 is noise, and no reason for a narrower interval.
    value, low, high = replace(luck, value=max(luck.value, 0.0)).interval()
    return value, max(low, 0.0), min(high, 1.0)


def _luck_plot(luck: Interval | None, later_luck: bool, result: str) -> ForestPlot:
    """The bots are equal, so no part of the variation is skill."""
    share = value, low, high = luck or _NO_SHARE
    rest = (1 - value, 1 - high, 1 - low) if luck else share
    return ForestPlot(
        "Luck, between equal bots",
        f"Share of the variation in {result}",
        ["Luck of the seed", "Later luck" if later_luck else "Random moves"],
        [share, rest],
        percent,
    )


def _skill(rungs: list[_Rung], scale: _Scale, later_luck: bool) -> str:
    if not any(rung.verdict for rung in rungs):
        pairs = [f"{shorten(rung.upper)} from {shorten(rung.lower)}" for rung in rungs]
        luck = ": for these bots it may be all luck" if later_luck else ""
        return f"the data cannot tell {listed(pairs, link='or')}{luck}"
    steps = [_step(rung, scale, in_full=len(rungs) <= _MAX_TOLD) for rung in rungs]
    return ", and ".join(steps) if len(steps) == 2 else listed(steps, 4)


def _step(rung: _Rung, scale: _Scale, in_full: bool) -> str:
    upper, lower = shorten(rung.upper), shorten(rung.lower)
    if not rung.verdict:
        return f"the data cannot tell {upper} from {lower}"
    step = f"{upper} {'beats' if rung.verdict > 0 else 'trails'} {lower}"
    if not in_full:
        return step
    return f"{step}, {scale.verb} {with_range(rung.interval, scale.style, scale.unit)}"


def _luck(luck: Interval | None, later_luck: bool, result: str) -> str:
    if luck is None:
        return f"{result} never varied"
    rest = "later luck" if later_luck else "its random moves"
    seed = f"the seed decides {with_range(luck, percent)} of {result}"
    return seed if round(luck[0], DIGITS) == 1 else f"{seed}, and {rest} the rest"
