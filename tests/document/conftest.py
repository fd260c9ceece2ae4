import pytest

from guiapp.document import arranging


@pytest.fixture(autouse=True)
def _application(qapp, monkeypatch):
    monkeypatch.setattr(arranging, "SHORTEST_UNFOLDING", 0.0)
