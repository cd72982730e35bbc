"""The laws of secrets: a seat is shown just what `redeal` leaves as it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any, NamedTuple

from ..core import Chance, Game, State, brief, choice, features_of, shuffled, stream
from ..core.data import fields_of
from ..core.state import Stepwise, declared, fields_seen
from ..scene import Scene
from .checkup import Breach, Checkup, Step, differences, differing, move_texts

# Whatever `redeal` changes for a seat is a secret from it, and must not show.

_REDEALS = 3
_MAX_SEATS = 4
# How many other moves are tried in all, in search of a secret that is declared open.
_MAX_OTHER_MOVES = 3000

# A sentence is held to tell a secret only if chance would explain it less often than this.
_SIGNIFICANCE = 1e-9
_TRIALS = 400
_MAX_TESTS, _MAX_TESTS_PER_VERB = 6, 2

_FIXES = {
    "scene": "in draw(viewer), show a secret only if viewer is None or its owner, and keep it out "
    "of piece, move and title too",
    "scores": "count secret points only once the game is over",
    "ledger": "add lines for secret points only once the game is over",
    "turn": "leave player and turn as they are in redeal",
    "legal moves": "make the moves depend only on what the seat can see",
    "controls": "make the controls depend only on what the seat can see",
}


class _Transition(NamedTuple):
    """What a move led to, and the sentence on it that a seat read."""

    #: The move's place in the list of legal moves.
    move: int
    after: State
    sentence: str


def _observation(state: State, seat: int) -> dict[str, object]:
    """All that a board shows a seat of one position."""
    panels = Scene.of(state.draw(seat)).panels
    seen: dict[str, object] = {
        "turn": (state.player, state.turn),
        "scene": [(p.name, p.place, p.seat, p.title, p.note, p.box, p.group.svg()) for p in panels],
        "scores": list(state.scores()),
        "ledger": [list(state.ledger(other)) for other in range(state.game.players)],
    }
    if state.player == seat:
        controls = state.controls()
        seen["legal moves"] = move_texts(state)
        seen["controls"] = (controls.prompt, [target.label for target in controls.targets])
    return seen


def _declares_fields(state: State) -> bool:
    return state.seen_by_all is not None or state.seen_by_owner is not None


def _determinize(state: State, seat: int) -> State:
    """A fixed redeal: equal for all positions that `redeal` says a seat cannot tell apart."""
    return state.redeal(seat, stream(0, "known"))


def _transition(state: State, index: int, seat: int) -> _Transition:
    """Play the move at this place in the list, which in a redealt state may be another move."""
    moves = state.legal_moves()
    move = moves[index % len(moves)]
    return _Transition(index, state.advance(move), state.describe(move, seat))


def _viewers(step: Step) -> list[int]:
    """The seats to check at a step: the one to decide, and its neighbours."""
    players, seat = step.state.game.players, step.state.player or 0
    return list(dict.fromkeys((seat + ahead) % players for ahead in range(-1, _MAX_SEATS - 1)))


def _possible_transitions(step: Step, seat: int, rng: Random) -> Iterator[_Transition]:
    """How the step went, and then how it might have gone, for all that `seat` knew before it."""
    texts = move_texts(step.state)
    played = texts.index(str(step.move))
    yield _transition(step.state, played, seat)
    for _ in range(_REDEALS):
        redealt = step.state.redeal(seat, rng)
        now = move_texts(redealt)
        yield _transition(
            redealt, now.index(texts[played]) if texts[played] in now else played, seat
        )
    if seat != step.state.player and len(texts) > 1:
        others = [index for index in range(len(texts)) if index != played]
        for index in (choice(others, rng), (played + 1) % len(texts)):
            yield _transition(step.state, index, seat)


def secrets(checkup: Checkup, seat: int = 0) -> tuple[str, ...]:
    """The parts of the state that `redeal` changes for a seat."""
    rng = checkup.rng("secrets")
    parts = {
        part
        for step in checkup.some_steps()
        for part in differing(step.data, step.state.redeal(seat, rng).to_data())
    }
    return tuple(sorted(p for p in parts if "[" not in p or p.partition("[")[0] not in parts))


def secrets_in_words(checkup: Checkup) -> tuple[str, ...]:
    """For the author. The stored data of a tabletop game has none of their names."""
    states = [step.state for step in checkup.some_steps() if isinstance(step.state, Stepwise)]
    if not states:
        return secrets(checkup)
    return tuple(sorted({name for state in states for name in state.hidden_from(0)}))


def dice_are_renewed(checkup: Checkup) -> None:
    """A bot cannot foresee the chance that a move will draw on."""
    rng = checkup.rng("dice")
    for step in checkup.steps():
        if step.after.luck != step.state.luck:
            for seat in _viewers(step):
                if step.state.redeal(seat, rng).luck == step.state.luck:
                    raise Breach(
                        f"Bots can foresee the dice: redeal leaves the chance still to come as it "
                        f"was ({step.where}).",
                        "build the result of redeal on super().redeal(seat, rng).",
                    )


def _redeal_forgets(checkup: Checkup) -> None:
    """A redeal depends on its generator, and not on where the hidden cards lay."""
    rng = checkup.rng("forgetting")
    for step in checkup.some_steps():
        for seat in _viewers(step):
            once = _determinize(step.state, seat)
            if _determinize(step.state, seat) != once:
                raise Breach(
                    f"redeal gives different results from equal generators ({step.where}).",
                    "take all its randomness from bw.Chance(rng).",
                )
            twice = _determinize(step.state.redeal(seat, rng), seat)
            if twice != once:
                raise Breach(
                    f"redeal does not forget: what it gives seat {seat} for "
                    f"{differences(once.to_data(), twice.to_data())} depends on where the hidden "
                    f"cards really lay ({step.where}).",
                    "deal with bw.Chance(rng).mix(pile, pile, ...), or sort the hidden cards "
                    "before you shuffle them.",
                )


def declarations_are_true(checkup: Checkup) -> None:
    """No field or move that is declared open is one that `redeal` hides."""
    rng, left = checkup.rng("declarations"), _MAX_OTHER_MOVES
    for step in checkup.some_steps():
        state = step.state
        for seat in _viewers(step) if _declares_fields(state) else ():
            redealt = fields_seen(state.redeal(seat, rng), seat)
            for name, seen in fields_seen(state, seat).items():
                if seen != redealt[name]:
                    raise Breach(
                        f"{name} is declared to be seen by seat {seat}, but redeal deals it again "
                        f"for that seat ({step.where}).",
                        "take it out of seen_by_all or seen_by_owner. If the seat may see it, have "
                        "redeal leave it.",
                    )
        rival, texts = state.next_player, move_texts(state)
        if not state.moves_seen_by_all or rival == state.player:
            continue
        real = _transition(state, texts.index(str(step.move)), rival)
        for index in shuffled(range(len(texts)), rng)[: max(left, 0)]:
            other, left = _transition(state, index, rival), left - 1
            if other.sentence != real.sentence and _alike(real.after, other.after, rival):
                _test_sentence(step, rival, (real.move, other.move), rng)
                left -= _TRIALS
                break


def note_undeclared(checkup: Checkup) -> None:
    """Say what a board hides only because the game has not declared it open."""
    state = checkup.playouts[0][0].state
    features, name = features_of(state), type(state).__name__
    if not features.secrets:
        return
    if not features.redeal:
        checkup.notes.append(
            f"{name} may show the seats different things, so a board takes it to have secrets. "
            "Write redeal, or bots will know them. If nothing is hidden, set seen_by_all = True."
        )
    if not features.drawing and not _declares_fields(state):
        checkup.notes.append(
            f'A board shows a seat no field of {name}. Set seen_by_all = "pot points" for the open '
            'ones, and seen_by_owner = "hands" for those with an item for each seat.'
        )
    has_describe = type(state).describe is not State.describe
    if not has_describe and state.moves_seen_by_all is None and checkup.game.players > 1:
        checkup.notes.append(
            f"The log tells a seat none of its rivals' moves. In {name}, set moves_seen_by_all to "
            "True or to the first words of the open moves, or write describe."
        )


def views_keep_secrets(checkup: Checkup) -> None:
    """A seat is shown the same, wherever the cards that it cannot see lie."""
    rng = checkup.rng("views")
    for step in checkup.some_steps():
        for seat in _viewers(step):
            seen, redealt = _observation(step.state, seat), step.state.redeal(seat, rng)
            for part, shown in _observation(redealt, seat).items():
                if shown != seen.get(part):
                    raise Breach(
                        f"Something hidden leaks to seat {seat} through the {part}, which changed "
                        f"when redeal changed {differences(step.data, redealt.to_data())} "
                        f"({step.where}).",
                        f"{_FIXES[part]}. If the seat may see it, have redeal leave it.",
                    )


def sentences_keep_secrets(checkup: Checkup) -> None:
    """The sentence on a move tells a seat nothing that is still a secret after it."""
    rng, tests = checkup.rng("sentences"), Counter[str]()
    for step in checkup.some_steps():
        verb = str(step.move).partition(" ")[0]
        if not isinstance(sentence := step.state.describe(step.move, None), str):
            raise Breach(
                f"describe returns {brief(sentence)} ({step.where}).", "return a sentence."
            )
        for seat in _viewers(step):
            real, *others = _possible_transitions(step, seat, rng)
            for other in others:
                if tests[verb] >= _MAX_TESTS_PER_VERB or tests.total() >= _MAX_TESTS:
                    break
                if other.sentence != real.sentence and _alike(real.after, other.after, seat):
                    # It may only tell of something that is gone, such as a roll that missed.
                    tests[verb] += 1
                    _test_sentence(step, seat, (real.move, other.move), rng)


def _alike(one: State, other: State, seat: int) -> bool:
    """Whether two positions differ, and only in secrets."""
    if one.is_over or other.is_over or one.replace(luck=other.luck) == other:
        return False
    return _determinize(one, seat) == _determinize(other, seat)


def _table_of(state: State) -> dict[str, Any]:
    """The data of a position. A seat may be told what a rival saw, which is no secret piece."""
    data = state.to_data()
    return data | {"memories": None} if isinstance(state, Stepwise) else data


def _test_sentence(step: Step, seat: int, indices: tuple[int, int], rng: Random) -> None:
    """Replay the step on many redeals, and raise if its sentence foretells a secret."""
    target = _determinize(step.after, seat)
    by_sentence: dict[str, list[set[Any]]] = defaultdict(list)
    for trial in range(_TRIALS):
        _, after, sentence = _transition(step.state.redeal(seat, rng), indices[trial % 2], seat)
        if not after.is_over and _determinize(after, seat) == target:
            by_sentence[sentence].append(set(_facts(_table_of(after))))
    trials = [trial for group in by_sentence.values() for trial in group]
    counts = Counter(fact for trial in trials for fact in trial)
    for sentence, group in by_sentence.items():
        for fact in sorted(set.intersection(*group)):
            if (counts[fact] / len(trials)) ** len(group) < _SIGNIFICANCE:
                name = fact[0].partition("[")[0].partition(".")[0]
                raise Breach(
                    f"Something hidden leaks to seat {seat} through the log: the sentence "
                    f"{brief(sentence)} gives away what is in {name} ({step.where}).",
                    "keep the move out of moves_seen_by_all, and in describe name a secret only if "
                    "viewer is None or may know it. If the seat may know it, have redeal leave it.",
                )


def _facts(data: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """What is where in the data: each value at its place, and each item as being in its pile."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _facts(value, f"{path}.{key}" if path else key)
    elif isinstance(data, list):
        for index, item in enumerate(data):
            yield path, f"holds {item!r}"
            yield from _facts(item, f"{path}[{index}]")
    else:
        yield path, repr(data)


# Whatever a seat is not shown, `redeal` must deal again.
# A redeal that changes too little looks lawful by itself. So we look for two positions of one
# information set: both can really happen, and a seat is shown just the same in each. If `redeal`
# tells them apart, it hands a bot something that a person in that seat cannot know. A count that
# nobody draws, or a hand that follows from one's own, is the same in both, and raises no alarm.

_MAX_DEALS = 240
_SEEDS = 8
_DRAWINGS_PER_KIND = 4
_SECRET_NAME = re.compile(r"(^|_)(hands?|decks?|secrets?|hidden)($|_)")
_PICK_NAME = re.compile(
    r"(^|_)(picks?|picked|bids?|choices?|chosen|votes?|orders|sealed|secrets?|hidden)($|_)"
)
_PICK_FIX = (
    "replace each rival's secret pick with one that the rival might have made, from "
    "bw.Chance(rng).choice(...)."
)


class _OneNumberChanged(Random):
    """A generator that differs from its seed's in one number, so a shuffle moves a few cards."""

    def __init__(self, seed: int, changed: int | None = None) -> None:
        super().__init__(seed)
        self.drawn, self.changed = 0, changed

    def random(self) -> float:
        value = super().random()
        self.drawn += 1
        return (value + 0.5) % 1 if self.drawn - 1 == self.changed else value


def redeal_covers_the_unseen(checkup: Checkup) -> None:
    """Positions of one information set, at the deal or after a move, are redealt alike."""
    # Only a redeal that forgets can be compared so.
    _redeal_forgets(checkup)
    first = checkup.playouts[0][0].state
    # Such a redeal follows from all that a seat has seen, which is more than one drawing shows.
    if isinstance(first, Stepwise):
        return
    features = features_of(first)
    # Until the game says what is open, the default drawing shows all or nothing.
    draws = features.drawing or _declares_fields(first)
    _check_dealt_names(checkup, draws)
    _note_pick_names(checkup)
    if draws:
        _check_pairs(_other_deals(checkup))
        _check_pairs(_other_outcomes(checkup, checkup.some_steps()))
    elif features.secrets and not features.redeal:
        _check_pairs(_other_outcomes(checkup, checkup.steps(), only_other_moves=True))


#: A position, others that might have been in its place, the seat that looks, and where it is.
_Pairs = Iterator[tuple[State, list[State], int, str]]


def _check_pairs(pairs: _Pairs) -> None:
    """Raise if two positions look the same to a seat, and yet `redeal` tells them apart."""
    # Drawing is slow, so each kind of difference between two states gets only a few.
    drawings = Counter[object]()
    for real, others, seat, where in pairs:
        known, seen = _determinize(real, seat), None
        for other in others:
            dealt = _determinize(other, seat)
            kind = seat, *differing(fields_of(known) or {}, fields_of(dealt) or {})
            drawings[kind] += 1
            if dealt != known and drawings[kind] <= _DRAWINGS_PER_KIND:
                seen = seen or _observation(real, seat)
                if _observation(other, seat) == seen:
                    raise _cheating(real, other, seat, where)


def _other_deals(checkup: Checkup) -> _Pairs:
    """Starts, each with others that differ from it a little."""
    game, seats, left = checkup.game, _viewers(checkup.playouts[0][0]), _MAX_DEALS
    where = checkup.where = "at the start"
    if type(game).setup is Game.setup:
        first, *others = (playout[0].state for playout in checkup.playouts)
        yield from ((first, others, seat, where) for seat in seats)
        return
    for seed in range(checkup.seed, checkup.seed + _SEEDS):
        rng = _OneNumberChanged(seed)
        first = game.setup(Chance(rng))
        places = shuffled(range(rng.drawn), checkup.rng("deals"))[:left]
        others = [game.setup(Chance(_OneNumberChanged(seed, place))) for place in places]
        yield from ((first, others, seat, where) for seat in seats)
        left -= len(others)
        if left <= 0:
            return


def _other_outcomes(
    checkup: Checkup, steps: Iterable[Step], only_other_moves: bool = False
) -> _Pairs:
    """Where each step led, with where else it might have led under the same line of the log.

    With no drawing to go by, only another move that the log hides is known to be unseen.
    """
    rng = checkup.rng("moves")
    for step in steps:
        for seat in () if step.after.is_over else _viewers(step):
            real, *possible = _possible_transitions(step, seat, rng)
            others = [
                other.after
                for other in possible
                if other.sentence == real.sentence and not other.after.is_over
                if other.move != real.move or not only_other_moves
            ]
            yield real.after, others, seat, f"after {step.where}"


def _cheating(one: State, other: State, seat: int, where: str) -> Breach:
    dealt, other_dealt = _determinize(one, seat).to_data(), _determinize(other, seat).to_data()
    # What is dealt from the cards left over differs too, but is not the cause.
    changed = differing(one.to_data(), dealt)
    names = [name for name in differing(dealt, other_dealt) if name not in changed]
    named = ", ".join(names) or f"part of {differences(dealt, other_dealt)}"
    return Breach(
        f"redeal leaves {named} as it was, though seat {seat} cannot see it ({where}). A bot in "
        "that seat can cheat.",
        "in redeal, shuffle together all that the seat cannot see, with "
        f"bw.Chance(rng).mix(pile, pile, ...), and {_PICK_FIX} If the seat may know it, show it in "
        "draw or describe, or declare it in seen_by_all or moves_seen_by_all.",
    )


def _check_dealt_names(checkup: Checkup, draws: bool) -> None:
    """A game that hides nothing is lawful, so only its names can tell that it meant to."""
    starts = [playout[0].data for playout in checkup.playouts]
    hidden = secrets(checkup)
    for name in filter(_SECRET_NAME.search, starts[0]):
        dealt = [start[name] for start in starts]
        if all(value == dealt[0] for value in dealt):
            continue
        if any(part.partition("[")[0] == name for part in hidden):
            continue
        wrong = f"redeal leaves {name} as it was, so every seat and bot knows it."
        if not draws and _could_be_hidden(checkup, name):
            raise Breach(
                wrong,
                "write redeal, and shuffle what a seat cannot see with bw.Chance(rng).mix(pile, "
                "pile, ...). If it is meant to lie open, name it in seen_by_all, or show it in a "
                "draw of your own.",
            )
        checkup.notes.append(f"{wrong} If it is a secret, deal it again there.")


def _note_pick_names(checkup: Checkup) -> None:
    """Note a field such as `bids` that moves fill and `redeal` leaves, unless it is shown."""
    first = checkup.playouts[0][0]
    if features_of(first.state).drawing or checkup.game.players == 1:
        return
    # The seat that picks first may never have a rival's pick to guess at.
    settled = {part.partition("[")[0] for seat in (0, 1) for part in secrets(checkup, seat)}
    settled |= set(declared(first.state.seen_by_all))
    for name in filter(_PICK_NAME.search, first.data):
        changes = any(step.data[name] != first.data[name] for step in checkup.playouts[0])
        if changes and name not in settled and first.state.seen_by_all is not True:
            checkup.notes.append(
                f"redeal leaves {name} as it was, so every bot knows it. If it is a secret until "
                f"all have chosen, then in redeal, {_PICK_FIX}"
            )


def _could_be_hidden(checkup: Checkup, name: str) -> bool:
    """False if all the cards are dealt to two seats, so that each can tell what the other holds."""
    piles = [playout[0].data[name] for playout in checkup.playouts]
    if checkup.game.players != 2 or not all(
        isinstance(pair, list) and len(pair) == 2 and all(isinstance(p, list) for p in pair)
        for pair in piles
    ):
        return checkup.game.players > 1 or "hand" not in name
    return len({tuple(sorted(map(repr, ours + theirs))) for ours, theirs in piles}) > 1
