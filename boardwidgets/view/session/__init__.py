"""What the players of one match share. It knows no viewer, step on show or host."""
