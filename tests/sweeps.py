"""Cases that `make test` leaves to `make sweeps`, since it runs a sample of their kind."""

import pytest


def swept(*values, **options):
    return pytest.param(*values, marks=pytest.mark.sweep, **options)
