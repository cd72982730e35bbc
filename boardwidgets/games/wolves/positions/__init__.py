"""Positions that come from outside a game: set up by hand, or stored."""
