"""How to play, for a newcomer, with the numbers and rulings of one game."""

from boardwidgets.core import counted, signed

from ..model.pieces import B3
from ..model.rules import Rules
from .powers import powers
from .sentences import pig_effect
from .verdicts import listed


def rules_in_words(game: Rules) -> dict[str, list[str]]:
    return {
        "The goal": [
            "Build tall houses, and send your wolves to live in other players’ houses. "
            "At the end, the shortest house of each colour falls. The highest score wins."
        ],
        "A turn": _turn(game),
        "Scoring": _scoring(game),
        "Pigs": _pigs(game),
        "The end": _end(game),
        "Special cards": _special_cards(game),
    }


def _turn(game: Rules) -> list[str]:
    wolf = "one of your wolves" if game.any_wolf else "your lowest wolf"
    room = counted(game.wolves_per_house, "wolf", "wolves")
    return [
        f"Build with one card, or discard one. Then you draw until you hold {game.hand_size}.",
        "Build: start a house, or put the card on one of your houses. Numbers must go up. "
        "A house has one colour, and white cards fit any house. "
        f"You may have {counted(game.max_houses, 'house')}: "
        f"no more than {game.houses_per_colour} of each colour.",
        f"Discard: you may then send {wolf} into another player’s house. It stays there. "
        f"A house has room for {room}.",
    ]


def _scoring(game: Rules) -> list[str]:
    return [
        f"A house that stands: {signed(game.standing_points)}. "
        f"If it alone is the tallest of its colour: {signed(game.tallest_points)} more.",
        "In a house that stands, a pig scores its number for the owner, "
        "and a wolf scores its number for the player who sent it.",
        f"A house that falls: {signed(game.fallen_points)}. "
        f"A pig in it: {signed(game.fallen_pig_points)}. "
        f"A wolf in it: {signed(game.fallen_wolf_points)}.",
        "Until the end, all scores are provisional.",
    ]


def _pigs(game: Rules) -> list[str]:
    tokens = ", then ".join(map(str, game.pig_tokens))
    hidden = (
        f"The deck hides {counted(len(game.pigs), 'pig')}. When one is drawn, the next pig token "
        f"({tokens}) moves into the tallest house that has no pig."
    )
    effects = ", or ".join(pig_effect(game, pig) for pig in game.pigs)
    if len(game.pigs) == 1:
        return [hidden]
    return [hidden, f"Each pig but the last also has an effect: {effects}."]


def _end(game: Rules) -> list[str]:
    tied = "all fall" if game.tied_shortest_fall else "all stand"
    alone = "stands" if game.only_house_stands else "falls"
    turns = counted(game.final_turns, "more turn")
    return [
        f"After the last pig nobody draws, and everyone has {turns}. "
        "Then the pigs inspect the street.",
        "The shortest house of each colour falls, and so does every all-white house. "
        f"Houses that tie for shortest {tied}. The only house of its colour {alone}.",
        "If scores tie, the player with more points from wolves wins.",
    ]


def _special_cards(game: Rules) -> list[str]:
    rows = []
    if game.basements:
        numbers = range(1, game.basements + 1)
        rows.append(
            f"A {listed(numbers, 'or')} can also go under a house, as a basement: "
            f"{listed(f'B{number}' for number in numbers)}, from the ground down. "
            f"A basement adds {counted(game.basement_height, 'floor')}."
        )
    basement, needed = ("basement", 1) if game.any_basement_makes_room else ("B3", -B3)
    if game.basements >= needed and game.wolves_with_b3 > game.wolves_per_house:
        room = counted(game.wolves_with_b3, "wolf", "wolves")
        rows.append(f"A house with a {basement} has room for {room}.")
    for number in range(game.basements + 1, game.highest_card + 1):
        if found := powers(game, number):
            rows.append(f"The {number} {', and '.join(power.meaning for power in found)}.")
    return rows
