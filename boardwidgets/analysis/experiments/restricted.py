"""Does this option matter? Restricted play, after Jaffe and others (2012)."""

from collections.abc import Mapping, Sequence

from pandas import DataFrame

from ...bots.base import BotLike, name_of
from ...core import Game, check_seed
from ...core.errors import nearest
from ..arguments import check_bot, game_only
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis
from ..questions.lineup import WhoPlayed
from ..running.handicaps import Ban, PrefixBan, Restricted, read_ban
from ..running.schedules import Schedule, first_seed
from ..running.workers import attach
from ..studies.simulation import play_paired
from ..studies.study import Study
from ..wording import listed, percent, percent_change, quoted, signed, with_range
from .duels import CHALLENGE_COLUMNS, Challenge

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
        attach(error, "studies", played, len(free), "seed")
        raise
    challenges = {
        name: Challenge.of("restricted", study, free)
        for name, study in zip(bans, studies, strict=True)
    }
    tests = 2 * len(challenges)
    table = DataFrame(
        [
            (
                name,
                *challenge.row(tests),
                challenge.win_change.is_clear(tests) or challenge.score_change.is_clear(tests),
            )
            for name, challenge in challenges.items()
        ],
        columns=["forbidden", *CHALLENGE_COLUMNS, "clear"],
    )
    names = [f"No “{name}”" for name in challenges]
    wins = [challenge.win_change.interval(tests) for challenge in challenges.values()]
    scores = [challenge.score_change.interval(tests) for challenge in challenges.values()]
    panels = {
        "wins": ForestPlot(
            "Wins, when restricted", "Change in percentage points", names, wins, percent_change, 0
        ),
        "score": ForestPlot("Score, when restricted", "Change in points", names, scores, signed, 0),
    }
    if not any(
        challenge.is_contest or challenge.win_change.clarity or challenge.win_change.standard_error
        for challenge in challenges.values()
    ):
        del panels["wins"]
    unchanged = all(study._games == free._games for study in studies)
    who_played = WhoPlayed.of(game.start(0), [(name_of(bot), bot)])
    finding = _finding(challenges, tests, len(free), unchanged, who_played) + who_played.caveat
    return Analysis(table, finding, panels, (6.2, height_for(len(challenges), minimum=2.6)))


def _check_spelling(ban: Ban, study: Study) -> None:
    """Refuse words that begin no legal move, or a typo would pass for "it does not matter"."""
    if not isinstance(ban, PrefixBan):
        return
    unseen, seen = list(ban.prefixes), set[str]()
    for index in range(len(study)):
        states = study.match(index).states[:-1]
        texts = {f"{move} " for state in states for move in state.legal_moves()}
        unseen = [words for words in unseen if not any(text.startswith(words) for text in texts)]
        if not unseen:
            return
        length = len(unseen[0].split())
        seen.update(" ".join(text.split()[:length]) for text in texts)
    words = unseen[0].strip()
    raise ValueError(
        f"No legal move in {len(study):,} games began with {words!r}. "
        f"Did you mean {nearest(words, sorted(seen))!r}?"
    )


def _finding(
    challenges: dict[str, Challenge], tests: int, games: int, unchanged: bool, who_played: WhoPlayed
) -> str:
    everything = listed([quoted(name) for name in challenges])
    if unchanged:
        return (
            f"Forbidding {everything} changed none of {games:,} games: {who_played} does without."
        )
    effects = []
    for name, challenge in sorted(challenges.items(), key=lambda item: -item[1].win_change.clarity):
        if challenge.win_change.is_clear(tests):
            wins, usual = (
                with_range(challenge.win.interval(tests), percent),
                challenge.usual_win.value,
            )
            effects.append(f"without {quoted(name)} wins {wins}, not {percent(usual)}")
        elif challenge.score_change.is_clear(tests):
            points = with_range(challenge.score_change.interval(tests), signed, "points")
            effects.append(f"without {quoted(name)} scores {points}, with no clear change in wins")
    if not effects:
        question = f"whether forbidding {everything} matters to {who_played}"
        return f"These {games:,} seeds cannot tell {question}."
    told = "; and ".join(effects[:_MAX_EFFECTS])
    if len(challenges) > min(len(effects), _MAX_EFFECTS):
        told += f". Of {len(challenges)} restrictions, the data can tell that {len(effects)} "
        told += "matters" if len(effects) == 1 else "matter"
    return f"On {games:,} seeds, {who_played} {told}."
