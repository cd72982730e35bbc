"""Which move is best here? A ranking of a position's moves."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from pandas import DataFrame

from ...bots.base import BotLike, name_of
from ...core import IllegalMove, State, brief, check_seed, stream
from ...scene.themes import seat_colour
from ..arguments import check_bot, check_count
from ..plotting import charts
from ..plotting.plots import ForestPlot, height_for, ranking_plot
from ..plotting.report import Analysis
from ..questions.lineup import WhoPlayed
from ..running.playouts import Playouts
from ..running.schedules import first_seed
from ..stats import DIGITS, against_leader
from ..wording import listed, number, percent, quoted, with_range
from .endings import Endings, analyse_playouts
from .judges import ratings_seen


@dataclass(eq=False, repr=False)
class Ranking(Analysis):
    #: The listed moves that were left out as illegal, each with the reason.
    skipped: dict[str, str] = field(kw_only=True)


def rank_moves(
    state: State,
    bot: BotLike = "greedy",
    playouts: int = 100,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    moves: int | Iterable[Any] = 8,
    progress: bool = True,
) -> Ranking:
    """Rank moves by how the seat to decide fares when `bot` plays on after each.

    `moves` is a list of moves, or how many to take of those that the game rates best. An illegal
    move in the list is left out, and named.
    """
    if not isinstance(state, State):
        raise TypeError(f"This takes a state, such as match.states[40], not {brief(state)}.")
    if (seat := state.player) is None:
        raise ValueError("The game is over, so there is no move to rank.")
    seed = check_seed(seed)
    if isinstance(moves, Iterable):
        texts, skipped = _legal_among(state, [moves] if isinstance(moves, str) else moves)
    else:
        ratings = ratings_seen(state, stream(seed, "shortlist"))
        best_first = sorted(ratings, key=lambda text: -ratings[text])
        texts, skipped = best_first[: check_count("moves", moves)], {}
    starts = [(state, text) for text in texts]
    task = Playouts(starts, [seat], check_bot(bot), first_seed(seed))
    analyse = partial(
        _rank, state, seat, texts, skipped, WhoPlayed.of(state, [(name_of(bot), bot)])
    )
    return analyse_playouts(task, playouts, jobs, progress, analyse)


def _legal_among(state: State, moves: Iterable[Any]) -> tuple[list[str], dict[str, str]]:
    """The texts of the legal moves, and why each of the others is illegal."""
    texts, refusals = [], {}
    for move in moves:
        try:
            texts.append(str(state.find_move(move)))
        except IllegalMove as error:
            refusals[str(move)] = error
    if not texts:
        empty = ValueError("moves is empty. List some moves, or give how many to try.")
        raise next(iter(refusals.values()), empty)
    return list(dict.fromkeys(texts)), {text: str(error) for text, error in refusals.items()}


def _rank(
    state: State,
    seat: int,
    texts: list[str],
    skipped: dict[str, str],
    who_played: WhoPlayed,
    endings: Endings,
) -> Ranking:
    clusters, wins, scores = endings
    shares = {text: clusters.share(wins[:, at, seat]) for at, text in enumerate(texts)}
    means = {text: clusters.mean(scores[:, at, seat]) for at, text in enumerate(texts)}
    sign = -1 if state.game.lowest_wins else 1
    order = sorted(texts, key=lambda t: (-round(shares[t].value, DIGITS), -sign * means[t].value))
    table = DataFrame(
        [(text, *shares[text].interval(), *means[text].interval()) for text in order],
        columns=["move", "win", "low", "high", "score", "score_low", "score_high"],
    )
    # Where all moves win alike, the score ranks them, unless that is always the same too.
    by_wins = bool(np.ptp(wins[:, :, seat]) or not np.ptp(scores[:, :, seat]))
    estimates, style = (shares, percent) if by_wins else (means, number)
    gaps, close = against_leader(order, estimates)
    title, label = f"Seat {seat}’s moves, best first", "Chance to win" if by_wins else "Final score"
    top, colour = estimates[order[0]].interval(), seat_colour(seat)
    if len(order) > 1:
        plot = ranking_plot(title, label, order, gaps, style, colour)
    else:
        plot = ForestPlot(
            title, f"{label}, with 95% interval", order, [top], style, colours=[colour]
        )
    result = f"{'winning' if by_wins else 'scoring'} {with_range(top, style)}"
    best, legal = quoted(order[0]), len(state.legal_moves())
    if len(order) > 1:
        tried = f"{len(order)} tried among {legal}" if len(order) < legal else f"the {legal}"
        standing = "clearly ahead"
        if close:
            standing = f"but the data cannot tell it from {listed([quoted(t) for t in close], 2)}"
        found = f"{best} does best of {tried} legal moves, {result}, {standing}."
    else:
        which = "legal move" if legal == 1 else f"move tried among {legal}"
        found = f"{best} is the only {which}, {result}."
    if skipped:
        found += f" Left out as illegal: {listed([quoted(t) for t in skipped], 2)} (see .skipped)."
    finding = f"In {clusters.count:,} playouts by {who_played}, {found}{who_played.caveat}"
    size = (charts.SIZE[0], height_for(len(order)))
    return Ranking(table, finding, {"moves": plot}, size, skipped=skipped)
