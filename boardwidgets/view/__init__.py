"""From states to the page: sessions, their presenters, and exports. Standard library only."""
