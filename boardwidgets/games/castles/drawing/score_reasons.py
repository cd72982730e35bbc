"""The cards for all that is counted at the end, and for the result."""

from functools import lru_cache

from boardwidgets.core import counted
from boardwidgets.scene.guides import RESULT, Reason, Term, score_id

from ..building.layout import Layout, layout_of
from ..engine.counting import counted_pieces, tally
from ..engine.scoring import MONEY, final_lines
from ..model.components import Components
from ..model.goals import BonusCard, Favour, favour_text
from ..model.position import Position, shows_money
from ..model.rules import Rules, components
from ..text import endgame
from ..text.words import listed
from . import ids

_PROVISIONAL = "It is counted at the end. These are the points if the game ended now."


def score_reasons(state: Position, viewer: int | None) -> tuple[Reason, ...]:
    """Cards for the scores, the favours, the bonus cards that the viewer may see, and the end."""
    if state.is_over:
        return _worked_out(state, viewer)
    # Most moves change nothing that a goal counts.
    first, *others = map(layout_of, state.castles)
    counts_money = any("money" in goals for goals in (state.favours, *state.bonus))
    money = state.money if counts_money else ()
    key = ("goals", components(state.game), viewer, state.favours, state.bonus, money, *others)
    reasons: tuple[Reason, ...] | None = first.cache.get(key)
    if reasons is None:
        reasons = first.cache[key] = _worked_out(state, viewer)
    return reasons


def _worked_out(state: Position, viewer: int | None) -> tuple[Reason, ...]:
    game, seats, is_over = components(state.game), range(state.game.players), state.is_over
    castles = [layout_of(castle) for castle in state.castles]
    reasons = list(_ending(state) if is_over else _still_to_count(game, bool(state.favours)))
    for favour in state.favour_standings:
        if favour.id == "money" and not all(shows_money(state, seat, viewer) for seat in seats):
            reasons.append(_secret_favour(favour.id, game))
        else:
            pieces = tuple([_counted(favour.id, castle, game) for castle in castles])
            reasons.append(_favour(favour, pieces, game, is_over))
    for seat in seats if viewer is None or is_over else (viewer,):
        has = tally(state, seat)
        for card in state.bonus_cards(seat):
            pieces_of_card = _counted(card.id, castles[seat], game)
            reasons.append(_bonus_card(card, has[card.id], pieces_of_card, is_over))
    return tuple(reasons)


def stack_reason(stack: int | str, left: int, rules: Rules) -> Reason:
    """The card for a stack with so many tiles left."""
    return _stack(stack, left, components(rules))


@lru_cache(maxsize=512)
def _stack(stack: int | str, left: int, game: Components) -> Reason:
    title = f"Rooms of size {stack}" if isinstance(stack, int) else f"The {stack} stack"
    notes = [f"{counted(left, 'tile')} left." if left else "This stack is empty."]
    if game.rules.empty_stack_points:
        notes.append(f"At the end, a castle scores {endgame.stack_rule(game.rules)}.")
    return Reason(ids.stack(stack), title, notes=tuple(notes))


@lru_cache(maxsize=2048)
def _counted(goal: str, castle: Layout, game: Components) -> tuple[str, ...]:
    return counted_pieces(goal, castle, game.rules)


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


def _ending(state: Position) -> list[Reason]:
    tie = tuple(endgame.tie_words(state))
    reasons = [Reason(RESULT, "", notes=tie)] if tie else []
    rule = f"Money scores {endgame.money_rule(state.game)}."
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
    rule = endgame.favour_rule(game.rules)
    notes = (rule,) if is_over else (_PROVISIONAL, rule)
    return Reason(f"favour-{favour.id}", favour.text, None, terms, notes, sum(pieces, ()))


@lru_cache(maxsize=16)
def _secret_favour(favour: str, game: Components) -> Reason:
    notes = ("Money is a secret until the end.", endgame.favour_rule(game.rules))
    return Reason(f"favour-{favour}", favour_text(favour), notes=notes)


@lru_cache(maxsize=512)
def _bonus_card(card: BonusCard, count: int, pieces: tuple[str, ...], is_over: bool) -> Reason:
    term = Term(f"{card.text}: has {count:,}", card.score(count))
    notes = () if is_over else (_PROVISIONAL,)
    return Reason(f"bonus-{card.id}", "Bonus card", term.points, (term,), notes, pieces)
