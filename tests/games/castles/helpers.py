"""Short ways to set a position up and play on from it."""

import boardwidgets as bw

RULES = set(bw.Castles().to_rules()) | {"expansion"}


def position(*castles, **given):
    """Seat 0 decides and seat 1 is the builder, in a two-player game unless told otherwise."""
    rules = {"players": 2} | {
        name: given.pop(name) for name in RULES - {"favours"} if name in given
    }
    usual = {"market": {}, "player": 0, "builder": rules["players"] - 1, "favours": []}
    return bw.Castles(**rules).position(castles=castles, **usual | given)


def after(state, *moves):
    for move in moves:
        state = state.play(move)
    return state


def texts(state):
    return [str(move) for move in state.legal_moves()]


def points(state, seat, source):
    return sum(line.points for line in state.ledger(seat) if line.source == source)


def finished(state):
    """Everyone passes, for nothing if the rules say so, until the game ends."""
    while not state.is_over:
        state = state.play(state.legal_moves()[-1])
    return state
