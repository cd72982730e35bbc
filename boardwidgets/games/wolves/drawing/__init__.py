"""How the table looks, and how a person moves on it."""
