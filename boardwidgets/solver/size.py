"""Telling early that a game is far too large, from how seldom random games meet."""

from collections.abc import Container, Hashable, Sequence
from math import isqrt

from ..core import State, choice, draw_luck, stream
from .rules import Rules

# A game is refused only if it seems this many times too large, so that a bad sample does no harm.
_MARGIN = 4
_EXPECTED_MEETINGS = 50
_MAX_WALK, _MAX_NEW_IN_A_WALK = 200, 20
_STEPS_PER_VISIT = 6


def is_far_too_large(
    rules: Rules, starts: Sequence[State], listed: Container[Hashable], max_positions: int
) -> bool:
    """The birthday problem: `n` visits among `N` positions meet at least `n² / 2N` times.

    Only positions that are not `listed` count, since all games meet in their first moves.
    """
    needed = isqrt(2 * _MARGIN * max_positions * _EXPECTED_MEETINGS)
    rng, steps, visits, meetings = stream(0, "size"), 0, 0, 0
    seen: dict[Hashable, int] = {}
    while steps < _STEPS_PER_VISIT * needed and meetings < _EXPECTED_MEETINGS:
        if visits >= needed:
            return True
        state, new = rules.sample(choice(starts, rng), draw_luck(rng)), set[Hashable]()
        for _ in range(_MAX_WALK):
            steps += 1
            if state.is_over or len(new) == _MAX_NEW_IN_A_WALK:
                break
            state = state.advance(choice(rules.moves(state), rng))
            if (key := rules.key(state)) not in listed:
                new.add(key)
        visits += len(new)
        for key in new:
            meetings += seen.get(key, 0)
            seen[key] = seen.get(key, 0) + 1
    return False
