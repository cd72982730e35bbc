"""A sentence on each move. It never tells what chance brings next, nor another seat's secret."""

from collections.abc import Sequence

from boardwidgets.core import signed

from ..building.awards import ADJACENT, COMPLETION, CONNECTED, EACH, ROOM, Award
from ..engine.legal import offer_of, payee
from ..engine.turns import choice_points, downstairs_due, new_rewards
from ..model.moves import AnyMove
from ..model.pieces import POINT_REWARDS
from ..model.position import Position, own_layout
from ..model.rules import components
from ..tiles.tile import Placement, Tile
from .words import listed, the

_REWARDS = {
    "sleeping": "a look through a stack",
    "utility": "a bonus card",
    "food": "another turn",
    "corridor": "a free hallway or stairs",
    "downstairs": "a reward of choice",
}
_CORRIDORS = {"hallway": "a hallway", "hallway_down": "a downstairs hallway", "stairs": "stairs"}


def describe(state: Position, move: AnyMove, viewer: int | None) -> str:
    if isinstance(move, Placement):
        return f"Seat {state.player} {_placing(state, move)}"
    sees = viewer is None or viewer == state.player
    return f"Seat {state.player} {_action(state, move.verb, move.what, move.price, sees)}."


def _action(state: Position, verb: str, what: str, price: int | None, sees: bool) -> str:
    match verb:
        case "price":
            return f"prices {_tile(state, what)} at {price:,}"
        case "buy":
            offer, seller = offer_of(state, what), payee(state)
            paid = f"paid to {'the bank' if seller is None else f'Seat {seller}'}"
            marks = f", and takes the {offer.marks:,} on it" if offer.marks else ""
            return f"buys {_tile(state, what)} for {offer.price:,}, {paid}{marks}"
        case "pass":
            return f"passes and takes {state.game.pass_money:,} marks"
        case "discard" | "keep":
            action = "keeps a bonus card" if verb == "keep" else "puts a bonus card under the deck"
            return f"{action}: {components(state.game).bonus_cards[what].text}" if sees else action
        case "reward":
            return f"takes the {what} reward next: {_REWARDS[what]}"
        case "choose":
            scores = what in POINT_REWARDS
            gain = signed(choice_points(state, what)) if scores else _gain(state, what)
            return f"chooses the {what} reward for the downstairs rooms: {gain}"
        case "look":
            return f"looks through the {what} stack"
        case "lay":
            sees = sees or what in _CORRIDORS
            room = _tile(state, what) if sees else f"a room from the {state.looking} stack"
            return f"lays {room} on the deck"
        case "done":
            if isinstance(state.looking, str):
                return f"puts the {state.looking} stack back"
            return f"shuffles the {state.looking} stack and puts it back"
        case "take":
            return f"takes {_tile(state, what)} for free"
    return "declines a free hallway or stairs"


def _tile(state: Position, room: str) -> str:
    return _CORRIDORS.get(state.room(room).id) or the(state.room(room).name)


def _gain(state: Position, reward: str) -> str:
    return f"{state.game.outdoor_money:,} marks" if reward == "outdoor" else _REWARDS[reward]


def _placing(state: Position, move: Placement) -> str:
    before = own_layout(state)
    after = before.extended(move)
    awards = after.awards[len(before.awards) :]
    parts = _points(awards, after.tiles)
    text = f"places {_tile(state, move.room)}{': ' + listed(parts, ', and ') if parts else ''}."
    rewards = new_rewards(state, after)
    scored = {award.scorer: award.points for award in awards if award.source in COMPLETION}
    completed = []
    for index in after.just_completed:
        room = after.tiles[index].kind
        gain = f" ({signed(scored[index])})" if index in scored else ""
        if room.type not in POINT_REWARDS and (room.type, index) in rewards:
            gain = f" ({_gain(state, room.type)})"
        completed.append(the(room.name) + gain)
    if not completed:
        return text
    text += f" That completes {' and '.join(completed)}."
    given = sum(reward.type == "downstairs" for reward in rewards)
    if given < downstairs_due(after, state.game.downstairs_per_reward):
        text += " A turn gives only one downstairs reward."
    return text


def _points(awards: Sequence[Award], tiles: Sequence[Tile]) -> list[str]:
    """The new tile's points, then its effects, summed for each other room and kind of effect."""
    new = len(tiles) - 1
    sums: dict[str, int] = {}
    for source, scorer, counted, points in awards:
        other = the(tiles[counted if scorer == new else scorer].kind.name)
        reason = {
            ROOM: "",
            CONNECTED: f" for {other} next door",
            ADJACENT: f" for the wall shared with {other}",
            EACH: " for the tiles it counts" if scorer == new else f" from {other}",
        }.get(source)
        if reason is not None:
            sums[reason] = sums.get(reason, 0) + points
    return [signed(points) + reason for reason, points in sums.items()]
