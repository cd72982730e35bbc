"""Whatever `redeal` changes for a seat is a secret from it, and must not show."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from ..core import State, brief, choice, features_of, shuffled, stream
from ..core.default_drawing import fields_seen
from ..scene import Scene
from .differences import differences, differing, facts
from .random_games import Checkup, Step, move_texts
from .report import Breach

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


class Transition(NamedTuple):
    """What a move led to, and the sentence on it that a seat read."""

    #: The move's place in the list of legal moves.
    move: int
    after: State
    sentence: str


def observation(state: State, seat: int) -> dict[str, object]:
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


def declares_fields(state: State) -> bool:
    return state.seen_by_all is not None or state.seen_by_owner is not None


def declares_moves(state: State) -> bool:
    """Whether the game has said which of its moves are open."""
    return type(state).describe is not State.describe or state.moves_seen_by_all is not None


def determinize(state: State, seat: int) -> State:
    """A fixed redeal: equal for all positions that `redeal` says a seat cannot tell apart."""
    return state.redeal(seat, stream(0, "known"))


def _transition(state: State, index: int, seat: int) -> Transition:
    """Play the move at this place in the list, which in a redealt state may be another move."""
    moves = state.legal_moves()
    move = moves[index % len(moves)]
    return Transition(index, state.advance(move), state.describe(move, seat))


def viewers(step: Step) -> list[int]:
    """The seats to check at a step: the one to decide, and its neighbours."""
    players, seat = step.state.game.players, step.state.player or 0
    return list(dict.fromkeys((seat + ahead) % players for ahead in range(-1, _MAX_SEATS - 1)))


def possible_transitions(step: Step, seat: int, rng: Random) -> Iterator[Transition]:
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


def dice_are_renewed(checkup: Checkup) -> None:
    """A bot cannot foresee the chance that a move will draw on."""
    rng = checkup.rng("dice")
    for step in checkup.steps():
        if step.after.luck != step.state.luck:
            for seat in viewers(step):
                if step.state.redeal(seat, rng).luck == step.state.luck:
                    raise Breach(
                        f"Bots can foresee the dice: redeal leaves the chance still to come as it "
                        f"was ({step.where}).",
                        "build the result of redeal on super().redeal(seat, rng).",
                    )


def redeal_forgets(checkup: Checkup) -> None:
    """A redeal depends on its generator, and not on where the hidden cards lay."""
    rng = checkup.rng("forgetting")
    for step in checkup.some_steps():
        for seat in viewers(step):
            once = determinize(step.state, seat)
            if determinize(step.state, seat) != once:
                raise Breach(
                    f"redeal gives different results from equal generators ({step.where}).",
                    "take all its randomness from bw.Chance(rng).",
                )
            twice = determinize(step.state.redeal(seat, rng), seat)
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
        for seat in viewers(step) if declares_fields(state) else ():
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
    if not features.drawing and not declares_fields(state):
        checkup.notes.append(
            f'A board shows a seat no field of {name}. Set seen_by_all = "pot points" for the open '
            'ones, and seen_by_owner = "hands" for those with an item for each seat.'
        )
    if not declares_moves(state) and checkup.game.players > 1:
        checkup.notes.append(
            f"The log tells a seat none of its rivals' moves. In {name}, set moves_seen_by_all to "
            "True or to the first words of the open moves, or write describe."
        )


def views_keep_secrets(checkup: Checkup) -> None:
    """A seat is shown the same, wherever the cards that it cannot see lie."""
    rng = checkup.rng("views")
    for step in checkup.some_steps():
        for seat in viewers(step):
            seen, redealt = observation(step.state, seat), step.state.redeal(seat, rng)
            for part, shown in observation(redealt, seat).items():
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
        for seat in viewers(step):
            real, *others = possible_transitions(step, seat, rng)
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
    return determinize(one, seat) == determinize(other, seat)


def _test_sentence(step: Step, seat: int, indices: tuple[int, int], rng: Random) -> None:
    """Replay the step on many redeals, and raise if its sentence foretells a secret."""
    target = determinize(step.after, seat)
    by_sentence: dict[str, list[set[Any]]] = defaultdict(list)
    for trial in range(_TRIALS):
        _, after, sentence = _transition(step.state.redeal(seat, rng), indices[trial % 2], seat)
        if not after.is_over and determinize(after, seat) == target:
            by_sentence[sentence].append(set(facts(after.to_data())))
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
