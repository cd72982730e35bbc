"""What a check says."""

import textwrap
from dataclasses import dataclass


class Breach(Exception):
    """One broken law: what is wrong, and how to fix it."""

    def __init__(self, wrong: str, fix: str) -> None:
        super().__init__(f"{wrong}\nTo fix it: {fix}")


class ContractError(AssertionError):
    """A game breaks the contract. `problems` says what is wrong, and how to fix each thing."""

    def __init__(self, game: str, problems: tuple[str, ...]) -> None:
        super().__init__(game, problems)
        self.problems = problems

    def __str__(self) -> str:
        listed = (
            f"{number}. {textwrap.indent(problem, '   ').lstrip()}"
            for number, problem in enumerate(self.problems, 1)
        )
        return "\n\n".join([f"{self.args[0]} breaks the contract.", *listed])


@dataclass(frozen=True, repr=False)
class Report:
    """What was checked of a game in which nothing was found wrong."""

    game: str
    games: int
    moves: int
    #: The parts of the state that `redeal` hides from seat 0.
    secrets: tuple[str, ...]
    #: What could not be checked, or looks doubtful.
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        verdict = f"{self.game} kept the contract in {self.games} games, {self.moves:,} moves."
        hidden = f"Hidden from seat 0: {', '.join(self.secrets) or 'only the chance to come'}."
        return "\n".join([verdict, hidden, *(f"Note: {note}" for note in self.notes)])
