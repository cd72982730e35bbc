"""A study made from a folder of records, such as a class's own games."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from ...core import Game, PlayError, RecordError
from ...core.formats import RECORD, read_file, rule_differences
from ...matches import records
from ...matches.match import tree_of
from ..running.outcomes import Outcome, PlayedGames, compress_moves, result_of

_MAX_NAMED = 20


def load_folder(folder: Path, game: type[Game] | Game | None) -> PlayedGames:
    """Use the finished records that share their rules, and name all other files."""
    skipped: dict[str, str] = {}
    # A list and not a dict, since a student's rules need not be hashable.
    groups: list[tuple[Game, list[Outcome]]] = [(game, [])] if isinstance(game, Game) else []
    for name in file_names(folder):
        try:
            rules, outcome = _read(folder, name, game)
        except (RecordError, PlayError, OSError) as error:
            skipped[name] = str(error)
            continue
        if all(rules != known for known, _ in groups):
            groups.append((rules, []))
        next(held for known, held in groups if known == rules).append(outcome)
    used: list[Outcome] = []
    if groups:
        chosen = game if isinstance(game, Game) else max(groups, key=lambda g: len(g[1]))[0]
        for rules, held in groups:
            if rules == chosen:
                used = _without_copies(held, skipped)
            else:
                skipped |= dict.fromkeys((o.origin[0] for o in held), _difference(rules, chosen))
    skipped = dict(sorted(skipped.items()))
    if not used:
        reasons = list_skipped(skipped)
        raise RecordError("\n".join([f"{folder} holds no record that can be used.", *reasons]))
    if skipped:
        warnings.warn("\n".join(list_skipped(skipped)), stacklevel=3)
    return PlayedGames(chosen, used, skipped=skipped)


def list_skipped(skipped: Mapping[str, str]) -> list[str]:
    """A line for each file that was left out, up to a screenful."""
    lines = [f"Left out {name}: {reason}" for name, reason in skipped.items()]
    if len(lines) > _MAX_NAMED:
        lines[_MAX_NAMED:] = [f"Left out {len(lines) - _MAX_NAMED} more."]
    return lines


def file_names(folder: Path) -> list[str]:
    """The files in it and below, less the hidden ones that Jupyter and macOS leave about."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    return sorted(
        path.as_posix() for path in found if not any(part.startswith(".") for part in path.parts)
    )


def _read(folder: Path, name: str, game: type[Game] | Game | None) -> tuple[Game, Outcome]:
    if not (folder / name).is_file():
        raise RecordError("It is not a file that can be read.")
    match = records.from_record(read_file(folder / name, RECORD, records.MAX_BYTES), game)
    if tree_of(match).set_up or match.seed is None:
        raise RecordError("The game starts from a set-up position.")
    if not match.states[-1].is_over:
        raise RecordError("The game is unfinished.")
    scores, winners = result_of(match.states[-1], len(match.moves), match.seed)
    turns = len({state.turn for state in match.states[:-1]})
    moves, origin = compress_moves([str(move) for move in match.moves]), (name, *match.names)
    return match.game, Outcome(match.seed, match.seats, scores, winners, turns, moves, None, origin)


def _without_copies(outcomes: list[Outcome], skipped: dict[str, str]) -> list[Outcome]:
    """Each player of a game may hand in its record, but it counts once."""
    firsts: dict[tuple[int, bytes], Outcome] = {}
    for outcome in outcomes:
        first = firsts.setdefault((outcome.seed, outcome.moves), outcome)
        if first is not outcome:
            skipped[outcome.origin[0]] = f"It is the same game as {first.origin[0]}."
    return list(firsts.values())


def _difference(rules: Game, chosen: Game) -> str:
    if type(rules) is not type(chosen):
        return f"It has other rules: it is {type(rules).__name__}, not {type(chosen).__name__}."
    return f"It has other rules: {rule_differences(rules, chosen)}."
