"""The "?" page of the sandbox."""

from boardwidgets.core import counted
from boardwidgets.scene import Group

from ..building.plan import CastleRules
from ..tiles.rooms import TYPES
from .heat_map import number_face
from .how_to_play import Rows, placing_rules, scoring_rules
from .icons import chip
from .sandbox_table import cut_off_sign

_CUT_OFF = (
    "Cut off from the foyer. It still takes up its space, and scores nothing until it is joined "
    "again."
)


def sandbox_help(rules: CastleRules, *, for_puzzle: bool) -> dict[str, Rows]:
    rewards = {
        "living": ": when completed, it scores again",
        "activity": f": when completed, {counted(rules.activity_points, 'point')}",
    }
    editing: dict[str, Rows] = {
        "The sandbox": [
            "Build one castle freely, and see what it scores. There is no market, money or end.",
            "Pick a room from the list, and place it. Esc puts it away.",
            (
                Group(number_face(5, "orange"), scale=1.2),
                "How the score would change on this spot.",
            ),
        ],
        "Changing a room": [
            "Select a room. Its card has Move, Turn, Replace and Remove. With a mouse you can also "
            "drag it. Esc puts a lifted room back, and Undo takes back any change.",
            (cut_off_sign(), _CUT_OFF),
        ],
    }
    return {
        **({} if for_puzzle else editing),
        "Placing a room": placing_rules(rules.stairs_connect_to_stairs),
        "Scoring": scoring_rules(),
        "Types of room": [
            "Only two types have a reward here. The other rewards need a game.",
            *((chip(kind, 0, 0), f"{kind.capitalize()}{rewards.get(kind, '')}.") for kind in TYPES),
        ],
    }
