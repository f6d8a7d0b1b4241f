import pytest

from hdarepro.execution import batch
from tests.lab import method_file


@pytest.mark.parametrize(("gigabytes", "expected"), [(100, 8), (7, 3), (3, 1)])
def test_there_are_no_more_workers_than_fit_in_memory(lab, monkeypatch, gigabytes, expected):
    lab.write("mine.py", f"{method_file()}\n    def memory_needed(self, sizes): return 2 * 10**9\n")
    counts, compute = [], batch.compute_locally

    def spy(jobs, domains, n_workers, timeout):
        counts.append(n_workers)
        return compute(jobs, domains, 1, timeout)

    monkeypatch.setattr(batch, "compute_locally", spy)
    monkeypatch.setattr(batch, "memory_limit", lambda: gigabytes * 10**9)
    lab.ok("run", lab.config(methods={"mine": {"use": "mine.py:Mine"}}), "--jobs", 8)
    assert counts == [expected]


def test_running_out_of_memory_is_a_clear_error(lab, monkeypatch):
    lab.write("mine.py", method_file(fit="np.empty(2**55)"))
    code, _, err = lab.call("run", lab.config(methods={"mine": {"use": "mine.py:Mine"}}))
    assert (code, "error: out of memory" in err) == (1, True)
    monkeypatch.setattr("hdarepro.planning.inputs.own_domains", lambda *_: bytearray(2**60))
    assert "out of memory" in lab.refused("run", "study.yaml")
