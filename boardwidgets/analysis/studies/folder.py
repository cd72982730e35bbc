"""A study made from a folder of records, such as a class's own games."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ...core import Game, PlayError, RecordError
from ...core.added_rules import corrections
from ...core.data import encode
from ...core.formats import RECORD, read_file, rule_differences
from ...matches import records
from ...matches.hand_ins import File, list_skipped, replaced, unpacked
from ..running.outcomes import PlayedGame, played_game
from .study import Study


class _Record(NamedTuple):
    game: Game
    played: PlayedGame


def load_folder(folder: Path, game: type[Game] | Game | None, rescore: bool) -> Study:
    """Use the finished records of a folder or a zip that share their rules, and name the rest."""
    usable: dict[File, _Record] = {}
    with unpacked(folder) as download:
        skipped = download.skipped
        for file in download.files:
            try:
                data = read_file(file.path, RECORD, records.MAX_BYTES)
                match = records.from_record(data, game, rescore=rescore)
                usable[file] = _Record(match.game, played_game(match, file.name))
            except (RecordError, PlayError, OSError) as error:
                skipped[file.name] = str(error)
        skipped |= replaced(download, usable)
    found = [record for file, record in usable.items() if file.name not in skipped]
    used: list[PlayedGame] = []
    if found:
        chosen = game if isinstance(game, Game) else _commonest([record.game for record in found])
        for rules, played in found:
            if _same_rules(rules, chosen):
                used.append(played._replace(rules=_own_corrections(rules, chosen) or None))
            else:
                skipped[played.origin[0]] = _difference(rules, chosen)
        used = _without_copies(used, skipped)
    skipped = dict(sorted(skipped.items()))
    if not used:
        reasons = list_skipped(skipped)
        raise RecordError("\n".join([f"{folder} holds no record that can be used.", *reasons]))
    if skipped:
        warnings.warn("\n".join(list_skipped(skipped)), stacklevel=3)
    return Study(chosen, used, skipped=skipped)


def _commonest(games: list[Game]) -> Game:
    """The rules that most of these share. Of their corrections, the newest values are taken."""
    # A list and not a dict, since a student's rules need not be hashable.
    groups: list[list[Game]] = []
    for game in games:
        if group := next((group for group in groups if _same_rules(game, group[0])), None):
            group.append(game)
        else:
            groups.append([game])
    largest = max(groups, key=len)
    return min(largest, key=lambda game: len(_own_corrections(game, type(game))))


def _same_rules(game: Game, other: Game) -> bool:
    if type(game) is not type(other) or not _own_corrections(game, other):
        return game == other
    return replace(game, **{name: getattr(other, name) for name in corrections(game)}) == other


def _own_corrections(game: Game, usual: Game | type[Game]) -> dict[str, Any]:
    """Those in which a game differs from another, or from the defaults of its class."""
    values = {name: getattr(game, name) for name in corrections(game)}
    return {name: encode(value) for name, value in values.items() if value != getattr(usual, name)}


def _without_copies(played_games: list[PlayedGame], skipped: dict[str, str]) -> list[PlayedGame]:
    """Each player of a game may hand in its record, but it counts once."""
    firsts: dict[tuple[int, bytes], PlayedGame] = {}
    for played in played_games:
        first = firsts.setdefault((played.seed, played.moves), played)
        if first is not played:
            skipped[played.origin[0]] = f"It is the same game as {first.origin[0]}."
    return list(firsts.values())


def _difference(rules: Game, chosen: Game) -> str:
    if type(rules) is not type(chosen):
        return f"It has other rules: it is {type(rules).__name__}, not {type(chosen).__name__}."
    return f"It has other rules: {rule_differences(rules, chosen)}."
