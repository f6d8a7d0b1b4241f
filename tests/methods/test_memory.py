from types import SimpleNamespace

import pytest

from hdarepro.errors import InputError
from hdarepro.methods import TSL, Softmax
from hdarepro.methods.base import Sizes, check_memory, memory_limit
from hdarepro.methods.base import problem as memory
from tests.problems import blobs

resource = pytest.importorskip("resource")


@pytest.fixture(autouse=True)
def machine_of_64_gb(tmp_path, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=64 * 10**9))
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (resource.RLIM_INFINITY,) * 2)
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": "3000"}, 3000),
        ("0::/hidden", {"memory.max": "2000"}, 2000),
        ("5:cpu:/x\n4:memory:/job\n0::/", {"memory/job/memory.limit_in_bytes": "1000"}, 1000),
        ("0::/", {"memory.max": "max"}, 64 * 10**9),
    ],
    ids=["version 2, above", "container", "version 1", "no limit"],
)
def test_the_limit_is_that_of_the_tightest_cgroup(tmp_path, own, files, expected):
    for name, text in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory_limit() == expected


def test_the_guard_honours_a_ulimit(monkeypatch):
    sizes = Sizes(12_000, 0, 12_000, 5, 5, 3)
    assert check_memory(TSL(), sizes) > 8e9
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (5 * 10**9, resource.RLIM_INFINITY))
    with pytest.raises(InputError, match=r"this process may use 5\.0 GB"):
        check_memory(TSL(), sizes)


def test_running_out_of_memory_is_an_input_error_and_still_a_memory_error():
    class Greedy(Softmax):
        def _fit(self, problem):
            raise MemoryError

    data, _ = blobs()
    with pytest.raises(InputError, match=r"Greedy ran out of memory.*use fewer rows"):
        Greedy().fit(**data)
    with pytest.raises(MemoryError, match="Greedy ran out of memory"):
        list(Greedy().fit_grid([{"C": 1.0}], **data))
