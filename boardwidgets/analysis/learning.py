"""What does good play look like? A bot that learns a game, and what it came to prefer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from ..bots.learner import BEST, SHARPNESS, Learned, chances
from ..bots.simple import BotLike
from ..core import Game, brief, check_seed, counted
from ..core.state import without_secrets
from ..core.teams import Teams
from . import charts
from .arguments import check_count, game_only
from .duels import states_of, winners_of
from .plots import Analysis, Panel, error_bars
from .stats import Array, Clusters, Estimate
from .training import Choice, Training, numbers_matrix, seed_of, text_of
from .wording import listed, number, percent, quoted, with_range
from .workers import progress_bar, run, status_stream

# The bot is kept when these shares of the budget are spent. It changes most at first.
_STAGES = (0.03, 0.1, 0.25, 0.5, 1.0)
# For each game of self-play, so many test the last bot. An earlier one gets a share of those.
_TEST_SHARE, _MIN_TESTS, _MAX_TESTS, _EARLY_SHARE = 0.06, 36, 400, 1 / 3
# The table is about so many of the last choices, and has the moves that were offered often enough.
_CHOICES, _MAX_MOVES, _MIN_OFFERS = 3000, 50_000, 20
# Shares that differ by less are not worth telling.
_NOTABLE = 0.2
_COLUMNS = "move offered at_first chosen early middle late when then otherwise learned_after"
_MOVES_PLOTTED = 6
# If an early bot wins this often, a curve of wins is flat, and one of points shows more.
_SURE = 0.9


@dataclass(eq=False, repr=False)
class Learning(Analysis):
    #: The bot that it learned. `bot.rate_moves(state)` gives its rating of each legal move.
    bot: Learned = field(kw_only=True)
    #: Whether the bot does clearly better than random play.
    has_learned: bool = field(kw_only=True)


def learn(
    game: Game,
    *,
    games: int | None = None,
    seed: int | None = None,
    start: Learned | None = None,
    jobs: int | None = None,
    progress: bool = True,
) -> Learning:
    """Learn to play a game from its rules alone, by playing it against itself.

    By default, `games` is as many as take a minute or so, judged by counting moves. `start` is a
    learned bot to go on from, as under a variant of its rules. An interrupt keeps the bot so far.
    """
    game, seed = game_only(game), check_seed(seed)
    games = games if games is None else check_count("games", games)
    if not isinstance(start, Learned | None):
        raise TypeError(f"start is the .bot of an earlier bw.learn, not {brief(start)}.")
    without_secrets(game.start(0), 0, "a learning bot")
    training = Training(game, games, seed, start, jobs)
    stages, choices = _train(training, progress)
    table, shares = _preferences(stages, choices)
    moves = partial(_plot_moves, stages, shares)
    result = partial(Learning, table, _size=(6.4, 4.4), bot=stages[-1])
    try:
        wins, points = _tested(training, stages, seed, jobs, progress)
    except KeyboardInterrupt:
        finding = f"The bot has played {counted(training.games, 'game')}. Its test was interrupted."
        return result(finding, {"moves": moves}, has_learned=False)
    # With no rivals, every game may end in the same result, and only the score tells.
    by_score = training.teams.count == 1 and {each.value for each in wins} in ({0}, {1})
    chance, *_, last = points if by_score else wins
    gain = chance - last if by_score and game.lowest_wins else last - chance
    has_learned = bool(gain.interval()[1] > 0)
    curve, label = wins, "Wins against random play"
    if by_score or (wins[len(wins) // 2].value > _SURE and abs(points[-1].value) > 1):
        curve, label = points, "Score" if training.teams.count == 1 else "Lead over random play"
    panels: dict[str, Panel] = {"curve": partial(_plot_curve, stages, curve, label)}
    if has_learned and len(table):
        panels["moves"] = moves
    finding = _finding(training.games, last, chance, by_score, has_learned, table)
    return result(finding, panels, has_learned=has_learned)


def _train(training: Training, progress: bool) -> tuple[list[Learned], list[Choice]]:
    """The bot at each stage, from first to last, and the latest choices of its self-play."""
    stages, choices, before = [training.bot], list[Choice](), 0.0
    layout = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
    try:
        with progress_bar(total=100, desc="Learning", bar_format=layout, shown=progress) as bar:
            for spent in training:
                choices = [*choices, *training.choices][-_CHOICES:]
                while sum(len(choice.chances) for choice in choices) > _MAX_MOVES:
                    del choices[: 1 + len(choices) // 4]
                if any(before < stage <= spent for stage in _STAGES):
                    stages.append(training.bot)
                bar.set_postfix_str(counted(training.games, "game"), refresh=False)
                bar.update(int(100 * spent) - int(100 * before))
                before = spent
    except KeyboardInterrupt:
        if not training.games:
            raise
        games = counted(training.games, "game")
        print(f"Interrupted: keeping the bot that learned from {games}.", file=status_stream())
    return (stages if stages[-1] is training.bot else [*stages, training.bot]), choices


def _test(game: Game, teams: Teams, bot: BotLike, seed: int, index: int) -> tuple[float, float]:
    """The bot's share of the win and its lead, with random rivals. Partners play as it does."""
    seat = index % game.players
    seats = [bot if team == teams.of_seat[seat] else "random" for team in teams.of_seat]
    last = states_of(game, seats, seed_of(seed, "test", index))[-1]
    scores = last.scores()
    rivals = [scores[at] for at, team in enumerate(teams.of_seat) if team != teams.of_seat[seat]]
    return teams.win_shares(winners_of(last))[seat], scores[seat] - fmean(rivals or [0])


def _tested(
    training: Training, stages: Sequence[Learned], seed: int, jobs: int | None, progress: bool
) -> tuple[list[Estimate], list[Estimate]]:
    """The wins and the leads: of random play, and then of each stage."""
    count = min(max(int(_TEST_SHARE * training.games), _MIN_TESTS), _MAX_TESTS)
    early = min(int(_EARLY_SHARE * count), 2 + training.games // len(stages))

    def play(bot: BotLike, games: int) -> Array:
        task = partial(_test, training.game, training.teams, bot, seed)
        keep, bar = ("bot", lambda _: stages[-1]), {"desc": "Testing", "leave": False}
        return np.array(run(task, games, jobs, progress, keep=keep, minimum=games, bar=bar))

    chance = play("random", count)
    results = [chance, *(play(bot, early) if bot.games else chance for bot in stages[:-1])]
    results.append(play(stages[-1], count))
    tests = [(Clusters(np.arange(len(each)), count), each) for each in results]
    wins = [seeds.share(each[:, 0]) for seeds, each in tests]
    return wins, [seeds.mean(each[:, 1]) for seeds, each in tests]


def _preferences(
    stages: Sequence[Learned], choices: Sequence[Choice]
) -> tuple[DataFrame, dict[str, Array]]:
    """The table, and how often each stage would make each of its moves, in the same positions."""
    offers = defaultdict[str, dict[int, Array]](dict)
    for at, choice in enumerate(choices):
        likely = np.array([chances(bot.weigh(choice.look), SHARPNESS) for bot in stages])
        places = defaultdict[str, list[int]](list)
        for place, traits in enumerate(choice.look.traits):
            text = text_of(traits)
            for name in [text] * (text in stages[-1].weights) + [BEST] * (BEST in traits):
                places[name].append(place)
        for name, some in places.items():
            if len(some) < len(choice.chances):
                offers[name][at] = likely[:, some].sum(axis=1)
    columns = stages[-1].columns
    facts = numbers_matrix([choice.look.facts for choice in choices], columns).toarray()
    thirds = np.array([int(3 * choice.lateness) for choice in choices])
    rows, shares = list[tuple[Any, ...]](), {}
    for name, offered in offers.items():
        if len(offered) >= _MIN_OFFERS:
            likely, among = np.array(list(offered.values())), list(offered)
            shares[name] = first, *_, last = likely.mean(axis=0)
            parts = [likely[thirds[among] == third, -1] for third in range(3)]
            by_third = [part.mean() if len(part) else np.nan for part in parts]
            halfway = int(np.argmax(np.abs(shares[name] - first) >= abs(last - first) / 2))
            after = stages[halfway].games if abs(last - first) >= _NOTABLE else None
            when = _when(list(columns), facts[among], likely[:, -1])
            rows.append((name, len(offered), first, last, *by_third, *when, after))
    # The moves on which the most choices changed come first.
    rows.sort(key=lambda row: -abs(row[3] - row[2]) * row[1] ** 0.5)
    table = DataFrame(rows, columns=_COLUMNS.split()).astype({"learned_after": "Int64"})
    return table.round(3), {row[0]: shares[row[0]] for row in rows}


def _when(names: Sequence[str], facts: Array, likely: Array) -> tuple[str, float, float]:
    """The one fact that best tells when the bot makes a move, and the shares with and without."""
    best, found = 0.0, ("", np.nan, np.nan)
    # Any small number may happen to equal the seat's, which would tell a reader nothing.
    facts = facts * [not name.endswith("my seat") for name in names]
    # Many facts only stand in for a plain one, such as the turn, so a short name is favoured.
    plainness = np.array([len(name) ** -0.25 for name in names])
    for limits in np.quantile(facts, np.linspace(0.1, 0.9, 9), axis=0, method="lower"):
        above = facts > limits
        counts = above.sum(axis=0)
        sizes = counts * (len(likely) - counts)
        fits = np.square((likely - likely.mean()) @ above) / np.maximum(sizes, 1)
        fits *= plainness
        fits[np.minimum(counts, len(likely) - counts) < _MIN_OFFERS / 2] = 0
        if fits.size and fits[at := fits.argmax()] > best:
            high, low = likely[above[:, at]].mean(), likely[~above[:, at]].mean()
            sign = ">" if high > low else "≤"
            best, text = fits[at], f"{names[at]} {sign} {round(limits[at], 2):g}"
            found = text, max(high, low), min(high, low)
    return found if found[1] - found[2] >= _NOTABLE else ("", np.nan, np.nan)


def _finding(
    games: int, last: Estimate, chance: Estimate, by_score: bool, has_learned: bool, table: Any
) -> str:
    style, verb = (number, "scores") if by_score else (percent, "wins")
    result = (
        f"{verb} {with_range(last.interval(), style)} {'in' if by_score else 'of'} "
        f"{last.seeds} test games, where random play {verb} {style(chance.value)}"
    )
    opening = f"After {counted(games, 'game')} against itself, the bot"
    if not has_learned:
        return (
            f"{opening} has learned nothing that shows. It {result}. Luck may decide this game, "
            "or it may need more games=."
        )
    change, told = table.chosen - table.at_first, f"{opening} {result}."
    for verb, moves in (("prefer", change >= _NOTABLE), ("avoid", change <= -_NOTABLE)):
        names = [m.strip("()") if m == BEST else quoted(m) for m in table.move[moves][:3]]
        told += f" It came to {verb} {listed(names)}." if names else ""
    return told


def _plot_curve(
    stages: Sequence[Learned], results: Sequence[Estimate], label: str, ax: Axes
) -> None:
    chance, *curve = results
    values, arms = error_bars([estimate.interval() for estimate in curve])
    paint = charts.paint(ax, charts.MAIN)
    ax.errorbar([bot.games for bot in stages], values, arms, fmt="o-", color=paint, lw=2, capsize=4)
    charts.even_line(ax, chance.value, "random play")
    charts.label_axes(ax, "How it learned", "Games against itself", label)
    charts.whole_ticks(ax.xaxis)
    if chance.limits:
        charts.percent_ticks(ax.yaxis)
        ax.set_ylim(0, 1.03)


def _plot_moves(stages: Sequence[Learned], shares: dict[str, Array], ax: Axes) -> None:
    games, names = [bot.games for bot in stages], list(shares)[:_MOVES_PLOTTED]
    lines = [
        ax.plot(games, shares[name], marker=charts.marker(at), color=charts.paint(ax, f"seat{at}"))
        for at, name in enumerate(names)
    ]
    charts.label_axes(ax, "What it came to prefer", "Games against itself", "Made when offered")
    charts.whole_ticks(ax.xaxis)
    charts.percent_ticks(ax.yaxis)
    ax.set_ylim(-0.03, 1.03)
    if names:
        charts.legend(ax, [line for (line,) in lines], names)
