"""The laws of the contract that concern no secret, and notes on what is only doubtful."""

import json
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Set
from itertools import islice
from numbers import Real

from ..analysis.duels import survey, unclear_lead
from ..core import IllegalMove, Line, RecordError, State, brief, features_of
from ..core.data import mutable_fields
from ..core.files import parse_json
from ..core.state import ending, lists_components
from ..core.teams import teams_of
from ..matches.match import begin, extended, quick_bot
from ..matches.records import from_record, to_text
from ..matches.referee import Referee, miscounted_turns
from ..publishing.paper.pieces import grey_warning, pieces_of
from ..publishing.paper.sheets import PAPERS, lay_out, pages_of
from ..scene import Scene
from .checkup import Breach, Checkup, check_unchanged, differences, move_texts

_ENDS_DRAWN = 3
# Greedy bots may take so many moves, or so many times the longest random game if that is more.
_MIN_GREEDY_MOVES, _GREEDY_TO_RANDOM = 2000, 10

_PLAIN_VALUES = (
    "hold only numbers, text, tuples, frozensets, enums, named tuples and frozen dataclasses, "
    "each in a field with a type annotation."
)


def states_stay(checkup: Checkup) -> None:
    """No method changes a state, its own or an earlier one."""
    for step in checkup.steps():
        check_unchanged(step.state, step.data, "a later move", step.where)
    rng = checkup.rng("mutation")
    methods: dict[str, Callable[[State], object]] = {
        "scores": lambda state: state.scores(),
        "ledger": lambda state: state.ledger(0),
        "describe": lambda state: state.describe(state.legal_moves()[0], None),
        "redeal": lambda state: state.redeal(0, rng),
        "draw": lambda state: Scene.of(state.draw(None)),
    }
    for step in checkup.some_steps():
        for name, method in methods.items():
            method(step.state)
            check_unchanged(step.state, step.data, name, step.where)
    for step in checkup.rated_steps():
        step.state.rate_moves()
        check_unchanged(step.state, step.data, "rate_moves", step.where)


def games_repeat(checkup: Checkup) -> None:
    """The same seed and moves give equal states."""
    for playout in checkup.playouts:
        state = checkup.game.start(playout[0].seed)
        for step in playout:
            checkup.where = step.where
            _check_same(state, step.state, step.where)
            texts = move_texts(state)
            if texts != move_texts(step.state):
                raise Breach(
                    f"One position gives different lists of moves, such as {brief(texts)} "
                    f"({step.where}).",
                    "list the moves in a fixed order, and give each a text that is always the "
                    "same: a string, or a class with __str__.",
                )
            state = state.advance(step.move)
        _check_same(state, playout[-1].after, playout[-1].where)


def dice_follow_the_seed(checkup: Checkup) -> None:
    """A game that rolls during play rolls differently on another seed."""
    start = checkup.game.start
    rolls = any(step.after.luck != step.state.luck for step in checkup.steps())
    if rolls and start(checkup.seed).luck == start(checkup.seed + 1).luck:
        raise Breach(
            "The chance that apply is handed is the same for every seed.",
            "write setup(self, chance), and leave start as it is in bw.Game.",
        )


def _check_same(again: State, first: State, where: str) -> None:
    if again == first:
        return
    if again.to_data() == first.to_data():
        raise Breach(f"Two states of one position are not equal ({where}).", _PLAIN_VALUES)
    raise Breach(
        f"The same seed and moves gave two different games: "
        f"{differences(first.to_data(), again.to_data())} differed ({where}).",
        "take all randomness from the chance that setup and apply are handed, and keep nothing "
        "that changes outside the state, as in a global variable.",
    )


def moves_have_texts(checkup: Checkup) -> None:
    """Each move has a text of its own, which plays it, and other text is refused."""
    for step in checkup.steps():
        text, count = Counter(move_texts(step.state)).most_common(1)[0]
        if count > 1:
            raise Breach(
                f"{count} moves have one text, {brief(text)} ({step.where}), so a record cannot "
                "say which was played.",
                "put what tells them apart in the text. If they are the same move, as with two "
                "equal cards, list it once: sorted(set(moves)).",
            )
    for step in checkup.some_steps():
        if step.state.play(str(step.move)) != step.after:
            raise Breach(
                f"Playing the text {brief(str(step.move))} is not the same as playing that move "
                f"({step.where}).",
                "write apply, and leave play as it is in bw.State.",
            )
        try:
            step.state.play("no such move")
        except IllegalMove:
            continue
        raise Breach(
            f"play accepts a move that is not listed ({step.where}).",
            "write apply, and leave play as it is in bw.State.",
        )


def scores_have_their_form(checkup: Checkup) -> None:
    """The other checks can use the scores. It leaves alone the states that they watch."""
    last = checkup.playouts[0][-1]
    checkup.where = f"seed {last.seed}, at the start"
    _check_form(checkup.game.start(last.seed), checkup.where)
    checkup.where = f"seed {last.seed}, at the end"
    if last.after.is_over:
        _check_form(last.after, checkup.where)


def scores_add_up(checkup: Checkup) -> None:
    """Each seat's ledger explains its score."""
    for step in checkup.steps():
        for state in (step.state, step.after) if step.after.is_over else (step.state,):
            _check_form(state, step.where)
            for seat, score in enumerate(state.scores()):
                total = sum(line.points for line in state.ledger(seat))
                if not math.isclose(total, score, abs_tol=1e-9):
                    raise Breach(
                        f"The ledger does not add up: the lines of seat {seat} come to {total:g}, "
                        f"but its score is {score:g} ({step.where}).",
                        "give every point a line. The surest way is to have scores add up the "
                        "ledger.",
                    )


def _check_form(state: State, where: str) -> None:
    """There is a score and a list of lines for each seat, and the winners are seats."""
    seats, scores = range(state.game.players), state.scores()
    if not _is_list(scores) or len(scores) != len(seats) or not all(map(_is_number, scores)):
        raise Breach(
            f"scores returns {brief(scores)} ({where}).",
            f"return a list with a number for each of the {len(seats)} seats.",
        )
    lines = state.ledger(0)
    if not isinstance(lines, Iterable) or not all(isinstance(line, Line) for line in lines):
        raise Breach(
            f"ledger returns {brief(lines)} ({where}).",
            "return a list of bw.Line(source, label, points).",
        )
    winners = state.winners() if state.is_over else ()
    if not isinstance(winners, Collection) or len(set(winners) & set(seats)) < len(winners):
        raise Breach(
            f"winners returns {brief(winners)} ({where}).",
            "return a list of the winning seats, each once. Seats count from 0.",
        )


def _is_list(value: object) -> bool:
    """Whether it holds items in an order, as a NumPy array does too."""
    return isinstance(value, Collection) and not isinstance(value, Mapping | Set)


def _is_number(score: object) -> bool:
    return isinstance(score, Real) and math.isfinite(score)


def controls_are_legal(checkup: Checkup) -> None:
    """The controls offer only legal moves, bots get a rating for each, and the end can be drawn."""
    for step in checkup.some_steps():
        legal = set(move_texts(step.state))
        controls = step.state.controls()
        spots = controls.placing.spots if controls.placing else ()
        for move in (*(target.move for target in controls.targets), *(spot.move for spot in spots)):
            if move is not None and str(move) not in legal:
                raise Breach(
                    f"controls offers {brief(str(move))}, which is not legal ({step.where}).",
                    "make the targets from self.legal_moves().",
                )
    for step in checkup.rated_steps():
        if len(step.state.rate_moves()) != len(step.state.legal_moves()):
            raise Breach(
                f"rate_moves does not give one number for each legal move ({step.where}).",
                "rate the moves of self.legal_moves(), in their order.",
            )
    for playout in checkup.playouts[:_ENDS_DRAWN]:
        checkup.where = f"seed {playout[-1].seed}, at the end"
        for viewer in (None, 0):
            playout[-1].after.to_svg(viewer)


def data_comes_back(checkup: Checkup) -> None:
    """A position survives JSON, with its moves in the same order."""
    for step in checkup.some_steps():
        try:
            back = checkup.game.from_data(json.loads(json.dumps(step.data)))
        except (RecordError, TypeError) as error:
            raise Breach(
                f"A position cannot be read back from its data ({step.where}). {error}",
                _PLAIN_VALUES,
            ) from error
        if back != step.state:
            raise Breach(
                f"A position comes back changed from its own data ({step.where}).", _PLAIN_VALUES
            )
        if move_texts(back) != move_texts(step.state):
            raise Breach(
                f"Equal states list their moves in different orders ({step.where}), as happens "
                "when they come in a set's order.",
                "loop over sorted(the_set).",
            )


def records_come_back(checkup: Checkup) -> None:
    """A saved game loads as the same game."""
    playout = checkup.playouts[0]
    checkup.where = f"saving and loading the game of seed {playout[0].seed}"
    match = begin(checkup.game, ["random"] * checkup.game.players, playout[0].seed)
    match = extended(match, [(step.move, step.after) for step in playout])
    try:
        back = from_record(parse_json(to_text(match)), checkup.game)
    except (RecordError, TypeError) as error:
        raise Breach(f"A record of the game does not load. {error}", _PLAIN_VALUES) from error
    if back != match:
        raise Breach("A saved game loads as a different one.", f"in the rules, {_PLAIN_VALUES}")


def greedy_finishes(checkup: Checkup) -> None:
    """Bots that play to win end the game too, though they may all prefer to wait."""
    limit = max(_MIN_GREEDY_MOVES, _GREEDY_TO_RANDOM * max(map(len, checkup.playouts)))
    checkup.where = f"seed {checkup.seed}, between greedy bots"
    state, left = checkup.game.start(checkup.seed), checkup.max_rated
    for _, after in islice(Referee("greedy", checkup.game.players, checkup.seed).run(state), limit):
        state, left = after, left - len(state.legal_moves())
        if left < 0 and not state.is_over:
            checkup.notes.append(
                "Whether greedy bots end the game was not checked, since they have too many "
                "moves to rate. They will be slow at it."
            )
            return
    if not state.is_over:
        raise Breach(
            f"The game never ends between greedy bots: it is still going after {limit:,} moves "
            f"(seed {checkup.seed}). Players can put off the end for ever.",
            "end it after some number of turns, with player=None.",
        )


def components_can_be_printed(checkup: Checkup) -> None:
    """Each is a shape with a size. What depends on the paper or the printer is only a note."""
    if not lists_components(checkup.game):
        return
    checkup.where = "in paper_components"
    listed = checkup.game.paper_components()
    try:
        pieces = pieces_of(listed)
    except (TypeError, ValueError) as error:
        raise Breach(str(error), "change what paper_components gives.") from error
    if not pieces:
        raise Breach("paper_components lists nothing to print.", "list a shape, or remove it.")
    if warning := grey_warning(pieces):
        checkup.notes.append(warning)
    for paper in PAPERS:
        try:
            sheets = lay_out(pieces, paper)
        except ValueError as error:
            checkup.notes.append(f"It cannot be printed on {paper.name}. {error}")
        else:
            list(pages_of(sheets, paper, ""))  # An unknown colour is found only when it is drawn.


def note_mutable_fields(checkup: Checkup) -> None:
    """Note the fields that can be changed in place."""
    names = {name: None for step in checkup.steps() for name in mutable_fields(step.after)}
    names |= dict.fromkeys(mutable_fields(checkup.playouts[0][0].state))
    listed = [name for name in names if name != "game"]
    listed += [f"game.{name}" for name in mutable_fields(checkup.game)]
    if listed:
        checkup.notes.append(
            f"A list, a dict or a set can be changed in place, and there is one in "
            f"{', '.join(listed)}. So a bot of your own gets a copy of each state, which is "
            "slower. Hold tuples and frozensets instead."
        )


def note_answers_in_a_turn(checkup: Checkup) -> None:
    games = [[step.state for step in steps] for steps in checkup.playouts]
    if note := miscounted_turns(games):
        checkup.notes.append(note)


# Whether the game's advice helps the greedy bot, which then plays on boards by default.

_MIN_GAMES, _MAX_GAMES = 30, 400
#: The games take about so many positions, counting those that the default rating looks at.
_MAX_POSITIONS = 60_000
#: The note needs an interval that rules out this lead, which is 62% against 38%.
_USEFUL_LEAD = 0.24


def greedy_beats_random(checkup: Checkup) -> None:
    """Add a note if greedy is no better than random. Games that cannot tell add none."""
    game, start = checkup.game, checkup.playouts[0][0].state
    cost = sum(1 + len(step.state.legal_moves()) / 2 for step in checkup.steps())
    budget = min(_MAX_POSITIONS, checkup.max_rated)
    games = min(_MAX_GAMES, int(budget * len(checkup.playouts) / cost))
    if quick_bot(start) != "greedy" or games < _MIN_GAMES:
        return
    checkup.where = "between greedy and random bots"
    lead = unclear_lead(game, teams_of(game), "greedy", games // 2)
    if not lead or lead[2] >= _USEFUL_LEAD:
        return
    # If there is only one ending, no bot could do better than another.
    if len({ending(states[-1]) for states in survey(game) if states[-1].is_over}) != 1:
        checkup.notes.append(
            f"The greedy bot is no better than random: it did better in {(1 + lead[0]) / 2:.0%} of "
            f"{games // 2} pairs of games, where 50% is even. Boards and hints use it by default. "
            f"Improve {'rate_moves' if features_of(start).ratings else 'estimate'}, or leave "
            "it out."
        )
