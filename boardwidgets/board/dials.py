"""Dials: the same moves under other rules, shown beside the match as it was played."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice, product
from math import prod
from typing import Any

from boardwidgets.core import Game, RuleError, brief
from boardwidgets.core.data import fields_of
from boardwidgets.core.errors import shortened
from boardwidgets.core.game import with_value
from boardwidgets.core.state import features_of, has_secrets
from boardwidgets.games import built_in_games
from boardwidgets.matches.replays import Replay, shows_secrets
from boardwidgets.matches.tree import Node
from boardwidgets.scene.names import named

from . import protocol
from .presenter import VIEWER, Presenter, all_but
from .session import Cursor, Session

MAX_VALUES = 200
#: A page with no kernel holds every combination of the dials' values.
MAX_COMBINATIONS = 100
# A notebook draws every combination at once if that takes so few frames. They are then saved too.
_FEW_FRAMES = 1000
_MAX_LABEL = 32
_EXAMPLE = "as in {'seven_points': [-2, 0, 2]}"
_NO_PAST = "This position has no moves to replay, so points that were banked stay as they are."
# The record has the game's own rules, so what would change or judge it waits for those.
_WHILE_TURNED = all_but("move", "undo", "redo", "download", "saved", VIEWER, "previews")
_HELP: protocol.HelpRow = {
    "picture": None,
    "text": "This page gives the game's own rules, whatever the dials say. Old scores are struck "
    "out, and what a dial has changed is lit.",
}

#: For each dial, the index of its value.
Setting = tuple[int, ...]


class Dials:
    """The values of each dial. The game's own is always among them, and `own` says where."""

    def __init__(self, game: Game, given: Any) -> None:
        if not isinstance(given, Mapping) or not given:
            raise ValueError(f"dials gives rules their values, {_EXAMPLE}, not {brief(given)}.")
        self._game = game
        dials = {name: _dial(game, name, values) for name, values in given.items()}
        self.values = {name: values for name, (values, _) in dials.items()}
        self.own: Setting = tuple(own for _, own in dials.values())
        self.combinations = prod(map(len, self.values.values()))

    def every(self) -> list[Setting]:
        return list(product(*(range(len(values)) for values in self.values.values())))

    def extremes(self) -> list[Setting]:
        """Each dial alone at either end."""
        own, dials = self.own, enumerate(self.values.values())
        return [(*own[:i], end, *own[i + 1 :]) for i, each in dials for end in (0, len(each) - 1)]

    def at(self, setting: Setting) -> dict[str, Any]:
        return {n: values[i] for (n, values), i in zip(self.values.items(), setting, strict=True)}

    def turned(self, setting: Setting) -> dict[str, Any]:
        """The values that are not the game's own."""
        own = self.at(self.own)
        return {name: value for name, value in self.at(setting).items() if value is not own[name]}

    def in_words(self, setting: Setting) -> str:
        return ", ".join(f"{name} = {_label(v)}" for name, v in self.turned(setting).items())

    def setting(self, wanted: Any, others: Setting) -> Setting:
        """The setting with some dials at the wanted values."""
        if not isinstance(wanted, Mapping):
            raise ValueError(f"dials takes a dict such as {self.at(others)}, not {brief(wanted)}.")
        indexes = dict(zip(self.values, others, strict=True))
        for name, value in wanted.items():
            if name not in self.values:
                raise ValueError(f"The dials are {brief([*self.values])}, not {brief(name)}.")
            if value not in (values := self.values[name]):
                raise ValueError(f"The dial {name} has {brief(values)}, not {brief(value)}.")
            indexes[name] = values.index(value)
        return tuple(indexes.values())

    def game(self, setting: Setting) -> Game:
        turned = self.turned(setting)
        # Rules that must agree with each other change at once.
        game = replace(self._game, **{n: value for n, value in turned.items() if "." not in n})
        for name in [name for name in turned if "." in name]:
            game = with_value(game, name, turned[name])
        return game


def _dial(game: Game, name: Any, given: Any) -> tuple[list[Any], int]:
    """The values that make different games, and the index of the game's own."""
    if name == "players":
        raise ValueError("A dial cannot change players, since the same moves need the same seats.")
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise ValueError(f"The dial {name} takes a list of values, {_EXAMPLE}, not {brief(given)}.")
    listed = sorted(given, key=repr) if isinstance(given, set) else islice(given, MAX_VALUES + 1)
    tried = [v.tolist() if type(v).__module__ == "numpy" else v for v in listed]
    if not 1 <= len(tried) <= MAX_VALUES:
        found = "more" if tried else "none"
        raise ValueError(f"The dial {name} takes 1 to {MAX_VALUES} values, but has {found}.")
    values, games = [], []
    for value in tried:
        if (changed := with_value(game, name, value)) not in games:
            values.append(value)
            games.append(changed)
    if game in games:
        return values, games.index(game)
    own = _own_value(game, name)
    is_number = all(type(value) in (int, float) for value in (own, *values))
    at = sum(value < own for value in values) if is_number and values == sorted(values) else 0
    return [*values[:at], own, *values[at:]], at


def _own_value(game: Game, name: str) -> Any:
    rule, dot, path = name.partition(".")
    if not dot:
        return getattr(game, rule)
    called, _, key = path.rpartition(".")
    rows = ((piece, fields_of(piece) or {}) for piece in getattr(game, rule))
    found = (piece for piece, row in rows if called in (str(row.get("id")), str(row.get("name"))))
    return getattr(next(found), key)


def _label(value: Any) -> str:
    if isinstance(value, tuple | list):
        return shortened(", ".join(map(_label, value)), _MAX_LABEL) or "none"
    if type(value) in (int, float):
        return f"{value:.10g}".replace("-", "−")
    return shortened(str(getattr(value, "name", value)), _MAX_LABEL)


class DialPresenter(Presenter):
    """The session keeps the match as it was played. Each setting adds the frames of its replay.

    The page picks among those by itself, so a setting that has been drawn needs no kernel.
    """

    def __init__(
        self,
        session: Session,
        dials: Dials,
        *,
        setting: Setting | None = None,
        for_page: bool = False,
        **options: Any,
    ) -> None:
        if for_page and dials.combinations > MAX_COMBINATIONS:
            raise ValueError(
                f"These dials have {dials.combinations:,} combinations, and a page with no kernel "
                f"holds at most {MAX_COMBINATIONS}. Give fewer dials or fewer values."
            )
        self.dials, self.setting = dials, setting or dials.own
        self._replays: dict[Setting, Replay] = {}
        #: What the page is told of each setting, and the frames and lines for which that holds.
        self._drawn: dict[Setting, protocol.Setting] = {}
        self._drawn_for: object = None
        frames = dials.combinations * len(session.latest.tree.nodes)
        is_few = dials.combinations <= MAX_COMBINATIONS and frames <= _FEW_FRAMES
        self._first_settings = dials.every() if for_page or is_few else []
        super().__init__(session, **options)
        self.checked_viewer(self.viewer)
        self.values["_help"].insert(0, {"heading": "The dials", "rows": [_HELP]})

    @property
    def shown(self) -> Cursor:
        if not (node := self._twin(self.place.node, self.setting)):
            return self.place
        return Cursor(self._replay(self.setting).match(self.place.match), node.step)

    @property
    def shown_setting(self) -> Setting:
        """The game's own rules stay on show if those of the dials have no such position."""
        return self.setting if self._twin(self.place.node, self.setting) else self.dials.own

    def turn(self, wanted: Any) -> None:
        """Turn some of the dials to these values."""
        with self._acting():
            setting = self.dials.setting(wanted, self.setting)
            self._check_secrets(setting, self.viewer)
            if setting != self.dials.own and not self._twin(self.place.node, setting):
                raise RuleError(self._note(self._replay(setting), self.place.node))
            self.setting = setting
            self._publish()

    def checked_viewer(self, viewer: Any) -> int | None:
        seat = super().checked_viewer(viewer)
        for setting in (self.setting, *self.dials.extremes()):
            self._check_secrets(setting, seat)
        return seat

    def play(self, move: Any) -> None:
        if not self._is_reached():
            raise ValueError("The moves do not reach this step under these rules. Turn back.")
        super().play(move)

    def receive(self, changes: Mapping[str, Any]) -> None:
        with self.session.lock:
            if (key := changes.get("_setting", _key(self.setting))) != _key(self.setting):
                self.setting = tuple(map(int, key.split(",")))
                self._forget_last_action()
            super().receive(changes)

    def _replay(self, setting: Setting) -> Replay:
        if setting not in self._replays:
            self._replays[setting] = Replay(self.place.match, lambda: self.dials.game(setting))
        return self._replays[setting]

    def _check_secrets(self, setting: Setting, viewer: int | None) -> None:
        if viewer is None or setting == self.dials.own or not has_secrets(self.place.state):
            return
        if not features_of(self.place.state).redeal:
            raise RuleError(
                "This game has secrets but no redeal method, so nothing tells whether a dial would "
                f"show them to seat {viewer}. Write redeal(self, seat, rng), or use viewer=None."
            )
        if shows_secrets(self._replay(setting), self.place.tree, viewer):
            raise RuleError(
                f"The dial {self.dials.in_words(setting)} may change the deal, or what is hidden, "
                f"so the viewer, seat {viewer}, could learn cards that it has not seen. Leave "
                "that value out, or show all cards with viewer=None."
            )

    def _is_reached(self) -> bool:
        return self.shown_setting == self.setting and self.shown.step == self.place.step

    def _twin(self, node: Node, setting: Setting) -> Node | None:
        """What is shown for a node while a dial is turned, if anything can be."""
        twin = None if setting == self.dials.own else self._replay(setting).reached(node)
        return twin if twin and twin.step >= self.first else None

    def _name(self, node: Node) -> str:
        return super()._name(self._twin(node, self.setting) or node)

    def _may_move(self) -> bool:
        return self._is_reached() and super()._may_move()

    def _draw(self) -> None:
        super()._draw()
        if self._drawn_for != (now := (self.frames, self.place.tree.ends)):
            self._drawn, self._drawn_for = {}, now
        due, self._first_settings = [self.dials.own, self.setting, *self._first_settings], []
        try:
            for setting in due:
                self._drawn[setting] = self._drawn.get(setting) or self._draw_setting(setting)
        except RuleError as error:
            self.error, self.setting = error, self.dials.own
        self.coach.withheld = frozenset() if self.setting == self.dials.own else _WHILE_TURNED
        self.values["_setting"] = _key(self.setting)

    def _draw_setting(self, setting: Setting) -> protocol.Setting:
        match, tree, frames = self.place.match, self.place.tree, self.frames
        if setting == self.dials.own:
            return {"lines": [frames.indexes[end] for end in tree.ends], "notes": []}
        self._check_secrets(setting, self.viewer)
        replay = self._replay(setting)
        ends = [self._twin(end, setting) for end in tree.ends]
        notes = [named(self._note(replay, end), self.names) for end in tree.ends]
        if not all(ends):
            return {"lines": [], "notes": notes}
        hidden = {replay.twins[node] for node in frames.hidden if node in replay.twins}
        # The frames start afresh once they hold a few large replays, or each click would be slow.
        frames.others = min(len(frames.indexes), _FEW_FRAMES) + len(replay.twins)
        self.error = frames.draw(replay.match(match)._tree, hidden) or self.error
        return {"lines": [frames.indexes[end] for end in ends if end], "notes": notes}

    def _note(self, replay: Replay, end: Node) -> str:
        if not (last := replay.reached(end)):
            return f"There is no such position under these rules. {replay.why_not(end)}"
        if not end.step:
            is_ours = isinstance(end.state.game, tuple(built_in_games().values()))
            has_past = self.place.tree.set_up and any(end.state.scores())
            return _NO_PAST if has_past and not is_ours else ""
        if last.step == end.step:
            goes_on = end.state.is_over and not last.state.is_over
            return f"{'The game would go on. ' * goes_on}Same moves: nobody has adapted their play."
        # The reason may name a hidden card, or a move that an export leaves out.
        why = f" {replay.why_not(end)}" if self.viewer is None and last.step >= self.first else ""
        return (
            f"The moves are legal only up to step {last.step} of {end.step}. "
            f"Nobody has adapted their play.{why}"
        )

    def _outline(self) -> protocol.Outline:
        outline, indexes = super()._outline(), self.frames.indexes
        for setting in self._drawn.keys() & self._replays.keys():
            twins = self._replays[setting].twins
            for node, text in self.place.tree.comments.items():
                if twins.get(node) in indexes and node not in self.frames.hidden:
                    outline["comments"][str(indexes[twins[node]])] = text
        dials = zip(self.dials.values.items(), self.dials.own, strict=True)
        outline["dials"] = {
            "dials": [
                {"name": n, "labels": [*map(_label, v)], "own": own} for (n, v), own in dials
            ],
            "settings": {_key(setting): drawn for setting, drawn in self._drawn.items()},
            "setting": _key(self.setting),
        }
        return outline


def _key(setting: Setting) -> str:
    return ",".join(map(str, setting))
