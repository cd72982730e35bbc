"""Simulation, statistics and plots. Users reach these through `bw`.

Worker processes import this package and its parts, so no `__init__` here imports anything.
"""

__all__: list[str] = []
