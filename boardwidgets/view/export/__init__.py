"""A board as a picture or as HTML."""
