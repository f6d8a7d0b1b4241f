import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hdarepro.errors import InputError
from hdarepro.results import load_results
from hdarepro.results.stored import save_result

FORMAT_1 = Path(__file__).with_name("format_1")


def test_format_1_opens_whole(lab):
    (result,) = load_results(FORMAT_1)
    for name, table in (("trials", result.trials), ("diagnostics", result.diagnostics)):
        raw = pd.read_csv(FORMAT_1 / f"{name}.csv")
        assert list(table.columns[: raw.shape[1]]) == list(raw.columns)
        numbers = raw.select_dtypes("number").dropna(axis=1, how="all").columns
        np.testing.assert_array_equal(table[numbers], raw[numbers])
    assert lab.ok("table", FORMAT_1).out == (FORMAT_1 / "table.txt").read_text("utf-8")
    assert "Claims" in lab.ok("compare", FORMAT_1).out


def test_the_stored_predictions_give_the_stored_accuracies(lab):
    result, truth = lab.run(), pd.read_csv("field.csv").label.to_numpy()
    assert lab.trials_file().startswith(b"source,target,variant,method,trial,accuracy,")
    with np.load(result.folder / "predictions.npz") as file:
        right = pd.Series(100 * (file["prediction"] == truth[file["row"] - 1]))
        np.testing.assert_allclose(right.groupby(file["cell"]).mean(), result.trials.accuracy)
    assert str(lab.folder) not in (result.folder / "manifest.json").read_text("utf-8")


def test_a_checkout_with_crlf_opens(lab):
    shutil.copytree(FORMAT_1, "copy")
    for path in Path("copy").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert lab.ok("table", "copy").out == lab.ok("table", FORMAT_1).out


@pytest.mark.parametrize("name", ["trials.csv", "diagnostics.csv", "manifest.json"])
@pytest.mark.parametrize("damage", ["last line", "empty", "binary", "gone"])
def test_a_damaged_file_is_named(lab, name, damage):
    path = Path(shutil.copytree(FORMAT_1, "copy"), name)
    lines = path.read_bytes().splitlines(keepends=True)
    path.unlink()
    if damage != "gone":
        path.write_bytes(
            {"last line": b"".join(lines[:-1]), "empty": b"", "binary": b"\xff"}[damage]
        )
    assert f"{name} is damaged" in lab.refused("table", "copy")


def test_a_newer_format_is_refused(lab):
    path = Path(shutil.copytree(FORMAT_1, "copy"), "manifest.json")
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 99}))
    assert "needs a newer hdarepro" in lab.refused("table", "copy")


def test_a_folder_without_results_is_refused(lab):
    assert "holds no results" in lab.refused("table", ".")
    assert "is not a folder of results" in lab.refused("report", "nowhere")


def test_a_damaged_folder_raises_unless_the_caller_takes_the_error(lab):
    for name in ("a", "b"):
        shutil.copytree(FORMAT_1, f"results/{name}")
    Path("results/a/trials.csv").write_text("")
    with pytest.raises(InputError, match="is damaged"):
        load_results("results")
    errors = []
    assert [result.name for result in load_results("results", errors.append)] == ["b"]
    assert len(errors) == 1


@pytest.mark.parametrize("n_renames", [1, 2, 4])
def test_a_kill_between_two_renames_leaves_a_whole_result(lab, monkeypatch, n_renames):
    old = lab.run()
    new, done, rename = replace(old, trials=old.trials.assign(accuracy=1.0)), [], Path.replace

    def killed(path, target):
        if len(done) == n_renames:
            raise KeyboardInterrupt
        done.append(rename(path, target))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", killed)
        save_result(new)
    assert set(lab.result().trials.accuracy) == {1}
