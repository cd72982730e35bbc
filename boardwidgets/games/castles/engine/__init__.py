"""The rules at work: dealing, legal moves, turns and scoring."""
