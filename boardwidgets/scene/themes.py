"""The colour that each role takes in the light theme and in the dark one."""

import re
from difflib import get_close_matches

THEMES = ("light", "dark")

ROLES: dict[str, tuple[str, str]] = {
    # Surfaces, and what is written on them.
    "table": ("#ece4d3", "#1b1f26"),
    "felt": ("#b9d8c2", "#1c3d35"),
    "paper": ("#fbf8f1", "#272c35"),
    "faint": ("#d6ccb8", "#3f4754"),
    "muted": ("#625a4c", "#aab2c0"),
    "ink": ("#26221c", "#eef0f4"),
    "accent": ("#1a5fb4", "#8ab8ff"),
    "gain": ("#17692f", "#6fdc8c"),
    "loss": ("#b3261e", "#ff948a"),
    # Paints: `ink` can be read on each of them, in both themes.
    "red": ("#ef968a", "#a13a32"),
    "orange": ("#f6b877", "#96561a"),
    "yellow": ("#f5de7a", "#7d6a12"),
    "green": ("#a5d394", "#356e36"),
    "teal": ("#8fd5cd", "#1f6c68"),
    "blue": ("#a3c6ee", "#315e96"),
    "purple": ("#cdb1e6", "#69489a"),
    "pink": ("#f6bfd0", "#96446a"),
    "brown": ("#cba78a", "#6e4c36"),
    "grey": ("#d5d4d0", "#565c66"),
    "slate": ("#9ba1ad", "#14161c"),
    # The same in both themes, for pieces that have a colour of their own.
    "white": ("#ffffff", "#ffffff"),
    "black": ("#1d1b18", "#1d1b18"),
    "gold": ("#e9b93a", "#e9b93a"),
    # Seats: `paper` can be read on each of them.
    "seat0": ("#0b66a8", "#6db9f2"),
    "seat1": ("#b84a00", "#ffa05c"),
    "seat2": ("#00785a", "#4fd1a5"),
    "seat3": ("#a03c84", "#ee9ad4"),
    "seat4": ("#7a6400", "#dcc84e"),
    "seat5": ("#5b4bc4", "#b3a8ff"),
}

_SEATS = sum(role.startswith("seat") for role in ROLES)
_LITERAL = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}|none")
_VARIABLE = re.compile(r"(fill|stroke)='var\(--bw-(\w+)\)'")


def seat_colour(seat: int) -> str:
    """The role that marks a seat, on the board and in plots."""
    return f"seat{seat % _SEATS}"


def colour(role: str, theme: str = "light") -> str:
    """The role's colour, as `#rrggbb`."""
    if theme not in THEMES:
        raise ValueError(f"The theme is 'light' or 'dark', not {theme!r}.")
    return ROLES[role][THEMES.index(theme)]


def paint(role: str) -> str:
    """The value of a `fill` or `stroke` attribute that follows the page's theme."""
    if role in ROLES:
        return f"var(--bw-{role})"
    if isinstance(role, str) and _LITERAL.fullmatch(role):
        return role
    near = get_close_matches(str(role), ROLES, n=1)
    advice = f" Did you mean {near[0]!r}?" if near else ""
    raise ValueError(f"Unknown colour {role!r}.{advice} Use '#rrggbb' or: {', '.join(ROLES)}.")


def write_out(markup: str, theme: str) -> str:
    """Replace roles with colours, for renderers that do not know CSS variables."""
    return _VARIABLE.sub(lambda found: f"{found[1]}='{colour(found[2], theme)}'", markup)


def css_variables(theme: str) -> str:
    """The declarations that give each role its colour in a page."""
    return "".join(f"--bw-{role}:{colour(role, theme)};" for role in ROLES)
