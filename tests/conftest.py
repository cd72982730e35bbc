import gc

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the tests import stays to the end, so the garbage collector need not search it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()
