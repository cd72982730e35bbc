"""Simulation, statistics and plots. Users reach these through `bw`.

Worker processes import this package and its parts, so this file imports nothing.
"""

__all__: list[str] = []
