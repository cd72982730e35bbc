"""Advice for bots and for the analysis. Nothing here changes the rules."""
