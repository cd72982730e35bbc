"""The "?" page of Castles, with a game's own numbers and rulings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardwidgets.core import counted, listed
from boardwidgets.scene import Circle, Group, Rect, Shape

from ..text.endgame import TIE_BREAK_WORDS, favour_rule, money_rule, stack_rule
from ..text.words import reward_words
from ..tiles.rooms import TYPES
from .icons import chip, icon

if TYPE_CHECKING:
    from ..rules import Castles


Rows = list[str | tuple[Shape, str]]

_SIGN = 22
_EFFECTS = {
    "connected": "Points for each room of the types shown that is connected to it by a door.",
    "adjacent": "Points for each room of the types shown that shares a wall with it.",
    "each": "Points for each room of the types shown, anywhere in the castle.",
}


def how_to_play(rules: Castles) -> dict[str, Rows]:
    return {
        "The goal": [_goal(rules)],
        "A turn": _turn(rules),
        "Placing a room": placing_rules(rules.stairs_connect_to_stairs),
        "Scoring": scoring_rules(),
        "Types and rewards": _rewards(rules),
        "The end": _end(rules),
    }


def _goal(rules: Castles) -> str:
    aim = "Score as much as you can." if rules.players == 1 else "The highest score wins."
    text = f"Buy rooms and build a castle. {aim}"
    text += f" You start with {counted(rules.starting_money, 'mark')} (the money)."
    if rules.bonus_cards_kept:
        cards = counted(rules.bonus_cards_dealt, "secret bonus card")
        keep = f"keep {rules.bonus_cards_kept} of"
        text += (
            f" You {keep if rules.bonus_cards_kept < rules.bonus_cards_dealt else 'get'} {cards}."
        )
    return text


def _turn(rules: Castles) -> Rows:
    solo, column = rules.players == 1, rules.players - 1
    if not rules.builder_sets_prices[column]:
        prices = listed([f"{price:,}" for price in rules._components.prices])
        market = f"Each round the market is filled with rooms. They cost {prices} marks."
    elif solo:
        market = "Each round you give each room in the market a price."
    else:
        market = "Each round one player, the master builder, gives each room in the market a price."
    rows: Rows = [
        market,
        "On your turn, do one of these: buy a room and place it; buy a hallway or stairs for "
        f"{rules.corridor_price:,} and place it; or pass and take "
        f"{counted(rules.pass_money, 'mark')}.",
    ]
    if not solo:
        rows.append(
            "You pay the master builder, who plays last and pays the bank. "
            "Then the next player becomes master builder."
        )
    if rules.unsold_rooms_leave[column]:
        rows.append("Rooms that are not bought leave the game.")
    elif rules.unsold_marks:
        when = "can use them to pay" if rules.marks_help_to_pay else "takes them after paying"
        marks = counted(rules.unsold_marks, "mark")
        rows.append(f"Each round, {marks} are put on each unsold room. Its buyer {when}.")
    return rows


def placing_rules(stairs_connect_to_stairs: bool) -> Rows:
    stairs = "" if stairs_connect_to_stairs else " Stairs do not connect to stairs."
    return [
        "One of its doors must meet a door of your castle. Rooms must not overlap, and one door "
        "must still lead outside.",
        "Nothing may touch the fence (the spikes) of an outdoor room.",
        f"Downstairs doors (with bars) connect only to downstairs doors. Use stairs.{stairs}",
    ]


def scoring_rules() -> Rows:
    return [
        "A room scores the points printed on it, and its effect. Old rooms score for new ones too.",
        *((_sign(effect), meaning) for effect, meaning in _EFFECTS.items()),
        (_tick(), "Completed: all its doors are connected. You get its type's reward."),
    ]


def _sign(name: str) -> Group:
    """The square gives the icon its size, which a path lacks."""
    square = Rect(-_SIGN / 2, -_SIGN / 2, _SIGN, _SIGN, fill="none")
    return Group([square, icon(name, 0, 0, _SIGN)])


def _tick() -> Group:
    disc = Circle(0, 0, _SIGN / 2 - 1, fill="gold", stroke="black")
    return Group([disc, icon("tick", 0, 0, _SIGN * 0.65, "black")])


def _rewards(rules: Castles) -> Rows:
    limits = {"corridor": f" (maximum {rules.corridors_per_turn} in a turn)"}
    if rules.downstairs_once_a_turn:
        limits["downstairs"] = " (maximum 1 in a turn)"
    if rules.sleeping_lays_corridors:
        limits["sleeping"] = " (hallways and stairs too)"
    rows: Rows = []
    for kind in TYPES:
        reward = reward_words(kind, rules) + limits.get(kind, "")
        rows.append((chip(kind, 0, 0, _SIGN), f"{kind.capitalize()}: {reward}."))
    return rows


def _end(rules: Castles) -> Rows:
    cards = counted(rules.room_cards[rules.players - 1], "room card")
    rows: Rows = [
        f"The market is filled from a deck of {cards}. The round that draws the last card is the "
        f"last round (round {rules.max_rounds} at the latest). Then you also score:"
    ]
    if favours := rules.favours[rules.players - 1]:
        what = f"{counted(favours, 'favour')}: open goals, such as the most round rooms."
        rows.append((_sign("crown"), f"{what} {favour_rule(rules)}"))
    rows.append("Your bonus cards.")
    if rules.empty_stack_points:
        rows.append(f"{stack_rule(rules)}.")
    rows.append(f"{money_rule(rules)}.")
    if rules.players > 1:
        ways = [TIE_BREAK_WORDS[name] for name in dict.fromkeys(rules.tie_breaks)]
        tie = f"A tie goes to {', then to '.join(ways)}." if ways else "Tied players share the win."
        rows.append(tie)
    return rows
