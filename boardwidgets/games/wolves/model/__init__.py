"""What the game is made of: its rules, pieces, moves and positions."""
