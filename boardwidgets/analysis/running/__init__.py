"""Playing games in worker processes, which must not load pandas, SciPy or matplotlib."""
