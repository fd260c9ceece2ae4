import pytest


@pytest.fixture(autouse=True)
def can_measure_text(qapp):
    """Qt needs its application before any font."""
