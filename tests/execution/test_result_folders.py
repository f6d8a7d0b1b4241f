import errno
from pathlib import Path

import pytest

from hdarepro.results import load_results
from tests.lab import method_file


@pytest.mark.parametrize(
    "flags",
    [["--trials", 2], ["--methods", "dca"], ["--tasks", "lab:field"], ["--set", "seed=1"]],
    ids=lambda flags: flags[0],
)
def test_a_partial_run_never_replaces_a_fuller_result(lab, flags):
    lab.run(tasks=["lab -> field", "field -> lab"])
    before = lab.trials_file()
    assert "this run goes to" in lab.ok("run", "study.yaml", *flags).err
    assert lab.trials_file() == before
    assert f"run with {flags[0]}" in lab.ok("table", "results/study.partial").out


def test_a_fuller_run_replaces_a_partial_one(lab):
    lab.run("--trials", 1)
    assert len(lab.run().trials) == 6


def test_an_unwritable_output_is_refused_before_any_work(lab):
    assert "cannot write into" in lab.refuses("--out", "lab.csv")


def test_a_full_disk_loses_nothing(lab, monkeypatch):
    folder, write = lab.run().folder, Path.write_bytes
    before = {path: path.read_bytes() for path in folder.iterdir()}

    def fill_up(path, content):
        if b'"format"' in content:  # the manifest, which comes last
            write(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert "No space left on device" in lab.refused("run", lab.config(trials=4))
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert len(lab.cached()) == 8


def test_two_configs_of_one_name_are_refused(lab):
    assert "have the name 'study'" in lab.refuses(lab.config("other.yaml", name="study"))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("change", ["broken method", "other data", "other parameter", "damage"])
def test_a_different_result_is_moved_aside_whole(lab, change):
    lab.write("mine.py", method_file())
    methods = {"mine": {"use": "mine.py:Mine"}}
    folder = lab.run(methods=methods).folder
    (folder / "my notes.txt").write_text("keep")
    if change == "broken method":
        lab.write("mine.py", method_file(fit="typo"))
    elif change == "other data":
        lab.domain("lab", seed=7)
    elif change == "other parameter":  # which changes no score
        lab.config(methods={"mine": methods["mine"] | {"params": {"k": 1}}})
    else:
        (folder / "manifest.json").write_text("{")
    before = contents(folder)
    assert lab.call("run", "study.yaml").err.count("was moved to results/study.earlier/1") == 1
    assert contents("results/study.earlier/1") == before
    assert [result.name for result in load_results("results")] == ["study"]


def test_each_flagged_run_is_kept(lab):
    lab.run(methods=["svm"])
    for cost in (0.001, 0.01, 10):
        lab.ok("run", "study.yaml", "--set", f"methods.svm.params.C={cost}")
    kept = load_results("results") + load_results("results/study.earlier")
    assert sorted(r.manifest.parameters[""]["svm"]["C"] for r in kept) == [0.001, 0.01, 1, 10]


def test_the_same_result_and_a_fuller_one_move_nothing_aside(lab):
    for methods in (["svm"], ["svm"], ["svm", "na"]):
        lab.run(methods=methods)
    assert not Path("results/study.earlier").exists()


def test_a_failed_write_of_a_different_result_leaves_the_old_folder_whole(lab, monkeypatch):
    before, rename = contents(lab.run().folder), Path.rename

    def fail_last(path, target):
        if path.suffix == ".tmp":
            raise OSError(errno.EIO, "Input/output error", str(path))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", fail_last)
    assert "Input/output error" in lab.refused("run", lab.config(seed=1))
    assert contents("results/study") == before
    assert not list(Path("results").glob("*.tmp"))


def test_an_edited_table_is_kept_when_the_result_is_stored_again(lab):
    folder = lab.run().folder
    (folder / "table.tex").write_text("my caption")
    assert "table.kept-1.tex" in lab.ok("run", "study.yaml").err
    assert (folder / "table.kept-1.tex").read_text() == "my caption"


def test_a_result_from_before_the_record_grows_without_copies_of_its_trials(lab):
    folder = lab.run(trials=2).folder
    (folder / ".hdarepro-files").unlink()
    lab.run(trials=3)
    assert {path.name.partition(".")[0] for path in folder.glob("*.kept-*")} == {"table"}
