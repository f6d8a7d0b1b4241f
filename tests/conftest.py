import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from hdarepro.datasets.catalogue import dataset_files, find_dataset
from hdarepro.errors import InputError

pytest.register_assert_rewrite("tests.lab")
from tests.lab import Lab  # noqa: E402

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "tests" / "reference"
DATA = Path(os.environ.get("HDAREPRO_DATA") or ROOT / "data").expanduser().resolve()
FETCH = "needs benchmark files: run `hdarepro data fetch`, or set HDAREPRO_DATA"
CATALOGUE_FILES = [file for name in dataset_files() for file in find_dataset(name).files]
LARGE_FILES = [
    f"office-caltech10/{name}.mat"
    for name in ("amazon_decaf", "caltech_decaf", "googlenet/caltech10")
]

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def one_blas_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def benchmarks(tmp_path_factory):
    """The user's data directory, less the files for which the stored results use a stand-in."""
    if not any(DATA.glob("*/*.mat")):
        pytest.skip(FETCH)
    folder = tmp_path_factory.mktemp("benchmarks")
    for name in set(CATALOGUE_FILES) - set(LARGE_FILES):
        if (DATA / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(DATA / name)
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A test that fails for want of one benchmark file is skipped."""
    try:
        return (yield)
    except (OSError, InputError, AssertionError) as error:
        missing = (name for name in CATALOGUE_FILES if not (DATA / name).exists())
        if "benchmarks" in item.fixturenames and any(
            name in f"{error} {error.__context__}" and name not in LARGE_FILES for name in missing
        ):
            pytest.skip(FETCH)
        raise


@pytest.fixture
def lab_with_workers(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path, capfd)


@pytest.fixture
def lab(lab_with_workers, without_workers):
    return lab_with_workers
