"""What the play before a set-up position has given, and whether it could have."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from boardwidgets.core import RuleError, brief, counted
from boardwidgets.games.common import check_number

from ..building.awards import worth_of
from ..building.graph import completion_steps
from ..castle import Castle
from ..engine.dealing import stack_height
from ..model.pieces import EXTRA, MAX_MARKS, Reward
from ..tiles.rooms import SIZES, shape_of

if TYPE_CHECKING:
    from ..rules import CastlesState


def downstairs_rewards(
    state: CastlesState, seat: int, given: Sequence[Any]
) -> list[tuple[Reward, int]]:
    """Each is given as "activity", as a room that was scored again, or as (room, points)."""
    castle, due = state.castles[seat], downstairs_due(state, seat)
    if len(given) > due:
        raise RuleError(
            f"Seat {seat}'s completed downstairs rooms earn {counted(due, 'reward')}, not "
            f"{len(given)}. It takes {state.game.downstairs_per_reward} rooms to earn one."
        )
    free = {castle.tiles[index].room: index for index in _completed(castle, "downstairs")}
    earned, again = [], [i for i in given if not (isinstance(i, str) and i == "activity")]
    for item in again:
        room, points = item if isinstance(item, tuple | list) and len(item) == 2 else (item, None)
        if not isinstance(room, str) or room not in free:
            raise RuleError(
                f"Seat {seat}'s downstairs reward is 'activity', or a completed downstairs room "
                f"to score again, each once ({', '.join(free)}), not {brief(item)}. "
                "Leave out the rewards that give no points."
            )
        tile = free.pop(room)
        points = _worth_when_completed(castle, tile) if points is None else points
        earned.append((Reward("living", tile), signed_points(f"The points of {room}", points)))
    # Any of the other rooms may have earned an activity reward.
    tiles = [*free.values()][::-1][: len(given) - len(again)]
    return earned + [(Reward("activity", tile), state.game.activity_points) for tile in tiles]


def signed_points(name: str, points: Any) -> int:
    return check_number(name, points, -MAX_MARKS, MAX_MARKS)


def check_finished(state: CastlesState) -> None:
    """Refuse a table with more than a game of these rules can have put on it."""
    game, seats = state.game, range(state.game.players)
    if len(state.favours) > (favours := game.favours[game.players - 1]):
        raise RuleError(f"The game has {counted(favours, 'favour')}, not {len(state.favours)}.")
    out = [shape_of(tile.kind) for seat in seats for tile in state.castles[seat].tiles]
    out += [shape_of(state.room(offer.room)) for offer in state.market]
    for size in SIZES:
        if out.count(size) + len(state.stack(size)) > (height := stack_height(game, size)):
            raise RuleError(
                f"The game has {counted(height, 'room')} of size {size}, but {out.count(size)} "
                f"are on the table and {len(state.stack(size))} in the stack."
            )
    for seat in seats:
        as_points = sum(reward != EXTRA for reward, _ in state.earned[seat])
        rewards = len(_completed(state.castles[seat], "utility"))
        rewards += downstairs_due(state, seat) - as_points
        if (held := len(state.bonus[seat])) > game.bonus_cards_kept + rewards:
            raise RuleError(
                f"Seat {seat} has {counted(held, 'bonus card')}, but starts with "
                f"{game.bonus_cards_kept}, and its rewards can give only {rewards} more."
            )


def _completed(castle: Castle, kind: str) -> list[int]:
    pairs = enumerate(zip(castle.tiles, castle._doors_left, strict=True))
    return [index for index, (tile, left) in pairs if tile.kind.type == kind and not left]


def downstairs_due(state: CastlesState, seat: int) -> int:
    return len(_completed(state.castles[seat], "downstairs")) // state.game.downstairs_per_reward


def _worth_when_completed(castle: Castle, tile: int) -> int:
    step = completion_steps(castle).get(tile, tile)
    return worth_of(tile, [a for a in castle._awards if max(a.scorer, a.counted) <= step])
