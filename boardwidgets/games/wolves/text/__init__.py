"""The game in words: what a move did, and why one is refused."""
