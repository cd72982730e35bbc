"""What the page offers a player: the moves of one position, the best of them, and how to play."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import takewhile
from random import Random
from statistics import fmean
from threading import Event, Thread
from time import perf_counter
from typing import Any

from boardwidgets.analysis.forecasts import Forecaster, Futures, Trial, ratings_seen, would_leak
from boardwidgets.bots.search import resolve
from boardwidgets.bots.simple import BotLike
from boardwidgets.bots.tree import policy_for
from boardwidgets.core import Game, State, brief, features_of, stream
from boardwidgets.core.data import private_copy
from boardwidgets.core.teams import finding_teams
from boardwidgets.matches.match import quick_bot
from boardwidgets.matches.tree import Node
from boardwidgets.scene import Controls, Group, Placing, Scene, Shape, Spot, Target
from boardwidgets.scene.controls import (
    Action,
    Cancel,
    GridPlacing,
    PreviewedControls,
    RevisableControls,
    Revision,
)
from boardwidgets.scene.names import named

from . import protocol
from .frames import SENTENCE_END, rounded
from .protocol import Answer, Choices, HelpRow, HelpSection
from .session import Cursor

# The moves of one position, as the page offers them.


def choices_of(
    node: Node, viewer: int | None, names: Sequence[str], first: int
) -> protocol.Choices:
    """A way to make every legal move, and no other. No move before step `first` may be revised."""
    state = node.state
    controls = state.controls()
    legal = dict.fromkeys(map(str, state.legal_moves()))
    targets = [target for target in controls.targets if str(target.move) in legal]
    spots = controls.placing.spots if controls.placing else ()
    covered = {str(way.move) for way in targets} | {str(spot.move) for spot in spots}
    previews = controls.previews if isinstance(controls, PreviewedControls) else {}
    drawn = []
    if not covered.issuperset(legal):
        groups = (panel.group for panel in Scene.of(state.draw(viewer)).panels)
        on_table = {move for group in groups for move in _moves_in(group)}
        drawn = [move for move in legal if move in on_table and move not in covered]
        targets += [Target(move) for move in legal if move not in covered and move not in on_table]
    return {
        "prompt": named(controls.prompt, names),
        "targets": [_target(target, names) for target in targets],
        "revisions": [
            _target(Target(name, revision.piece, revision.onto, label=revision.label), names)
            for name, revision in _revisions(controls, node, first).items()
        ],
        "drawn": drawn,
        "placing": _placing(controls.placing) if controls.placing else None,
        "previews": {piece: _placing(placing) for piece, placing in previews.items()},
        "refusals": {piece: named(reason, names) for piece, reason in controls.refusals},
    }


def revised_turn(node: Node, name: str, first: int) -> list[object]:
    """The moves of this turn so far, as they are after the revision of this name."""
    revision = _revisions(node.state.controls(), node, first)[name]
    kept = [move for move in _turn_so_far(node, first) if move not in revision.old_moves]
    return [*kept, *revision.new_moves]


def _revisions(controls: Controls, node: Node, first: int) -> dict[str, Revision]:
    """Those that can be made, by name. A position that was set up has no moves to replace."""
    if not isinstance(controls, RevisableControls):
        return {}
    made = _turn_so_far(node, first)
    return {
        f"{revision.piece} onto {revision.onto}": revision
        for revision in controls.revisions
        if all(move in made for move in revision.old_moves)
    }


def _turn_so_far(node: Node, first: int) -> list[object]:
    def is_of_turn(later: Node) -> bool:
        before = later.parent
        return before is not None and before.step >= first and before.state.turn == node.state.turn

    return [later.move for later in takewhile(is_of_turn, node.back())][::-1]


def _moves_in(group: Group) -> Iterator[str | None]:
    yield group.move
    for shape in group.shapes:
        if isinstance(shape, Group):
            yield from _moves_in(shape)


def _target(target: Target, names: Sequence[str]) -> protocol.Target:
    return {
        "move": str(target.move),
        "label": named(target.label or target.move, names),
        "piece": target.piece,
        "onto": target.onto,
        "icon": picture(target.icon) if target.icon else None,
        "tags": [str(tag) for tag in target.tags],
        "card": target.card if isinstance(target, Action) else None,
        "lifts": isinstance(target, Action) and target.lifts,
        "keeps_card": isinstance(target, Action) and target.keeps_card,
        "cancels": isinstance(target, Cancel),
    }


def _placing(placing: Placing) -> protocol.Placing:
    grid = _grid(placing) if isinstance(placing, GridPlacing) else None
    # The grid tells of blocked spots in much less space.
    spots = [spot for spot in placing.spots if not grid or spot.note != grid["blocked_note"]]
    return {
        "panel": placing.panel,
        "ghosts": [picture(ghost) for ghost in placing.ghosts],
        "spots": [_spot(spot) for spot in spots],
        "within": placing.within,
        "grid": grid,
    }


def _grid(placing: GridPlacing) -> protocol.Grid:
    return {
        "cell": placing.cell,
        "blocked": [
            {"left": left, "top": top, "width": width, "bits": hex(bits)}
            for left, top, width, bits in placing.blocked
        ],
        "blocked_note": placing.blocked_note,
        "other_note": placing.other_note,
    }


def _spot(spot: Spot) -> protocol.Spot:
    move = None if spot.move is None else str(spot.move)
    return {"x": spot.x, "y": spot.y, "turns": spot.turns, "note": spot.note, "move": move}


def picture(shape: Shape) -> protocol.Picture:
    return {"svg": shape.svg(), "box": rounded(shape.bounds())}


# A game's own words on how to play, as the page shows them.


def help_sections(game: Game, names: Sequence[str]) -> list[HelpSection]:
    """A fault is a warning, and is shown in place of the text, since the game can be played."""
    try:
        written = game.how_to_play
        # A text in the class will do in place of the method.
        return sections_of(written() if callable(written) else written, names)
    except Exception as error:
        fault = f"{type(game).__name__}.how_to_play failed. {type(error).__name__}: {error}"
        warnings.warn(fault, stacklevel=2)
        return [{"heading": "Error", "rows": [{"picture": None, "text": fault}]}]


def sections_of(text: object, names: Sequence[str]) -> list[HelpSection]:
    """Anything that `how_to_play` may give, as rows under headings."""
    sections = text if isinstance(text, Mapping) else {"": text}
    return [
        {"heading": named(heading, names), "rows": rows}
        for heading, body in sections.items()
        if (rows := _rows(body, names))
    ]


def _rows(body: object, names: Sequence[str]) -> list[HelpRow]:
    match body:
        case str():
            paragraphs = (" ".join(paragraph.split()) for paragraph in body.split("\n\n"))
            return [{"picture": None, "text": named(text, names)} for text in paragraphs if text]
        case (Shape() as shape, str() as meaning):
            return [{"picture": picture(shape), "text": named(meaning, names)}]
        case Iterable() if not isinstance(body, Mapping | bytes):
            return [row for item in body for row in _rows(item, names)]
    raise TypeError(
        "It must give a text, a list of texts and (shape, text) pairs, or a dict from headings "
        f"to those, not {brief(body)}."
    )


# The best few moves. They tell no secret, and nothing that chance will bring.

# So many moves are tried, with and without the game's own ratings, and so many are shown.
_TRIED_WITH_RATINGS, _TRIED_WITHOUT, _SHOWN = 4, 8, 3
# Each move gets so many trials. A slow game stops after some seconds, once it has had the fewest.
_TRIALS, _FEWEST_TRIALS, _SECONDS = 48, 4, 3.0
# Seconds of work for one request. Pyodide has no threads, so a click waits for as long.
_SLICE = 0.03
#: A sentence counts as certain if it is the same in so many redeals.
_REDEALS = 12


class Hints:
    """The bot's move, and then forecasts, a slice at a time. A user's own bot stays first."""

    def __init__(
        self, place: Cursor, choices: Choices | None, bot: BotLike | None, names: Sequence[str]
    ) -> None:
        self.node, state = place.node, place.state
        self._chance = partial(stream, place.match.seed, f"hint {place.step}")
        self._words = cache(partial(_hint_words, state, names, choices, self._chance()))
        rng, self._is_pinned = self._chance(), bot is not None
        seen = private_copy(state.redeal(state.player or 0, rng))
        self._thought = _Thought(partial(resolve(bot or quick_bot(state)), seen, rng))
        self._move = ""
        self.futures: Futures = []
        self._seconds = 0.0
        has_future = not would_leak(state) and not getattr(state, "_is_endless", False)
        self._work = self._forecast(state) if has_future else iter(())

    def answer(self, chosen: str) -> Answer:
        """Work for a slice of time. The move that is marked is the first, unless one is chosen."""
        if not self._thought.is_done.wait(_SLICE):
            return {"progress": 0}
        self._move = self._move or str(self.node.state.find_move(self._thought.move()))
        start = perf_counter()
        share = next((share for share in self._work if perf_counter() - start > _SLICE), None)
        self._seconds += perf_counter() - start
        move = chosen if any(each.move == chosen for each, _ in self.futures) else self._move
        answer: Answer = {"hint": move, "hint_words": self._words(move)}
        if share is not None:
            return {**answer, "progress": int(100 * share)}
        return {**answer, "forecasts": sent_forecasts(self.futures)}

    def _forecast(self, state: State) -> Iterator[float]:
        yield 0
        seat, ratings = state.player or 0, ratings_seen(state, self._chance(), deals=1)
        count = _TRIED_WITH_RATINGS if features_of(state).ratings else _TRIED_WITHOUT
        others = sorted(ratings, key=lambda move: -ratings[move])
        moves = list(dict.fromkeys([self._move, *others]))[:count]
        search = finding_teams(state.game, ())
        while not (teams := next(search)):
            yield 0
        forecaster = Forecaster(seat, teams, policy_for(state.redeal(seat, self._chance())))
        runs = {move: forecaster.trials(state, move, self._chance()) for move in moves}
        trials: dict[str, list[Trial]] = {move: [] for move in moves}
        rounds = _TRIALS * forecaster.repeats
        for done in range(rounds):
            share = max(done / rounds, min(self._seconds / _SECONDS, done / _FEWEST_TRIALS))
            if share >= 1:
                break
            for move, run in runs.items():
                while not (trial := next(run)):
                    yield share
                trials[move].append(trial)
        forecaster.choose_unit([trial for run in trials.values() for trial in run])
        moves.sort(key=lambda move: -fmean(map(forecaster.worth, trials[move])))
        moves.sort(key=lambda move: self._is_pinned and move != self._move)
        best = forecaster.compare({move: trials[move] for move in moves[:_SHOWN]})
        self.futures = [(each._replace(label=self._words(each.move)), end) for each, end in best]
        self._move = moves[0]


class _Thought:
    """A bot cannot pause for a click, so it thinks on a thread. Pyodide has none."""

    def __init__(self, think: Callable[[], object]) -> None:
        self.is_done = Event()
        self._error: BaseException | None = None
        if sys.platform == "emscripten":
            self._run(think)
        else:
            Thread(target=self._run, args=[think], name="boardwidgets hint", daemon=True).start()

    def move(self) -> object:
        if self._error:
            raise self._error
        return self._move

    def _run(self, think: Callable[[], object]) -> None:
        try:
            self._move = think()
        except BaseException as error:
            self._error = error
        self.is_done.set()


def sent_forecasts(futures: Futures) -> list[Any]:
    return [forecast._asdict() for forecast, _ in futures]


def _hint_words(
    state: State, names: Sequence[str], choices: Choices | None, rng: Random, move: str
) -> str:
    """The label of the move's target, or its spot's note, or the game's sentence on it."""
    for target in choices["targets"] if choices else ():
        if target["move"] == move and target["label"] != move:
            return target["label"]
    for spot in choices["placing"]["spots"] if choices and choices["placing"] else ():
        if spot["move"] == move:
            points, _, _ = spot["note"].partition(" = ")
            return f"Put it here ({points})" if points else "Put it here"
    return named(_certain_sentence(state, move, rng) or move, names)


def _certain_sentence(state: State, move: str, rng: Random) -> str | None:
    """The first sentence on a move, unless it depends on what the seat cannot know."""
    if type(state).describe is State.describe:
        return None
    seat, sentences = state.player or 0, set()
    # The true position is never asked, since its sentence may tell how the move turns out.
    for _ in range(_REDEALS):
        guess = state.redeal(seat, rng)
        sentences.add(SENTENCE_END.split(guess.describe(guess.find_move(move), seat))[0])
    return sentences.pop() if len(sentences) == 1 else None
