"""Checking that a game keeps the engine contract."""

import operator
import random

from ..core import Game, brief
from ..matches.match import rules_of
from . import hash_order, laws, leaks
from .checkup import Breach, Checkup, ContractError, Report, play_out

__all__ = ["ContractError", "Report", "check_game"]

# After a fault in one stage, the later ones would report only its echoes.
_STAGES = (
    (play_out,),
    (laws.scores_have_their_form,),
    (laws.states_stay,),
    (laws.games_repeat,),
    (laws.moves_have_texts, laws.components_can_be_printed),
    (leaks.declarations_are_true,),
    (
        laws.scores_add_up,
        laws.dice_follow_the_seed,
        laws.controls_are_legal,
        laws.data_comes_back,
        laws.records_come_back,
        laws.greedy_finishes,
        hash_order.order_is_fixed,
        leaks.dice_are_renewed,
        leaks.views_keep_secrets,
        leaks.sentences_keep_secrets,
        leaks.redeal_covers_the_unseen,
    ),
    (
        laws.note_mutable_fields,
        leaks.note_undeclared,
        laws.note_answers_in_a_turn,
        laws.greedy_beats_random,
    ),
)


def check_game(game: Game, *, games: int | None = None, seed: int = 0) -> Report:
    """Play some games and check the contract. Raises `ContractError`, saying what to fix.

    By default it plays from 3 to 30 games: fewer of a long game. More `games` find rarer faults.
    """
    game = rules_of(game)
    if games is not None and operator.index(games) < 1:
        raise ValueError(f"games is at least 1, not {brief(games)}.")
    checkup = Checkup(game, operator.index(seed), games)
    before = random.getstate()
    try:
        for stage in _STAGES:
            breaches = []
            for check in stage:
                try:
                    with checkup.watching():
                        check(checkup)
                except Breach as breach:
                    breaches.append(breach)
            if breaches:
                problems = tuple(dict.fromkeys(map(str, breaches)))
                cause = next((breach.__cause__ for breach in breaches if breach.__cause__), None)
                raise ContractError(type(game).__name__, problems) from cause
    finally:
        random.setstate(before)
    moves, secrets = sum(map(len, checkup.playouts)), leaks.secrets_in_words(checkup)
    return Report(type(game).__name__, len(checkup.playouts), moves, secrets, (*checkup.notes,))
