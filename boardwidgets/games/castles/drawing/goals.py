"""The side panels: favours, each seat's bonus cards, and the key to the marks."""

from functools import cache, lru_cache

from boardwidgets.core import signed
from boardwidgets.scene import Group, Panel, Rect, Shape, Text

from ..engine.counting import tallies
from ..model.components import Components
from ..model.goals import BonusCard, favour_text
from ..model.position import Position, shows_money
from ..text.words import listed, reward_words
from ..tiles.rooms import TYPES
from .icons import chip, icon, seat_disc, silhouette
from .lettering import shrunk

_WIDTH = 300
_ROW = 18
_COLUMN = 34
_EFFECTS = {"connected": "by a door", "adjacent": "by a wall", "each": "anywhere"}

# How much each seat has for a favour, or None where the viewer may not see it.
_Counts = tuple[int | None, ...]


def goal_panels(state: Position, viewer: int | None) -> list[Panel]:
    """The favours, and the bonus cards, face down unless the viewer may see them."""
    panels, seats = [], tallies(state)
    if state.favours:
        counts = tuple(
            tuple(
                has[favour] if favour != "money" or shows_money(state, seat, viewer) else None
                for seat, has in enumerate(seats)
            )
            for favour in state.favours
        )
        panels.append(_favours(state.favours, counts, state.game.favour_points))
    for seat, has in enumerate(seats):
        seen = viewer is None or viewer == seat or state.is_over
        cards = state.bonus_cards(seat)
        rows = tuple((card, card.score(has[card.id])) if seen else None for card in cards)
        panels.append(_bonus_cards(seat, rows))
    return panels


def goal_sign(goal: str, x: float, y: float, size: float) -> Shape:
    """The mark of the type or size that a goal counts, or else the king's crown."""
    if goal.startswith("size_"):
        return silhouette(int(goal.removeprefix("size_")), x, y, size / 6)
    kind = goal.removesuffix("_area")
    return chip(kind, x, y, size) if kind in TYPES else icon("crown", x, y, size, "muted")


@lru_cache(maxsize=256)
def _favours(
    favours: tuple[str, ...], counts: tuple[_Counts, ...], points: tuple[int, ...]
) -> Panel:
    seats = len(counts[0])
    rows = [_favour(*row, number) for number, row in enumerate(zip(favours, counts, strict=True))]
    note = f"{listed([str(p) for p in points[:seats]])} points at the end"
    box = (0, -_ROW / 2, _WIDTH, _ROW * (len(favours) + 1) + 2)
    return Panel("favours", [_seats(seats), rows], "side", title="Favours", note=note, box=box)


def _column(seat: int, seats: int) -> float:
    return _WIDTH - 4 - (seats - seat - 0.5) * _COLUMN


@cache
def _seats(seats: int) -> Group:
    return Group(seat_disc(seat, _column(seat, seats), 0, 16) for seat in range(seats))


@lru_cache(maxsize=512)
def _favour(favour: str, counts: _Counts, row: int) -> Group:
    seats = len(counts)
    highest = 0 if None in counts else max(n or 0 for n in counts)
    texts = [
        "?" if n is None else f"{n / 1000:g}k" if favour == "money" and n >= 1000 else str(n)
        for n in counts
    ]
    cells = [
        _count(text, _column(seat, seats), counts[seat] == highest > 0)
        for seat, text in enumerate(texts)
    ]
    name = _goal_name(favour, favour_text(favour), _WIDTH - 28 - seats * _COLUMN)
    return Group([name, cells], 0, _ROW * (row + 1), piece=f"favour-{favour}")


@lru_cache(maxsize=256)
def _goal_name(goal: str, text: str, width: float) -> Group:
    name = Text(24, 0, text, size=shrunk(text, width, 13, bold=False), anchor="start")
    return Group([goal_sign(goal, 12, 0, 15), name])


@lru_cache(maxsize=1024)
def _count(text: str, x: float, leads: bool) -> Group:
    size = shrunk(text, _COLUMN - 4, 13)
    plate = Rect(x - 16, -8, 32, 16, 8, fill="gold") if leads else None
    return Group([plate, Text(x, 0, text, size=size, bold=leads, fill="black" if leads else "ink")])


@lru_cache(maxsize=256)
def _bonus_cards(seat: int, cards: tuple[tuple[BonusCard, int] | None, ...]) -> Panel:
    rows = [_bonus_card(card, row) for row, card in enumerate(cards)]
    box = (0, -_ROW / 2 - 1, _WIDTH, _ROW * max(len(cards), 3) + 2)
    return Panel(f"bonus{seat}", rows, "side", seat=seat, title="Bonus cards", box=box)


@lru_cache(maxsize=512)
def _bonus_card(held: tuple[BonusCard, int] | None, row: int) -> Group:
    if held is None:
        back = Rect(6, -8, 12, 16, 2, fill="accent")
        secret = Text(24, 0, "A secret until the end", size=13, fill="muted", anchor="start")
        return Group([back, secret], 0, row * _ROW)
    card, points = held
    ink = "gain" if points else "muted"
    worth = Text(_WIDTH - 8, 0, signed(points), size=13, bold=True, anchor="end", fill=ink)
    name = _goal_name(card.id, card.text, _WIDTH - 62)
    return Group([name, worth], 0, row * _ROW, piece=f"bonus-{card.id}")


@lru_cache(maxsize=16)
def key_panel(game: Components | None) -> Panel:
    """What the marks mean. In a game, pointing at a type tells its reward."""
    shapes: list[Shape] = []
    for number, kind in enumerate(TYPES):
        row, column = divmod(number, 4)
        entry = [chip(kind, 0, 0, 15), Text(11, 0, kind, size=12, anchor="start")]
        reward = f"When completed: {reward_words(kind, game.rules)}" if game else None
        shapes.append(Group(entry, (12, 72, 140, 216)[column], row * _ROW, title=reward))
    for column, (effect, words) in enumerate(_EFFECTS.items()):
        x = (12, 114, 216)[column]
        shapes.append(icon(effect, x, 2 * _ROW, 15))
        shapes.append(Text(x + 11, 2 * _ROW, words, size=12, anchor="start"))
    return Panel("key", shapes, "side", box=(0, -_ROW / 2 - 1, _WIDTH, 3 * _ROW + 2))
