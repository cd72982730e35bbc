"""The cards that say why: for each house, those who live in it, and the scores."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from boardwidgets.core import counted, signed
from boardwidgets.scene.guides import RESULT, Reason, Term, score_id

from ..engine.houses import one_floor_house
from ..engine.scoring import Award, Verdict, awards, line_for
from ..model.pieces import House, house_id, pig_id, wolf_id
from ..model.position import Position
from ..model.rules import Rules
from .sentences import house_name
from .verdicts import listed, rank, rivals_of, tie_break

PROVISIONAL = "These points are provisional: only the inspection at the end counts."


class Rival(NamedTuple):
    """Another house of the same colour."""

    piece: str
    height: int


def street_reasons(game: Rules, verdicts: Sequence[Verdict], is_over: bool) -> list[Reason]:
    reasons = [] if is_over else list(_provisional_scores(game.players))
    for verdict in verdicts:
        rivals = tuple([Rival(house_id(v.plot), v.height) for v in rivals_of(verdict, verdicts)])
        reasons += _house_and_residents(game, verdict, rivals, is_over)
    return reasons


def result_reasons(state: Position) -> tuple[Reason, ...]:
    """What broke a tie, for the result and for the scores that tied."""
    if not (why := tie_break(state)):
        return ()
    totals = state.scores()
    tied = [score_id(seat) for seat, total in enumerate(totals) if total == max(totals)]
    return tuple(Reason(piece, "", notes=(why,)) for piece in (RESULT, *tied))


@cache
def _provisional_scores(players: int) -> tuple[Reason, ...]:
    return tuple(Reason(score_id(seat), "", notes=(PROVISIONAL,)) for seat in range(players))


@lru_cache(maxsize=1024)
def _house_and_residents(
    game: Rules, verdict: Verdict, rivals: tuple[Rival, ...], is_over: bool
) -> tuple[Reason, ...]:
    heights = [rival.height for rival in rivals]
    fate = "stand" if verdict.stands else "fall"
    fate = f"{fate}s" if is_over else f"would {fate} now"
    because = f"{fate}, because it is {rank(verdict, heights)}."
    concerns = tuple([rival.piece for rival in rivals])
    terms, notes, residents = _sum(game, verdict)
    if verdict.stands and not verdict.tallest and verdict.height == max(heights, default=None):
        notes = ("It ties for the tallest, so it gets no bonus.", *notes)
    title = f"Seat {verdict.owner}’s {house_name(verdict.house, verdict.plot)}"
    total = sum(term.points for term in terms)
    home = house_id(verdict.plot)
    return (
        Reason(home, title, total, terms, (f"It {because}", *notes), concerns),
        *(
            resident._replace(notes=(*resident.notes, f"The house {because}"), concerns=concerns)
            for resident in residents
        ),
    )


class _Sum(NamedTuple):
    """The part of a house's cards that does not depend on its rivals."""

    terms: tuple[Term, ...]
    notes: tuple[str, ...]
    residents: tuple[Reason, ...]


@lru_cache(maxsize=512)
def _sum(game: Rules, verdict: Verdict) -> _Sum:
    terms, residents = [], []
    shares: dict[int, int] = {}
    for award in awards(game, verdict):
        line = line_for(verdict, award).id
        terms.append(Term(_label(verdict.house, award), award.points, line, award.seat))
        shares[award.seat] = shares.get(award.seat, 0) + award.points
        if award.source in ("wolf", "pig"):
            residents.append(_resident(verdict, award, terms[-1]))
    notes = list(_height_notes(game, verdict.house))
    if len(shares) > 1:
        notes.append(listed(f"Seat {seat} gets {signed(n)}" for seat, n in shares.items()) + ".")
    return _Sum(tuple(terms), tuple(notes), tuple(residents))


def _label(house: House, award: Award) -> str:
    if award.source == "wolf":
        return f"Seat {award.seat}’s wolf {house.wolves[award.wolf].value}"
    return {
        "standing house": "it stands",
        "fallen house": "it falls",
        "top card": f"the {house.floors[-1].number} on top",
        "tallest": f"the tallest {house.colour} house",
        "pig": f"pig {house.pig}",
    }[award.source]


def _height_notes(game: Rules, house: House) -> Iterator[str]:
    top = house.floors[-1]
    if (height := game.height(one_floor_house(top.card, top.played_as), at_end=True)) > 1:
        yield f"The {top.number} on top counts as {counted(height, 'floor')}."


def _resident(verdict: Verdict, award: Award, term: Term) -> Reason:
    if award.source == "wolf":
        piece, rule = wolf_id(verdict.plot, award.wolf), "A wolf scores for the player who sent it."
    else:
        piece, rule = pig_id(verdict.plot), "A pig scores for the owner of its house."
    title = term.label[0].upper() + term.label[1:]
    where = term._replace(label=f"in {house_name(verdict.house, verdict.plot)}")
    return Reason(piece, title, award.points, (where,), (rule,))
