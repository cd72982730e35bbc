"""What a game is made of: its rules, pieces, moves and the bare position."""
