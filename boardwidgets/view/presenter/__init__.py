"""One person's view of a session, as the values that a page needs."""
