"""`Study`: making one, storing it, and the questions as its methods."""
