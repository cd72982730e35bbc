"""Connect Four against OpenSpiel's Python MCTSBot, at equal CPU time."""

import statistics
import time
from random import Random

import numpy as np

from examples.games.connect_four import ConnectFour

from .measuring import Finding, Timed, pace, rate, share

TARGET = 0.60
# The settings of OpenSpiel's own example: its solver is on, and a leaf gets one random rollout.
UCT_C = 2
FIRST_SIMULATIONS = 300


class Rival:
    """MCTSBot on OpenSpiel's own Connect Four, which is written in C++."""

    def __init__(self):
        # Imported here, so that the other measurements run without the `bench` extra.
        import pyspiel
        from open_spiel.python.algorithms import mcts

        self.mcts, self.game = mcts, pyspiel.load_game("connect_four")
        self.simulations = FIRST_SIMULATIONS
        self.seconds = self.moves = self.allowed = 0

    def step(self, state, rng):
        evaluator = self.mcts.RandomRolloutEvaluator(1, rng)
        bot = self.mcts.MCTSBot(self.game, UCT_C, self.simulations, evaluator, random_state=rng)
        start = time.process_time()
        move = bot.step(state)
        self.seconds += time.process_time() - start
        self.moves += len(state.legal_actions()) > 1
        self.allowed += self.simulations
        return int(move)

    def keep_pace_with(self, ours):
        """Set the simulations so that a move takes as long as ours, on average."""
        self.simulations = round(ours.seconds / ours.moves * self.allowed / self.seconds)


def play(ours, rival, seat, seed):
    """Our share of the win. Both engines follow the game, so each checks the other's rules."""
    state, twin = ConnectFour().start(seed), rival.game.new_initial_state()
    our_rng, their_rng = Random(seed), np.random.RandomState(seed)
    while not state.is_over:
        move = ours(state, our_rng) if state.player == seat else rival.step(twin, their_rng)
        state = state.play(move)
        twin.apply_action(move)
    assert twin.is_terminal()
    assert share(seat, state.winners()) == (twin.returns()[seat] + 1) / 2
    rival.keep_pace_with(ours)
    return share(seat, state.winners())


def connect_four(options, bot=lambda game, options: "search"):
    ours, rival, games = Timed(bot(ConnectFour(), options)), Rival(), options.games or 100
    # This game only sets the rival's pace.
    play(ours, rival, 0, options.seed + games)
    shares = [play(ours, rival, n % 2, options.seed + n) for n in range(games)]
    yield Finding(
        f"Connect Four, {ours.bot.name} against MCTSBot: {rate(shares, games)}, "
        f"{pace(ours)} against {pace(rival)} with about {rival.simulations} simulations",
        f"{TARGET:.0%}",
        statistics.fmean(shares) >= TARGET,
    )
