"""What the tests and the docstrings' examples share."""

import pytest


@pytest.fixture(autouse=True)
def private_directories(request, tmp_path, monkeypatch):
    """No test reads the user's data or cache, or reaches the network, unless it says so."""
    monkeypatch.setenv("HDAREPRO_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("HDAREPRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HDAREPRO_OFFLINE", "1")
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(tmp_path)
