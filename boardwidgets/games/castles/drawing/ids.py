"""The ids that tie what is drawn to the controls and the ledger. A room's id is its own."""

# The sandbox's button.
TAKE_BACK_ID = "take-back"


def castle_id(seat: int) -> str:
    return f"castle{seat}"


def price_id(marks: int) -> str:
    return f"price-{marks}"


def stack_id(name: int | str) -> str:
    return f"stack-{name}"


def choice_id(name: str) -> str:
    """A bonus card or a reward that is on offer."""
    return f"choice-{name}"
