"""The scorer. A seat's ledger has its castle's lines, what the game adds, and the final scoring."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boardwidgets.core import Line, counted

from .building import Castle, per_castle
from .pieces import CORRIDOR_STACKS, COUNTED, EXTRA, SETS, Components, Favour, favour_text
from .rooms import Tile, shape_of

if TYPE_CHECKING:
    from .rules import Castles, CastlesState


START = "starting score"
DOWNSTAIRS = "downstairs rewards"
EXTRA_POINTS = "extra points"
FAVOUR_POINTS = "favours"
BONUS = "bonus cards"
EMPTY_STACKS = "empty stacks"
MONEY = "money"

_PLACES = ("first", "second", "third", "fourth")


def tie_measures(state: CastlesState) -> dict[str, tuple[int, ...]]:
    """What each seat has for each tie-break."""
    return {"area": tuple(c.area for c in state.castles), "money": state.money}


def score(state: CastlesState, seat: int) -> int:
    final = sum(int(line.points) for line in state._final_lines[seat]) if state.is_over else 0
    return track_score(state, seat) + final


def track_score(state: CastlesState, seat: int) -> int:
    """The seat's place on the score track, before the final scoring."""
    earned = sum([points for _, points in state.earned[seat]])
    return state.game.starting_scores[seat] + state.castles[seat].score + earned


def track_lines(state: CastlesState, seat: int) -> list[Line]:
    castle, start = state.castles[seat], state.game.starting_scores[seat]
    lines = [Line(START, "Starting score", start, (castle.tiles[0].id,))] if start else []
    lines += castle.ledger
    for reward, points in state.earned[seat]:
        tile = castle.tiles[reward.tile]
        how = "scored again" if reward.type == "living" else "the activity reward"
        source, label = DOWNSTAIRS, f"{tile.kind.name}: completed, {how}"
        if reward == EXTRA:
            source, label = EXTRA_POINTS, "Extra points"
        lines.append(Line(source, label, points, (tile.id,)))
    return lines


def favour_standings(state: CastlesState) -> tuple[Favour, ...]:
    standings, seats = [], tallies(state)
    for favour in state.favours:
        counts = tuple(has[favour] for has in seats)
        points = _favour_points(counts, state.game)
        standings.append(Favour(favour, favour_text(favour), counts, points))
    return tuple(standings)


def _favour_points(counts: Sequence[int], rules: Castles) -> tuple[int, ...]:
    """Each seat's points from a favour, given how much each has."""
    points = []
    for count in counts:
        ahead = sum(other > count for other in counts)
        tied = counts.count(count) if rules.favour_ties_share else 1
        share = sum(rules.favour_points[ahead : ahead + tied]) // tied
        points.append(share if count >= rules.favour_minimum else 0)
    return tuple(points)


def final_lines(state: CastlesState, seat: int) -> list[Line]:
    """The final scoring, as if it came now. A goal's first piece is the favour or the card."""
    game, castle, money = state.game, state.castles[seat], state.money[seat]
    lines, has = [], tally(state, seat)
    for favour in state.favour_standings:
        if favour.points[seat]:
            pieces = (f"favour-{favour.id}", *counted_pieces(castle, favour.id, game._components))
            count = favour.counts[seat]
            place = _PLACES[sum(other > count for other in favour.counts)]
            shared = "joint " * (favour.counts.count(count) > 1)
            label = f"{favour.text}: {shared}{place} place, with {count:,}"
            lines.append(Line(FAVOUR_POINTS, label, favour.points[seat], pieces))
    for card in state.bonus_cards(seat):
        count = has[card.id]
        pieces = (f"bonus-{card.id}", *counted_pieces(castle, card.id, game._components))
        lines.append(Line(BONUS, card.text_for(count), card.score(count), pieces))
    for stack, left in state.stack_counts.items():
        pieces = () if left else tuple(t.id for t in castle.tiles if shape_of(t.kind) == stack)
        if points := game.empty_stack_points * len(pieces):
            label = f"{counted(len(pieces), 'tile')} from the empty {stack} stack"
            lines.append(Line(EMPTY_STACKS, label, points, pieces))
    if points := money // game.marks_per_point:
        lines.append(Line(MONEY, f"{money:,} marks", points, (f"seat{seat}-money",)))
    return lines


def tally(state: CastlesState, seat: int) -> dict[str, int]:
    """How much a seat has of the thing that each goal counts, by the goal's id."""
    return _castle_tally(state.castles[seat], state.game._components) | {"money": state.money[seat]}


def tallies(state: CastlesState) -> list[dict[str, int]]:
    return [tally(state, seat) for seat in range(state.game.players)]


@per_castle
def _castle_tally(castle: Castle, box: Components) -> dict[str, int]:
    counts, by_room = dict.fromkeys(COUNTED, 0), box.goal_counts
    for tile in castle.tiles:
        for goal, more in by_room[tile.room].items():
            counts[goal] += more
    for goal in ("entrances", "completed", "incomplete"):
        counts[goal] = len(_counted_tiles(goal, castle, box))
    for goal, members in SETS.items():
        counts[goal] = sum([counts[member] > 0 for member in members])
    return counts


def _counted_tiles(goal: str, castle: Castle, box: Components) -> list[Tile]:
    """The tiles that a goal counts. For entrances, a tile is there once for each."""
    if goal == "entrances":
        tiles = [castle.tiles[castle._plan.unconnected[door]] for door in castle._plan.entrances()]
        all_count = box.rules.entrance_goals_count_corridors
        return [t for t in tiles if all_count or shape_of(t.kind) not in CORRIDOR_STACKS]
    if goal in ("completed", "incomplete"):
        pairs = zip(castle.tiles, castle._doors_left, strict=True)
        tiles = [tile for tile, left in pairs if (left == 0) == (goal == "completed")]
        return [t for t in tiles if t.kind.in_market or box.rules.type_goals_count_corridors]
    members, by_room = set(SETS.get(goal, (goal,))), box.goal_counts
    return [tile for tile in castle.tiles if members & by_room[tile.room].keys()]


@per_castle
def counted_pieces(castle: Castle, goal: str, box: Components) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tile.id for tile in _counted_tiles(goal, castle, box)))
