"""The cards for all that is counted at the end, and for the result."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from boardwidgets.core import counted, listed
from boardwidgets.scene.guides import RESULT, Reason, Term, score_id

from ..engine.counting import counted_pieces, tally
from ..engine.scoring import MONEY, final_lines
from ..model.components import Components
from ..model.goals import BonusCard, Favour, favour_text
from ..text.endgame import favour_rule, money_rule, stack_rule, tie_words
from .ids import stack_id

if TYPE_CHECKING:
    from ..rules import CastlesState


_PROVISIONAL = "It is counted at the end. These are the points if the game ended now."


def score_reasons(state: CastlesState, viewer: int | None) -> tuple[Reason, ...]:
    """Cards for the scores, the favours, the bonus cards that the viewer may see, and the end."""
    if state.is_over:
        return _worked_out(state, viewer)
    # Most moves change nothing that a goal counts.
    first, *others = state.castles
    counts_money = any("money" in goals for goals in (state.favours, *state.bonus))
    money = state.money if counts_money else ()
    key = ("goals", state.game._components, viewer, state.favours, state.bonus, money, *others)
    reasons: tuple[Reason, ...] | None = first._answers.get(key)
    if reasons is None:
        reasons = first._answers[key] = _worked_out(state, viewer)
    return reasons


def _worked_out(state: CastlesState, viewer: int | None) -> tuple[Reason, ...]:
    game, seats, is_over = state.game._components, range(state.game.players), state.is_over
    castles = state.castles
    reasons = list(_ending(state) if is_over else _still_to_count(game, bool(state.favours)))
    for favour in state.favour_standings:
        if favour.id == "money" and not all(state._shows_money(seat, viewer) for seat in seats):
            reasons.append(_secret_favour(favour.id, game))
        else:
            pieces = tuple([counted_pieces(castle, favour.id, game) for castle in castles])
            reasons.append(_favour(favour, pieces, game, is_over))
    for seat in seats if viewer is None or is_over else (viewer,):
        has = tally(state, seat)
        for card in state.bonus_cards(seat):
            pieces_of_card = counted_pieces(castles[seat], card.id, game)
            reasons.append(_bonus_card(card, has[card.id], pieces_of_card, is_over))
    return tuple(reasons)


@lru_cache(maxsize=512)
def stack_reason(stack: int | str, left: int, game: Components) -> Reason:
    """The card for a stack with so many tiles left."""
    title = f"Rooms of size {stack}" if isinstance(stack, int) else f"The {stack} stack"
    notes = [f"{counted(left, 'tile')} left." if left else "This stack is empty."]
    if game.rules.empty_stack_points:
        notes.append(f"At the end, a castle scores {stack_rule(game.rules)}.")
    return Reason(stack_id(stack), title, notes=tuple(notes))


@lru_cache(maxsize=16)
def _still_to_count(game: Components, has_favours: bool) -> tuple[Reason, ...]:
    rules = game.rules
    counts = {
        "favours": has_favours,
        "bonus cards": rules.bonus_cards_kept or rules.utility_cards,
        "empty stacks": rules.empty_stack_points,
        "money": True,
    }
    note = f"Still to be counted at the end: {listed([name for name in counts if counts[name]])}."
    return tuple(Reason(score_id(seat), "", notes=(note,)) for seat in range(rules.players))


def _ending(state: CastlesState) -> list[Reason]:
    tie = tuple(tie_words(state))
    reasons = [Reason(RESULT, "", notes=tie)] if tie else []
    rule = f"Money scores {money_rule(state.game)}."
    for seat in range(state.game.players):
        for line in final_lines(state, seat):
            if line.source == MONEY:
                term = Term(line.label, line.points, line.id)
                reasons.append(Reason(line.pieces[0], "Money", line.points, (term,), (rule,)))
    return reasons


@lru_cache(maxsize=512)
def _favour(
    favour: Favour, pieces: tuple[tuple[str, ...], ...], game: Components, is_over: bool
) -> Reason:
    terms = tuple(
        Term(f"Seat {seat} has {count:,}", points, seat=seat)
        for seat, (count, points) in enumerate(zip(favour.counts, favour.points, strict=True))
    )
    rule = favour_rule(game.rules)
    notes = (rule,) if is_over else (_PROVISIONAL, rule)
    return Reason(f"favour-{favour.id}", favour.text, None, terms, notes, sum(pieces, ()))


@lru_cache(maxsize=16)
def _secret_favour(favour: str, game: Components) -> Reason:
    notes = ("Money is a secret until the end.", favour_rule(game.rules))
    return Reason(f"favour-{favour}", favour_text(favour), notes=notes)


@lru_cache(maxsize=512)
def _bonus_card(card: BonusCard, count: int, pieces: tuple[str, ...], is_over: bool) -> Reason:
    term = Term(f"{card.text}: has {count:,}", card.score(count))
    notes = () if is_over else (_PROVISIONAL,)
    return Reason(f"bonus-{card.id}", "Bonus card", term.points, (term,), notes, pieces)
