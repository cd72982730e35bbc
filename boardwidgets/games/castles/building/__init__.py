"""One castle: where a tile may go, and what it scores there."""
