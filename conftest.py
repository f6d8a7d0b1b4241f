"""What the tests and the docstrings' examples share."""

import pytest

from hdarepro.execution.worker import Workers
from hdarepro.protocol.job import compute


@pytest.fixture(autouse=True)
def private_directories(request, tmp_path, monkeypatch):
    """No test reads the user's data or cache, or reaches the network, unless it says so."""
    monkeypatch.setenv("HDAREPRO_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("HDAREPRO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HDAREPRO_OFFLINE", "1")
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(tmp_path)
        request.getfixturevalue("without_workers")


@pytest.fixture
def without_workers(monkeypatch):
    """Jobs are computed in this process, which saves each test the start of a worker."""
    monkeypatch.setattr(Workers, "compute", lambda self, job: compute(job, self._domains))
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
