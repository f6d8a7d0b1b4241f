from pathlib import Path

import pytest

from hdarepro.usercode.fingerprint import library_versions
from tests.lab import CONFIG, method_file


def counts(lab, *flags, **changes):
    return lab.ok("run", lab.config(**changes), "--dry-run", *flags).out.splitlines()[-1]


def test_a_dry_run_counts_the_cached_cells_and_writes_nothing(lab):
    assert counts(lab) == "6 distinct jobs: 0 cached, 6 to compute"
    assert not lab.cached()
    assert not Path("results").exists()
    lab.run("--trials", 2)
    assert counts(lab) == "6 distinct jobs: 4 cached, 2 to compute"


def test_a_dry_run_says_how_the_costly_methods_grow(lab):
    said = lab.ok("run", lab.config(methods={"svm": {}, "shfa": {}}), "--dry-run").out
    assert "shfa: memory grows as the square of the rows" in said
    assert "svm:" not in said


def test_a_cell_does_not_depend_on_the_rest_of_the_run(lab):
    alone = lab.run("--no-cache", methods={"dca": CONFIG["methods"]["dca"]}, trials=2).trials
    among = lab.run("--no-cache", tasks=["field -> lab", "lab -> field"]).trials
    among = among.query("source == 'lab' and method == 'dca' and trial < 3")
    assert among.reset_index(drop=True).equals(alone)


@pytest.mark.parametrize(
    ("setting", "cached"),
    [
        ("title=Another", 6),
        ("name=another", 6),
        ("methods.dca.label=Ours", 6),
        ("methods.dca.params.rho=2", 3),
        ("methods.dca.control=noise_source", 3),
        ("target.preprocess=[l2]", 0),
        ("source.per_class=9", 0),
        ("seed=1", 0),
    ],
)
def test_the_key_covers_what_changes_a_result_and_no_more(lab, setting, cached):
    lab.run()
    assert f" {cached} cached" in counts(lab, "--set", setting)


def test_the_key_covers_the_data_and_the_libraries(lab, monkeypatch):
    lab.run()
    with monkeypatch.context() as patch:
        patch.setitem(library_versions(), "numpy", "0.1")
        assert " 0 cached" in counts(lab)
    lab.domain("field", seed=3)
    assert " 0 cached" in counts(lab)


def test_a_damaged_entry_is_computed_again(lab):
    lab.run()
    before, (first, second, *_) = lab.trials_file(), lab.cached()
    first.write_bytes(first.read_bytes()[:-9])
    second.write_text("<html>")
    err = lab.ok("run", "study.yaml").err
    assert (err.count("is damaged"), "4 cached, 2 to compute" in err) == (2, True)
    assert lab.trials_file() == before


def test_a_failed_cell_is_shown_as_such_and_the_others_go_on(lab):
    lab.write("mine.py", method_file(fit="1 / 0"))
    config = lab.config(methods={"mine": {"use": "mine.py:Mine"}, "softmax": {}})
    code, out, err = lab.call("run", config)
    assert (code, "3 of 3 failed" in out, "±" in out) == (1, True, True)
    assert "ZeroDivisionError: division by zero (mine.py, line 13)" in err
    assert len(lab.cached()) == 3


def test_an_unwritable_cache_costs_one_warning(lab):
    lab.write("cache", "a file in the folder's place")
    assert lab.ok("run", lab.config()).err.count("going on without the cache") == 1
    assert len(lab.result().trials) == 6
