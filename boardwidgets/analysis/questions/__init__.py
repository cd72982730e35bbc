"""The questions that a study answers from the games that it holds."""
