"""How the game is played: dealing, legal moves, turns and scoring."""
