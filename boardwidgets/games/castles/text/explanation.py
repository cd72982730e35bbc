"""A castle's ledger as the rows of a table, in the words of its rooms' cards."""

from typing import NamedTuple

from ..building.awards import COMPLETION, ROOM
from ..building.graph import completion_steps
from ..castle import Castle
from .sums import term_words


class LedgerRow(NamedTuple):
    """A row of `Castle.explain`, whose docstring says what each column holds."""

    step: int
    room: str
    type: str
    source: str
    reason: str
    other_room: str | None
    other_type: str | None
    points: int
    running_total: int
    piece: str
    other_piece: str | None


def explanation(castle: Castle) -> list[LedgerRow]:
    completed_at = completion_steps(castle)
    rows, total = [], 0
    for source, scorer, counted, points in castle._awards:
        tile, other = castle.tiles[scorer], castle.tiles[counted]
        has_other = source not in (ROOM, *COMPLETION)
        total += points
        row = LedgerRow(
            step=completed_at.get(scorer, scorer) if source in COMPLETION else max(scorer, counted),
            room=tile.kind.name,
            type=tile.kind.type,
            source=source,
            reason=term_words(source, None if other is tile else other.kind),
            other_room=other.kind.name if has_other else None,
            other_type=other.kind.type if has_other else None,
            points=points,
            running_total=total,
            piece=tile.id,
            other_piece=other.id if has_other else None,
        )
        rows.append(row)
    return rows
