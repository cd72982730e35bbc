"""The game in words: names, the sentence on a move, refusals, reasons, and how to play."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from ...core import Line, capitalised, counted, listed, signed
from ...scene.panels import RESULT, Reason, Term, score_id
from ..common import figure
from .expansions import Pig, Power, Scoring
from .pieces import (
    B3,
    COLOURS,
    DECISIONS,
    LETTERS,
    WHITE,
    Award,
    Card,
    Floor,
    House,
    Move,
    Verdict,
    Wolf,
    read_value,
    value_name,
)

if TYPE_CHECKING:
    from .rules import Wolves, WolvesState

# Names. The ids tie together the drawing, the ledger and the controls.

DECK_ID, DISCARD_ID = "deck", "discard-pile"


def card_id(card: Card) -> str:
    return f"{card.colour}-{card.number}"


def house_id(plot: int) -> str:
    return f"house-{LETTERS[plot]}"


def wolf_id(plot: int, index: int) -> str:
    return f"wolf-{LETTERS[plot]}{index + 1}"


def seat_id(seat: int) -> str:
    return f"pavement-{seat}"


def waiting_id(seat: int, index: int) -> str:
    return f"waiting-wolf-{seat}-{index}"


def pig_id(plot: int) -> str:
    return f"pig-{LETTERS[plot]}"


def full_value_name(value: int) -> str:
    """`5`, or `basement B2`."""
    return f"{'basement ' * (value < 0)}{value_name(value)}"


def house_name(house: House, plot: int) -> str:
    return f"{house.colour or 'white'} house {LETTERS[plot]}"


def _owned_house_name(state: WolvesState, plot: int) -> str:
    owner = plot // state.game.max_houses
    return f"Seat {owner}’s {house_name(state.house_at(plot), plot)}"


def next_plot(state: WolvesState, seat: int) -> int:
    """Where the seat's next house would be started."""
    return seat * state.game.max_houses + len(state.houses[seat])


# The sentence on a move, and on what followed it.


def describe(state: WolvesState, move: Move, viewer: int | None) -> str:
    """What `viewer` may read of a legal move. Only a card being passed is a secret."""
    seat, now, after = state.agenda[0].seat, state.after_move(move), state.advance(move)
    sentences = [f"Seat {seat} {_action(state, now, move, viewer in (None, seat))}."]
    if move.kind == "pig":
        sentences += _events(state, now)
    if move.kind in ("start", "top", "under") and not after.is_over:
        sentences += _changes_of_fate(state, now)
    while now.plays_itself():
        before, now = now, now.after_step()
        sentences += _events(before, now)
    if after.is_over:
        sentences.append(f"The pigs inspect the street. {inspection(after.verdicts)}")
    return " ".join(sentences)


def effect_of(part: Pig | Power) -> str:
    """What a pig or a power does, as a part of a sentence."""
    text = part.text.rstrip(".") or f"the effect of {part.name} takes place"
    text = text[0].lower() + text[1:] if re.match("[A-Z]([a-z]| [a-z])", text) else text
    size = isinstance(part, Pig) and part.hand_size
    return f"{text}, and hands now hold {size}" if size else text


def _action(state: WolvesState, after: WolvesState, move: Move, sees: bool) -> str:
    step = state.agenda[0]
    if move.kind == "pass":
        return f"picks {f'the {move.card}' if sees else 'a card'} to pass to the {step.cause}"
    if move.kind == "choose":
        return move.text.replace("choose", "chooses", 1)
    if move.kind == "discard":
        return f"discards the {move.card}"
    if move.kind == "pig":
        return "breaks the tie"
    if move.kind == "no wolf":
        return "moves no wolf in"
    if move.kind == "wolf":
        return f"moves wolf {move.value} into {_owned_house_name(after, move.plot)}"
    card = f"the {move.card}"
    if move.value != move.card.number:
        card += f" as {'a ' * (move.value > 0)}{full_value_name(move.value)}"
    if move.kind == "start":
        return f"starts house {LETTERS[next_plot(state, step.seat)]} with {card}"
    height = counted(state.game.height(after.house_at(move.plot)), "floor")
    where = "on" if move.kind == "top" else "under"
    return f"builds {card} {where} house {LETTERS[move.plot]}, now {height} high"


def _events(before: WolvesState, after: WolvesState) -> Iterator[str]:
    """What everyone saw of one step."""
    game, (kind, seat, cause, _) = before.game, before.agenda[0]
    if after.pigs != before.pigs:
        yield f"Seat {seat} draws {game._pigs[after.pigs[-1]].name}!"
    elif kind == "effect" and after.turns_left != before.turns_left:
        left = counted(game.final_turns, "more turn")
        yield f"It is the last pig: nobody draws again, and everyone has {left}."
    elif kind in ("effect", "power"):
        part = game._effects[cause]
        if not before.answers:
            yield f"{part.name}! " * (kind == "power") + f"Now {effect_of(part)}."
        yield from _changes(before, after)
    elif kind == "arrive":
        yield f"The cards go to the {cause}."
    elif kind == "token":
        token = before.tokens[0]
        if homes := [plot for _, plot, house in after.street() if house != before.house_at(plot)]:
            yield f"Pig {token} moves into {_owned_house_name(after, homes[0])}."
        else:
            fate = "leaves the game" if game.homeless_token_leaves else "waits"
            yield f"Pig {token} finds no house, and {fate}."


def _changes(before: WolvesState, after: WolvesState) -> Iterator[str]:
    """What an effect did to the street and to the points."""
    for _, plot, house in before.street():
        now = after.house_at(plot)
        if lost := house.floors[len(now.floors) :]:
            yield f"House {LETTERS[plot]} loses {listed(f'the {floor.card}' for floor in lost)}."
        for owner, value in house.wolves[len(now.wolves) :]:
            yield f"Seat {owner}’s wolf {value} leaves house {LETTERS[plot]}."
    yield from _changes_of_fate(before, after)
    for seat in range(before.game.players):
        old, new = (sum(n for s, _, n in state.earned if s == seat) for state in (before, after))
        if new != old:
            yield f"Seat {seat} scores {signed(new - old)}."


# Why a move is refused.

_CARD = r"(?P<colour>[a-z]{1,20}) (?P<number>\d{1,3})"
_FLOOR = rf"{_CARD}(?: as (?P<value>B?\d{{1,3}}))?"
_HOUSE = r"house (?P<house>[A-Z])"
#: Each kind of move: its pattern, an example, and the steps at which it can be made.
_FORMS = {
    "start": (_FLOOR, "start red 9 as 5", ("act",)),
    "build": (rf"{_FLOOR} (?P<side>on|under) {_HOUSE}", "build red 7 on house A", ("act",)),
    "discard": (_CARD, "discard red 7", ("act", "shed", "drop")),
    "pass": (_CARD, "pass red 7", ("pass",)),
    "wolf": (rf"(?P<wolf>\d{{1,3}}) to {_HOUSE}", "wolf 5 to house D", ("wolf",)),
    "no": ("wolf", "no wolf", ("wolf",)),
    "pig": (f"to {_HOUSE}", "pig to house A", ("token",)),
}


def why_not(state: WolvesState, text: str) -> str | None:
    """The rule that refuses a move's text."""
    if state.is_over:
        return "the game is over"
    kind, seat, _, _ = state.agenda[0]
    if kind == "choose":
        return f"seat {seat} must now {listed(state.legal_moves(), 'or')}"
    verb, _, rest = " ".join(text.split()).partition(" ")
    pattern, example, steps = _FORMS.get(verb, ("", "", ()))
    if kind not in steps:
        return f"seat {seat} must now {DECISIONS[kind]}"
    found = re.fullmatch(pattern, rest, re.ASCII)
    if not found:
        return f"such a move is written like {example!r}"
    parts = found.groupdict()
    plot = None
    if letter := parts.get("house"):
        plot = LETTERS.find(letter)
        if all(plot != built for _, built, _ in state.street()):
            return f"there is no house {letter}"
        if verb == "pig":
            return against_pig(state, plot)
        if verb == "wolf":
            return against_wolf(state, int(parts["wolf"])) or against_moving_in(state, plot)
    if verb == "no":
        return None
    card = Card(parts["colour"], int(parts["number"]))
    if card not in state.hands[seat]:
        return f"seat {seat} does not hold the {card}"
    if verb in ("pass", "discard"):
        return f"the {card} is already being passed" if card in state.passing else None
    value = read_value(parts["value"] or parts["number"])
    return _against_building(state, card, value, plot, under=parts.get("side") == "under")


def _against_building(
    state: WolvesState, card: Card, value: int, plot: int | None, under: bool
) -> str | None:
    """Why a card may not go on or under a house, or with no `plot`, start one."""
    game, seat = state.game, state.agenda[0].seat
    if value not in (values := game.values(card.number)):
        return f"the {card} can only be played as {' or '.join(map(value_name, values))}"
    house = None
    if plot is None:
        if len(state.houses[seat]) == game.max_houses:
            return f"a player has at most {counted(game.max_houses, 'house')}"
    elif plot // game.max_houses != seat:
        return f"house {LETTERS[plot]} is another player's, and you build only on your own"
    else:
        house = state.house_at(plot)
    if house and house.colour:
        if card.colour not in (house.colour, WHITE):
            return f"a {house.colour} house takes only {house.colour} and white cards"
    elif card.colour not in (WHITE, *state.free_colours(seat)):
        return f"a player has at most {counted(game.houses_per_colour, f'{card.colour} house')}"
    if house is None:
        return None
    if under and value > 0:
        return "only a basement may go beneath a house"
    name, end = value_name(value), house.floors[0 if under else -1].played_as
    if under and value >= end:
        return f"values must rise, and {name} is not lower than the {value_name(end)} at the bottom"
    if not under and value <= end:
        return f"values must rise, and {name} is not higher than the {value_name(end)} on top"
    return None


def against_wolf(state: WolvesState, value: int) -> str | None:
    """Why the seat to decide may not move a wolf of this value."""
    waiting = state.waiting[state.agenda[0].seat]
    if value not in waiting:
        return f"no wolf {value} is waiting"
    return None if state.game.any_wolf or value == waiting[0] else "the lowest wolf moves in first"


def against_moving_in(state: WolvesState, plot: int) -> str | None:
    """Why a wolf of the seat to decide may not move into this house."""
    if plot // state.game.max_houses == state.player:
        return "a wolf moves only into another player's house"
    house = state.house_at(plot)
    if len(house.wolves) >= (room := state.game.wolf_capacity(house)):
        return f"house {LETTERS[plot]} is full: it holds {counted(room, 'wolf', 'wolves')}"
    return None


def against_pig(state: WolvesState, plot: int) -> str | None:
    """Why the pig token may not move into this house."""
    if plot in state.tallest_without_pig():
        return None
    if state.house_at(plot).pig is not None:
        return f"house {LETTERS[plot]} already has a pig"
    return "the pig moves into the tallest house that has no pig"


def what_fits(state: WolvesState, house: House | None) -> str:
    """What the seat to decide may build on its house, or with `None`, start one with."""
    game, colours = state.game, state.free_colours(state.agenda[0].seat)
    if house and house.colour:
        colours = (house.colour,)
    cards = f"a {', '.join(colours)} or {WHITE} card" if colours else f"a {WHITE} card"
    if house is None:
        return f"your next house starts with {cards}"
    bottom, top = house.floors[0].played_as, house.floors[-1].played_as
    beneath = f", or as a basement below {value_name(bottom)}" if bottom > -game.basements else ""
    return f"this house takes {cards} above {value_name(top)}{beneath * bool(game.basements)}"


# Why a house stands or falls.


def _rivals_of(verdict: Verdict, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The houses that this one is measured against: the others of its colour."""
    colour = verdict.colour
    return [v for v in verdicts if colour and v.colour == colour and v is not verdict]


def _rank(verdict: Verdict, rival_heights: Sequence[int]) -> str:
    """Such as "the shortest green house: 3 floors, against 4 and 5"."""
    colour, height = verdict.colour, verdict.height
    if colour is None:
        return "all white"
    if not rival_heights:
        return f"the only {colour} house"
    place = "not the shortest"
    if height <= min(rival_heights):
        place = "tied for the shortest" if height in rival_heights else "the shortest"
    elif verdict.tallest:
        place = "the tallest"
    against = listed(sorted(rival_heights))
    return f"{place} {colour} house: {counted(height, 'floor')}, against {against}"


def _changes_of_fate(before: WolvesState, after: WolvesState) -> list[str]:
    """Sentences on the houses that a new floor has put in danger, or saved."""
    fell = {verdict.plot for verdict in before.verdicts if not verdict.stands}
    verdicts = after.verdicts
    falling = [v for v in verdicts if not v.stands and v.plot not in fell]
    sentences = _falls(falling, verdicts, provisional=True)
    if saved := [v for v in verdicts if v.stands and v.plot in fell]:
        sentences.insert(0, f"That saves house{_letters(saved)}.")
    return sentences


def inspection(verdicts: Sequence[Verdict]) -> str:
    """Which houses fall at the end, and why."""
    fallen = [verdict for verdict in verdicts if not verdict.stands]
    return " ".join(_falls(fallen, verdicts, provisional=False)) or "No house falls."


def _falls(fallen: list[Verdict], verdicts: Sequence[Verdict], provisional: bool) -> list[str]:
    """A sentence for each cause."""
    by_cause: dict[str, list[Verdict]] = {}
    for verdict in fallen:
        cause = f"the {'shortest' if _rivals_of(verdict, verdicts) else 'only one'} of its colour"
        by_cause.setdefault(cause if verdict.colour else "all white", []).append(verdict)
    sentences = []
    for cause, group in by_cause.items():
        is_one = len(group) == 1
        fall = "would now fall" if provisional else "falls" if is_one else "fall"
        sentences.append(f"House{_letters(group)} {fall}: {'it' if is_one else 'each'} is {cause}.")
    return sentences


def _letters(verdicts: Sequence[Verdict]) -> str:
    """What follows the word "house": ` A`, or `s A and D`."""
    return f"{'s' * (len(verdicts) > 1)} {listed(LETTERS[v.plot] for v in verdicts)}"


# The ledger, and the cards that explain each house, its residents and the scores.


_VERBS = {"standing house": "stands", "fallen house": "falls", "tallest": "is the tallest"}


def line_for(verdict: Verdict | None, award: Award) -> Line:
    """The award as a line of the ledger. `verdict` is that of the house that earns it."""
    if verdict is None:
        return Line(award.source, award.source, award.points, (seat_id(award.seat),))
    house = verdict.house
    name = f"{house.colour or 'all-white'} house {LETTERS[verdict.plot]}"
    pieces: tuple[str, ...] = (house_id(verdict.plot),)
    falling = "" if verdict.stands else ", which falls"
    if award.wolf is not None:
        what = "Wolf" if award.source == "wolf" else f"{award.source}: wolf"
        label = f"{what} {house.wolves[award.wolf].value} in {name}{falling}"
        pieces += (wolf_id(verdict.plot, award.wolf),)
    elif award.source == "pig":
        label = f"Pig {house.pig} in {name}{falling}"
        pieces += (pig_id(verdict.plot),)
    elif award.source == "top card":
        label = f"The {house.floors[-1].number} on top of {name}"
    elif award.source in _VERBS:
        label = f"{capitalised(name)} {_VERBS[award.source]}"
    else:
        label = f"{award.source}: {name}"
    return Line(award.source, label, award.points, pieces)


def awards_at(awards: Sequence[Award], plot: int | None) -> tuple[Award, ...]:
    return tuple([award for award in awards if award.plot == plot])


def ledger(state: WolvesState, seat: int) -> tuple[Line, ...]:
    """A seat's lines: its own houses, then its wolves, and then those of no house."""
    verdicts: dict[int | None, Verdict] = {verdict.plot: verdict for verdict in state.verdicts}
    awards = [award for award in state._awards if award.seat == seat]
    awards.sort(key=lambda a: (a.plot is None, a.wolf is not None, a.plot or 0, a.wolf or 0))
    return tuple([line_for(verdicts.get(award.plot), award) for award in awards])


_PROVISIONAL = "These points are provisional: only the inspection at the end counts."
_RESIDENTS = {
    "wolf": "A wolf scores for the player who sent it.",
    "pig": "A pig scores for the owner of its house.",
}


def street_reasons(
    game: Wolves, verdicts: Sequence[Verdict], awards: Sequence[Award], is_over: bool
) -> list[Reason]:
    seats = () if is_over else range(game.players)
    reasons = [Reason(score_id(seat), "", notes=(_PROVISIONAL,)) for seat in seats]
    for verdict in verdicts:
        rivals = tuple([(v.plot, v.height) for v in _rivals_of(verdict, verdicts)])
        reasons += _house_and_residents(
            game, verdict, awards_at(awards, verdict.plot), rivals, is_over
        )
    for seat in range(game.players):
        if own := [award for award in awards_at(awards, None) if award.seat == seat]:
            terms = tuple([Term(a.source, a.points, line_for(None, a).id, seat) for a in own])
            title, total = f"Seat {seat}’s other points", sum(award.points for award in own)
            reasons.append(Reason(seat_id(seat), title, total, terms, tuple(_texts(game, own))))
    return reasons


def _texts(game: Wolves, awards: Sequence[Award]) -> list[str]:
    """What the author says of each part of the expansion that gave one of these."""
    sources = [award.source for award in awards]
    return [f"{p.name}: {p.text}" for p in game.expansion if p.text and p.name in sources]


def result_reasons(state: WolvesState) -> tuple[Reason, ...]:
    """What broke a tie, for the result and for the scores that tied."""
    totals, from_wolves = state.scores(), state.points_from("wolf")
    tied = [seat for seat, total in enumerate(totals) if total == max(totals)]
    if len(tied) == 1:
        return ()
    best, *others = map(figure, sorted((from_wolves[seat] for seat in tied), reverse=True))
    why = f"{listed(f'Seat {seat}' for seat in tied)} tie on {counted(max(totals), 'point')}"
    if best == others[-1]:
        why += f", and also on points from wolves: {best} each."
    else:
        why += f", so points from wolves decide: {best} against {listed(others)}."
    return tuple(Reason(piece, "", notes=(why,)) for piece in (RESULT, *map(score_id, tied)))


@lru_cache(maxsize=1024)
def _house_and_residents(
    game: Wolves,
    verdict: Verdict,
    awards: tuple[Award, ...],
    rivals: tuple[tuple[int, int], ...],
    is_over: bool,
) -> tuple[Reason, ...]:
    """`rivals` has the plot and the height of each other house of its colour."""
    house, name = verdict.house, house_name(verdict.house, verdict.plot)
    heights, concerns = [height for _, height in rivals], tuple([house_id(p) for p, _ in rivals])
    fate = "stand" if verdict.stands else "fall"
    fate = f"{fate}s" if is_over else f"would {fate} now"
    because = f"{fate}, because it is {_rank(verdict, heights)}."
    terms, residents = [], []
    shares: dict[int, int] = {}
    for award in awards:
        line, label = line_for(verdict, award), _label(house, award)
        terms.append(Term(label, award.points, line.id, award.seat))
        shares[award.seat] = shares.get(award.seat, 0) + award.points
        if rule := _RESIDENTS.get(award.source):
            own = [award] if award.wolf is None else [a for a in awards if a.wolf == award.wolf]
            parts = [terms[-1]._replace(label=f"in {name}")]
            parts += [Term(a.source, a.points, line_for(verdict, a).id, a.seat) for a in own[1:]]
            why, total = (rule, f"The house {because}"), sum(a.points for a in own)
            residents.append(
                Reason(line.pieces[-1], capitalised(label), total, (*parts,), why, concerns)
            )
    notes = [f"It {because}"]
    if verdict.stands and not verdict.tallest and verdict.height == max(heights, default=None):
        notes.append("It ties for the tallest, so it gets no bonus.")
    if (height := top_height(game, house, at_end=True)) > 1:
        notes.append(f"The {house.floors[-1].number} on top counts as {counted(height, 'floor')}.")
    notes += _texts(game, awards)
    if len(shares) > 1:
        notes.append(listed(f"Seat {seat} gets {signed(n)}" for seat, n in shares.items()) + ".")
    title, total = f"Seat {verdict.owner}’s {name}", sum(shares.values())
    return Reason(house_id(verdict.plot), title, total, (*terms,), (*notes,), concerns), *residents


def _label(house: House, award: Award) -> str:
    if award.wolf is not None:
        wolf = f"Seat {award.seat}’s wolf {house.wolves[award.wolf].value}"
        return wolf if award.source == "wolf" else f"{award.source}: {wolf}"
    return {
        "standing house": "it stands",
        "fallen house": "it falls",
        "top card": f"the {house.floors[-1].number} on top",
        "tallest": f"the tallest {house.colour} house",
        "pig": f"pig {house.pig}",
    }.get(award.source, award.source)


def top_height(game: Wolves, house: House, at_end: bool) -> int:
    """How many floors the house's top card counts as."""
    return game.height(House(house.colour, house.floors[-1:]), at_end)


# The powers of cards, and how to play, with the numbers and rulings of one game.


class Legend(NamedTuple):
    """One power: as the card prints it, and as the rest of a sentence that starts "It"."""

    label: str
    meaning: str


@lru_cache(maxsize=256)
def legends(game: Wolves, number: int) -> tuple[Legend, ...]:
    """The game's own methods are asked, since a subclass may have changed them."""
    found, powers = [], game._powers.get(number, ())
    for value in game.values(number)[1:]:
        other = full_value_name(value) + (", under a house" if value < 0 else "")
        found.append(Legend(f"or {value_name(value)}", f"can also be played as {other}"))
    houses = list(_houses_topped_by(number))
    heights = {game.height(house, at_end=True) - len(house.floors) + 1 for house in houses}
    if len(heights) > 1:
        found.append(Legend("? high", "has a height that depends on its house"))
    elif (height := heights.pop()) > 1:
        is_always = game.height(houses[0]) == height
        when = "while it is on top" if is_always else "if it is on top at the end"
        found.append(Legend(f"{height} high", f"counts as {counted(height, 'floor')} {when}"))
    on_top = "if it ends on top of a standing house"
    if any(callable(p.points) for p in powers) or len(set(map(game.top_points, houses))) > 1:
        found.append(Legend("+?", f"scores {on_top}, and the points depend on that house"))
    elif points := game.top_points(houses[0]):
        found.append(Legend(signed(points), f"scores {signed(points)} {on_top}"))
    for power in powers:
        if power.room > game.wolves_per_house:
            room = counted(power.room, "wolf", "wolves")
            played = f", if played as {value_name(power.played_as)}" if power.played_as else ""
            found.append(Legend(f"room {power.room}", f"gives its house room for {room}{played}"))
        if power.effect:
            found.append(Legend(power.name, f"has an effect when it is built: {effect_of(power)}"))
    return tuple(found)


def _houses_topped_by(number: int) -> Iterator[House]:
    """Some of every colour and height, empty and lived in. The first has only this card."""
    for colour, lowest in product(COLOURS, range(number, 0, -1)):
        floors = tuple(Floor(colour, value, value) for value in range(lowest, number + 1))
        house = House(None if colour == WHITE else colour, floors)
        yield from (house, house._replace(wolves=(Wolf(1, 3),), pig=3))


def part_in_words(game: Wolves, part: Pig | Power | Scoring) -> str:
    """What a part of the expansion does. A number is given only if it always holds."""
    if isinstance(part, Pig):
        return (
            f"A pig, with a token worth {part.token}. Unless it is drawn last, {effect_of(part)}."
        )
    if isinstance(part, Power):
        rule = _card_in_words(game, part.number) or f"It changes nothing of the {part.number}."
        return rule if part.effect else f"{rule} {part.text}".strip()
    points = "Points" if callable(part.points) else signed(part.points)
    which = f"each {part.per}" + " that meets its condition" * bool(part.when)
    return f"{points} for {which}. {part.text}".strip()


def _card_in_words(game: Wolves, number: int) -> str:
    meanings = ", and ".join(legend.meaning for legend in legends(game, number))
    return meanings and f"The {number} {meanings}."


def card_notes(card: Card, its_legends: tuple[Legend, ...]) -> tuple[str, ...]:
    """Where a card fits, and what it can do."""
    houses = "a house of any colour" if card.colour == WHITE else f"a {card.colour} or white house"
    fits = f"It starts a house, or goes on a lower number in {houses}."
    return (fits, *(f"It {legend.meaning}." for legend in its_legends))


def rules_in_short(game: Wolves) -> dict[str, list[str]]:
    wolf = "one of your wolves" if game.any_wolf else "your lowest wolf"
    effects = ", or ".join(map(effect_of, game._pigs.values()))
    added = [f"{part.name}: {part_in_words(game, part)}" for part in game.expansion]
    return {
        "The goal": [
            "Build tall houses, and send your wolves to live in other players’ houses. "
            "At the end, the shortest house of each colour falls. The highest score wins."
        ],
        **({"The expansion": added} if added else {}),
        "A turn": [
            f"Build with one card, or discard one. Then you draw until you hold {game.hand_size}.",
            "Build: start a house, or put the card on one of your houses. Numbers must go up. "
            "A house has one colour, and white cards fit any house. "
            f"You may have {counted(game.max_houses, 'house')}: "
            f"no more than {game.houses_per_colour} of each colour.",
            f"Discard: you may then send {wolf} into another player’s house. It stays there. "
            f"A house has room for {counted(game.wolves_per_house, 'wolf', 'wolves')}.",
        ],
        "Scoring": [
            f"A house that stands: {signed(game.standing_points)}. "
            f"If it alone is the tallest of its colour: {signed(game.tallest_points)} more.",
            "In a house that stands, a pig scores its number for the owner, "
            "and a wolf scores its number for the player who sent it.",
            f"A house that falls: {signed(game.fallen_points)}. "
            f"A pig in it: {signed(game.fallen_pig_points)}. "
            f"A wolf in it: {signed(game.fallen_wolf_points)}.",
            "Until the end, all scores are provisional.",
        ],
        "Pigs": [
            f"The deck hides {counted(len(game._pigs), 'pig')}. When one is drawn, the next pig "
            f"token ({', then '.join(map(str, game._tokens))}) moves into the tallest house "
            "that has no pig.",
            *[f"Each pig but the last also has an effect: {effects}."] * (len(game._pigs) > 1),
        ],
        "The end": [
            "After the last pig nobody draws, and everyone has "
            f"{counted(game.final_turns, 'more turn')}. Then the pigs inspect the street.",
            "The shortest house of each colour falls, and so does every all-white house. "
            f"Houses that tie for shortest all {'fall' if game.tied_shortest_fall else 'stand'}. "
            f"The only house of its colour {'stands' if game.only_house_stands else 'falls'}.",
            "If scores tie, the player with more points from wolves wins.",
        ],
        "Special cards": _special_cards(game),
    }


def _special_cards(game: Wolves) -> list[str]:
    rows = []
    if game.basements:
        numbers = range(1, game.basements + 1)
        rows.append(
            f"A {listed(numbers, 'or')} can also go under a house, as a basement: "
            f"{listed(f'B{number}' for number in numbers)}, from the ground down. "
            f"A basement adds {counted(game.basement_height, 'floor')}."
        )
    basement, needed = ("basement", 1) if game.any_basement_makes_room else ("B3", -B3)
    if game.basements >= needed and game.wolves_with_b3 > game.wolves_per_house:
        room = counted(game.wolves_with_b3, "wolf", "wolves")
        rows.append(f"A house with a {basement} has room for {room}.")
    numbers = range(game.basements + 1, game.highest_card + 1)
    rows += filter(None, (_card_in_words(game, number) for number in numbers))
    return rows
