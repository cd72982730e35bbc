"""After any run of clicks, the person to move can move, and nobody else's hand is on show."""

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import boardwidgets as bw
from tests.board import wire
from tests.board.small import short_wolves

SEATINGS = [["human", "human"], ["human", "greedy"], ["greedy", "human", "human"]]
ANY = st.integers(0, 99)


class Clicks(RuleBasedStateMachine):
    @initialize(seats=st.sampled_from(SEATINGS), seed=ANY)
    def sit_down(self, seats, seed):
        self.humans = [seat for seat, who in enumerate(seats) if who == "human"]
        self.board = bw.Board(short_wolves(len(seats)), seats, seed)
        #: The person who last lifted the cover, and so has the screen.
        self.holder = self.humans[0] if len(self.humans) == 1 else None
        #: The finished line that someone is looking round as a viewer of their choice.
        self.reviewed = None
        #: Whether there has been a moment with no line left to finish.
        self.has_ended = False

    def teardown(self):
        if hasattr(self, "board"):
            self.board.close()

    @property
    def values(self):
        return self.board.get_state()

    @property
    def is_finished(self):
        return self.board.match.states[-1].is_over

    def click(self, kind, text=""):
        self.board.set_state(wire.request(self.values, kind, text))
        assert self.board.error is None
        # The mover sees their move land, and then passes the screen on.
        if (seat := self.values["_status"]["next_viewer"]) is not None:
            assert self.board.viewer != seat
            self.board.set_state({"viewer": seat})

    @rule()
    def lift_the_cover(self):
        if wire.is_covered(self.values):
            self.holder = self.board.viewer
            self.board.set_state(wire.uncover(self.values))

    @rule(choice=ANY, count=st.sampled_from([1, 1, 2, 40]))
    def move_or_branch(self, choice, count):
        for _ in range(count):
            state = self.board.state
            if state.player not in self.humans:
                return
            if self.reviewed:
                self.board.set_state({"viewer": state.player})
            self.lift_the_cover()
            moves = sorted(wire.offered(self.values["_status"]))
            assert moves == sorted(map(str, state.legal_moves()))
            self.click("move", moves[choice % len(moves)])
            self.shows_the_right_hand()

    @rule(line=ANY, step=ANY)
    def step(self, line, step):
        lines = self.board.match.variations
        line %= len(lines)
        self.board.set_state({"_line": line, "step": step % len(lines[line].states)})

    @rule(step=ANY, choice=ANY)
    def finish_a_variation_and_look_back(self, step, choice):
        self.move_or_branch(0, 3)
        self.board.set_state({"step": step % len(self.board.match.states)})
        self.move_or_branch(choice, 40)
        for back in range(self.board.step)[:-4:-1]:
            self.board.set_state({"step": back})
            self.shows_the_right_hand()

    @rule(kind=st.sampled_from(["undo", "redo", "promote"]))
    def edit(self, kind):
        self.click(kind)

    @precondition(lambda self: len(self.board.match.variations) > 1)
    @rule()
    def delete(self):
        self.click("delete")

    @precondition(lambda self: self.is_finished)
    @rule(viewer=st.sampled_from([None, 0, 1]))
    def choose_a_viewer(self, viewer):
        """The page offers this once the game is over."""
        self.board.set_state({"viewer": viewer})
        self.reviewed = self.board.match.states[-1]
        assert self.board.viewer == viewer

    @invariant()
    def draws_for_the_viewer(self):
        board = self.board
        shown = wire.frames(self.values)[board.step]["panels"]
        assert shown == wire.drawings(board.state, board.viewer, board._presenter.names)

    @invariant()
    def shows_the_right_hand(self):
        board, values = self.board, self.values
        if self.reviewed is not board.match.states[-1]:
            self.reviewed = None
        self.has_ended |= all(line.states[-1].is_over for line in board.match.variations)
        if self.reviewed:
            if len(self.humans) > 1 and not self.has_ended and board.viewer != self.holder:
                assert wire.is_covered(values)
            return
        assert board.viewer in self.humans
        if board.state.player in self.humans:
            assert board.viewer == board.state.player
            assert wire.is_covered(values) or values["_status"]["choices"]
        if not (self.is_finished and self.has_ended) and not wire.is_covered(values):
            assert board.viewer == self.holder


TestClicks = Clicks.TestCase
TestClicks.settings = settings(
    max_examples=15,
    stateful_step_count=15,
    derandomize=True,
    deadline=None,
    database=None,
    # Shrinking a failed run takes minutes.
    phases=[Phase.generate],
)
