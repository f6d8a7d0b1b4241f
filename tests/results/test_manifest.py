"""The stored format changes only on purpose."""

import json
import shutil
import subprocess
import tarfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest

from hdarepro.config import experiment, spec
from hdarepro.results import load_results, manifest
from hdarepro.results.stored import load_result, save_result
from hdarepro.results.tables import COLUMNS
from tests.conftest import ROOT

HERE = Path(__file__).parent


def stored_fields():
    models = [
        cls
        for cls in vars(manifest).values()
        if isinstance(cls, type) and issubclass(cls, manifest.Stored)
    ]
    fields = {model.__name__: list(model.model_fields) for model in models}
    return fields | {name: list(columns) for name, columns in COLUMNS.items()}


def test_a_new_field_needs_a_new_format_number():
    pinned = HERE / f"format_{manifest.FORMAT}_fields.json"
    assert stored_fields() == json.loads(pinned.read_text("utf-8"))


@pytest.mark.parametrize(
    ("config", "stored"),
    [
        (experiment.Config, manifest.StoredConfig),
        (experiment.Claim, manifest.StoredClaim),
        (experiment.FigureSpec, manifest.StoredFigure),
        (spec.Source, manifest.StoredSource),
        (spec.Target, manifest.StoredTarget),
        (spec.Column, manifest.StoredColumn),
        (spec.Tune, manifest.StoredTune),
        (spec.Reproduces, manifest.StoredBlock),
    ],
)
def test_every_config_key_has_a_place_and_none_is_inherited(config, stored):
    assert set(config.model_fields) <= set(stored.model_fields)
    assert not any(base.__module__.startswith("hdarepro.config") for base in stored.__mro__)


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def assert_whole(result):
    stored = json.loads((result.folder / "manifest.json").read_bytes())
    if "departures" in stored:
        stored["changes"] = stored.pop("departures")
    stored.pop("clock", None)
    if stored["format"] == 1:  # elapsed times
        del stored["seconds"]
    assert holds(result.manifest.model_dump(mode="json"), stored)
    for name in stored["checksums"].keys() & COLUMNS.keys():
        table = getattr(result, Path(name).stem)
        text = table.to_csv(index=False, float_format="%.8g", lineterminator="\n")
        assert text == (result.folder / name).read_text("utf-8")


def test_format_1_opens_whole_and_can_be_saved_again(tmp_path):
    result = load_result(HERE / "format_1")
    assert_whole(result)
    save_result(type(result)(tmp_path, result.manifest, result.trials, result.diagnostics), b"")
    pd.testing.assert_frame_equal(load_result(tmp_path).trials, result.trials)


@pytest.mark.parametrize(
    ("use", "is_timed"), [(b"svm", True), (b"<Mine>", False), (b"a.py:B", False)]
)
def test_format_2_timed_only_the_built_in_methods_in_processor_time(tmp_path, use, is_timed):
    path = shutil.copytree(HERE / "format_2", tmp_path / "old") / "manifest.json"
    path.write_bytes(path.read_bytes().replace(b"mine.py:Mine", use))
    result = load_result(path.parent)
    assert (set(result.manifest.seconds) == set(result.trials.method)) == is_timed
    assert result.manifest.seconds
    save_result(replace(result, folder=tmp_path / "new"))
    assert load_result(tmp_path / "new").manifest.seconds == result.manifest.seconds


def released(commit):
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit, "results"], capture_output=True)
    if archive.returncode:
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(filter="data")
    results = {result.name: result for result in load_results("results")}
    for result in results.values():
        assert_whole(result)
    return results


def test_every_result_that_was_released_in_format_1_opens_whole(lab):
    results = released("7ddd055")
    assert len(results) == 17
    assert results["jcsl_wifi_splits"].splits.same_as.tolist() == list(range(1, 11))
    assert "DCA" in lab.ok("table", "results").out
    assert "DCA" in lab.ok("compare", "results").out


@pytest.mark.parametrize(("commit", "number", "count"), [("028fcac", 2, 46), ("7c35ebd", 3, 47)])
def test_every_result_of_a_later_release_opens_whole(lab, commit, number, count):
    results = released(commit)
    assert len(results) == count
    assert max(result.manifest.format for result in results.values()) == number
