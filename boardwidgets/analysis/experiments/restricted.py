"""Does this option matter? Restricted play, after Jaffe and others (2012)."""

from collections.abc import Mapping, Sequence

from pandas import DataFrame

from ...bots.base import BotLike, name_of
from ...core import Game, check_seed
from ...core.errors import nearest
from ..arguments import check_bot, game_only
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis
from ..questions.lineup import Lineup
from ..running.handicaps import Ban, PrefixBan, Restricted, read_ban
from ..running.outcomes import PlayedGames
from ..running.schedules import Schedule, first_seed
from ..studies.simulation import as_studies, keep, play_paired
from ..wording import listed, percent, percent_change, quoted, signed, with_range
from .duels import COLUMNS, Duel

Forbidden = str | Sequence[str] | Ban

_MAX_EFFECTS = 2


def restricted_play(
    game: Game,
    forbid: Forbidden | Mapping[str, Forbidden],
    bot: BotLike = "greedy",
    games: int = 500,
    seed: int | None = None,
    jobs: int | None = None,
    *,
    progress: bool = True,
) -> Analysis:
    """Forbid one seat some moves, and measure what that costs it against free bots.

    `forbid` is the first words of those moves, a list of such texts, or a function
    `(state, move) -> bool`. A dict from names to any of these tries each in turn.
    """
    game, bot, seed = game_only(game), check_bot(bot), check_seed(seed)
    if isinstance(forbid, Mapping):
        bans = {str(name): read_ban(moves)[1] for name, moves in forbid.items()}
    else:
        bans = dict([read_ban(forbid)])
    if not bans:
        raise ValueError("forbid is empty. Name the first words of some moves.")
    # The free seat is wrapped as well, so that both games draw the same chance until they part.
    schedules = {
        name: Schedule.one_against(
            game, ("restricted", Restricted(bot, ban)), ("free", bot), first_seed(seed)
        )
        for name, ban in {"free": None, **{f"no {name}": ban for name, ban in bans.items()}}.items()
    }
    played = play_paired(schedules, games, seed, jobs, progress)
    free, *studies = played.values()
    try:
        for ban in bans.values():
            _check_spelling(ban, free)
    except ValueError as error:
        keep(error, "studies", as_studies(played), len(free.outcomes), "seed")
        raise
    duels = {
        name: Duel.of("restricted", study, free) for name, study in zip(bans, studies, strict=True)
    }
    tests = 2 * len(duels)
    table = DataFrame(
        [
            (
                name,
                *duel.row(tests),
                duel.win_change.is_clear(tests) or duel.score_change.is_clear(tests),
            )
            for name, duel in duels.items()
        ],
        columns=["forbidden", *COLUMNS, "clear"],
    )
    names = [f"No “{name}”" for name in duels]
    wins = [duel.win_change.interval(tests) for duel in duels.values()]
    scores = [duel.score_change.interval(tests) for duel in duels.values()]
    panels = {
        "wins": ForestPlot(
            "Wins, when restricted", "Change in percentage points", names, wins, percent_change, 0
        ),
        "score": ForestPlot("Score, when restricted", "Change in points", names, scores, signed, 0),
    }
    if not any(
        duel.is_contest or duel.win_change.clarity or duel.win_change.standard_error
        for duel in duels.values()
    ):
        del panels["wins"]
    unchanged = all(study.outcomes == free.outcomes for study in studies)
    lineup = Lineup.of(game.start(0), [(name_of(bot), bot)])
    finding = _finding(duels, tests, len(free.outcomes), unchanged, lineup) + lineup.caveat
    return Analysis(table, finding, panels, (6.2, height_for(len(duels), minimum=2.6)))


def _check_spelling(ban: Ban, study: PlayedGames) -> None:
    """Refuse words that begin no legal move, or a typo would pass for "it does not matter"."""
    if not isinstance(ban, PrefixBan):
        return
    unseen, seen = list(ban.prefixes), set[str]()
    for index in range(len(study.outcomes)):
        states = study.match(index).states[:-1]
        texts = {f"{move} " for state in states for move in state.legal_moves()}
        unseen = [words for words in unseen if not any(text.startswith(words) for text in texts)]
        if not unseen:
            return
        length = len(unseen[0].split())
        seen.update(" ".join(text.split()[:length]) for text in texts)
    words = unseen[0].strip()
    raise ValueError(
        f"No legal move in {len(study.outcomes):,} games began with {words!r}. "
        f"Did you mean {nearest(words, sorted(seen))!r}?"
    )


def _finding(
    duels: dict[str, Duel], tests: int, games: int, unchanged: bool, lineup: Lineup
) -> str:
    everything = listed([quoted(name) for name in duels])
    if unchanged:
        return f"Forbidding {everything} changed none of {games:,} games: {lineup} does without."
    effects = []
    for name, duel in sorted(duels.items(), key=lambda item: -item[1].win_change.clarity):
        if duel.win_change.is_clear(tests):
            wins, usual = with_range(duel.win.interval(tests), percent), duel.usual_win.value
            effects.append(f"without {quoted(name)} wins {wins}, not {percent(usual)}")
        elif duel.score_change.is_clear(tests):
            points = with_range(duel.score_change.interval(tests), signed, "points")
            effects.append(f"without {quoted(name)} scores {points}, with no clear change in wins")
    if not effects:
        question = f"whether forbidding {everything} matters to {lineup}"
        return f"These {games:,} seeds cannot tell {question}."
    told = "; and ".join(effects[:_MAX_EFFECTS])
    if len(duels) > min(len(effects), _MAX_EFFECTS):
        told += f". Of {len(duels)} restrictions, the data can tell that {len(effects)} "
        told += "matters" if len(effects) == 1 else "matter"
    return f"On {games:,} seeds, {lineup} {told}."
