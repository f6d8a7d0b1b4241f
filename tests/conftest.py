import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

pytest.register_assert_rewrite("tests.lab")
from tests.lab import Lab  # noqa: E402

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def one_blas_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder that holds data/ and reference-outputs/, neither of which is in the repository."""
    folder = Path(os.environ.get("HDAREPRO_SHARED", ROOT.parent / "shared")).resolve()
    if not (folder / "data").is_dir():
        pytest.skip("needs the benchmark data and reference outputs: set HDAREPRO_SHARED")
    return folder


@pytest.fixture
def lab_with_workers(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path, capfd)


@pytest.fixture
def lab(lab_with_workers, without_workers):
    return lab_with_workers
