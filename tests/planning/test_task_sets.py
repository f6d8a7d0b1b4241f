"""Named sets of tasks, pooled sources, and tasks whose files are missing."""

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.stats import zscore

import hdarepro
from hdarepro.config.load import load_experiment
from hdarepro.errors import InputError
from hdarepro.planning.inputs import Inputs
from hdarepro.planning.plan import make_plan
from hdarepro.protocol.job import training_of

THREE = {"domains": {name: f"{name}.csv" for name in ("lab", "field", "yard")}}


def tasks(**keys):
    return [str(task) for task in load_experiment({"methods": ["na"], **keys}).config.tasks]


def test_all_pairs_and_leave_one_out():
    pairs = "lab → field, lab → yard, field → lab, field → yard, yard → lab, yard → field"
    assert tasks(dataset=THREE, tasks="all_pairs") == pairs.split(", ")
    pools = ["field + yard → lab", "lab + yard → field", "lab + field → yard"]
    assert tasks(dataset=THREE, tasks="leave_one_out") == pools
    with pytest.raises(InputError, match="tasks: should be all_pairs, leave_one_out or a list"):
        tasks(dataset=THREE, tasks="all")
    with pytest.raises(InputError, match="up to 300 domains"):
        tasks(dataset={"domains": {f"d{n}": "lab.csv" for n in range(301)}}, tasks="all_pairs")


@pytest.fixture
def gappy(lab, monkeypatch):
    """A named data set. Its type `two` lacks the domain yard, and the file of field."""
    (lab.folder / "data").mkdir()
    for seed, name in enumerate(("lab", "field", "yard")):
        lab.domain(f"data/{name}", seed)
    lab.domain("data/lab2", 5, width=4)
    one = {name: {"path": f"{name}.csv"} for name in ("lab", "field", "yard")}
    two = {"lab": {"path": "lab2.csv"}, "field": {"path": "absent.csv"}}
    keys = {"credit": "Made up", "features": {"one": one, "two": two}}
    lab.write("catalogue/gappy.yaml", yaml.safe_dump(keys, sort_keys=False))
    monkeypatch.setenv("HDAREPRO_CATALOGUE", str(lab.folder / "catalogue"))
    target = {"features": "two", "labeled_per_class": 3}
    sides = {"source": {"features": "one"}, "target": target}
    return {"dataset": "gappy", **sides, "tasks": "all_pairs", "methods": ["svm"], "trials": 1}


def test_a_set_takes_the_domains_that_have_each_sides_features(gappy):
    assert tasks(**gappy) == ["lab → field", "field → lab", "yard → lab", "yard → field"]


def test_tasks_without_their_files_are_skipped_only_on_request(lab, gappy):
    assert "absent.csv is missing" in lab.refuses(**gappy)
    assert "absent.csv" in lab.refuses("--tasks", "lab:field", **gappy, skip_unavailable=True)
    result = lab.run(**gappy, skip_unavailable=True)
    assert set(map(str, result.manifest.variants[0].spec.tasks)) == {"field → lab", "yard → lab"}
    assert "2 of 4 tasks are left out, for want of a file" in result.manifest.warnings
    assert hdarepro.verify(result).agrees.all()
    assert set(pd.read_csv(hdarepro.export_splits("study.yaml")[0]).target) == {"lab"}


def test_a_domain_is_its_own_source_only_in_fixed_splits_and_other_features(lab, gappy):
    keys = gappy | {"tasks": ["lab -> lab"]}
    assert "its own test rows" in lab.refuses(**keys)
    written = hdarepro.export_splits(gappy | {"tasks": ["field -> lab"]})[0].read_text()
    keys["splits"] = lab.write("same.csv", written.replace("field", "lab"))
    assert "its own test rows" in lab.refuses(**keys | {"source": {"features": "two"}})
    assert set(lab.run(**keys).trials.source) == {"lab"}


@pytest.mark.parametrize("each", [False, True])
def test_pooled_sources_are_preprocessed_together_or_each_alone(lab, each):
    table = lab.domain("yard", seed=3)
    table.assign(x0=10 * table.x0 + 50).to_csv("yard.csv", index=False)
    parts = [
        pd.read_csv(f"{name}.csv").drop(columns="label").to_numpy() for name in ("lab", "yard")
    ]
    source = {"preprocess": ["zscore", "l2"], "preprocess_each": each}
    config = lab.config(dataset=THREE, tasks=["lab + yard -> field"], source=source)
    line = make_plan(load_experiment(config), Inputs()).lines[0]
    data, _, _ = training_of(line.work, line.trial.source, line.trial.target)
    groups = parts if each else [np.vstack(parts)]
    expected = np.vstack([zscore(group, ddof=1) for group in groups])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(data.X_source, expected[line.trial.split.source])


def test_pooled_sources_cannot_each_have_a_pca(lab):
    lab.domain("yard", seed=3)
    source = {"preprocess": ["pca:2"], "preprocess_each": True}
    message = lab.refuses(dataset=THREE, tasks="leave_one_out", source=source)
    assert "pca would give each pooled source its own features" in message
