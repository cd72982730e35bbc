"""The ids that tie what is drawn to the controls and the ledger. A room's id is its own."""

# The sandbox's button.
TAKE_BACK = "take-back"


def castle_panel(seat: int) -> str:
    return f"castle{seat}"


def price(marks: int) -> str:
    return f"price-{marks}"


def stack(name: int | str) -> str:
    return f"stack-{name}"


def choice(name: str) -> str:
    """A bonus card or a reward that is on offer."""
    return f"choice-{name}"
