import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hdarepro
from hdarepro.errors import InputError
from hdarepro.methods import DCA
from tests.lab import CONFIG, method_file


class MyMethod:
    def __init__(self, k=1):
        self.k = k

    def fit(self, X_source, y_source, X_unlabeled):
        self.model = KNeighborsClassifier(self.k).fit(X_source, y_source)
        return self

    def predict(self, X):
        return self.model.predict(X)


def in_memory(as_frames=False, **changes):
    tables = {
        name: pd.read_csv(f"{name}.csv", float_precision="round_trip") for name in ("lab", "field")
    }
    pairs = {name: (table.drop(columns="label"), table.label) for name, table in tables.items()}
    if not as_frames:
        pairs = {name: (X.to_numpy(), y.tolist()) for name, (X, y) in pairs.items()}
    return CONFIG | {"dataset": {"domains": pairs}} | changes


def scores(result):
    return result.trials.groupby("method").accuracy.apply(list)


def test_a_shipped_config_and_a_domain_by_name(lab, benchmarks, monkeypatch):
    monkeypatch.setenv("HDAREPRO_DATA", str(benchmarks))
    result = hdarepro.run(
        "office_surf_to_decaf", methods=["softmax", "dca"], tasks=["dslr -> webcam"], trials=2
    )
    summary = result.summary()
    assert (len(result.trials), list(summary.method)) == (4, ["softmax", "dca"])
    assert list(summary["mean"]) == pytest.approx(
        [np.mean(scores(result)[m]) for m in summary.method]
    )
    X, y = hdarepro.load_domain("office-caltech10", "dslr", features="surf")
    assert (X.shape, len(set(y))) == ((157, 800), 10)


@pytest.mark.parametrize("as_frames", [False, True])
def test_arrays_and_frames_give_the_trials_that_their_files_do(lab, as_frames):
    assert hdarepro.run(in_memory(as_frames), cache=False).trials.equals(lab.run().trials)


def test_nothing_is_written_or_printed_unless_there_is_out(lab, monkeypatch, capfd):
    monkeypatch.delenv("HDAREPRO_CACHE")
    before = set(Path().iterdir())
    result = hdarepro.run(in_memory())
    assert (set(Path().iterdir()), result.folder, capfd.readouterr().out) == (before, None, "")
    stored = hdarepro.run(in_memory(), out="results")
    assert lab.result("experiment").trials.equals(result.trials)
    assert stored.folder == Path("results/experiment")
    with pytest.raises(InputError, match="from Python objects"):
        hdarepro.verify("results")


def test_an_instance_a_class_and_a_pipeline_are_methods(lab):
    pipeline = make_pipeline(StandardScaler(with_std=False), KNeighborsClassifier(1))
    grid = {"kneighborsclassifier__n_neighbors": np.array([3])}
    methods = {
        "instance": {"use": (instance := MyMethod(k=3))},
        "bare": MyMethod(k=3),
        "class": {"use": MyMethod, "params": {"k": np.int64(3)}},
        "pipeline": {
            "use": pipeline,
            "train_on": "source",
            "tune": {"by": "source_cv", "grid": grid},
        },
        "other": {"use": MyMethod(k=1)},
    }
    found = scores(hdarepro.run(in_memory(methods=methods), out="results"))
    assert (
        found["instance"] == found["bare"] == found["class"] == found["pipeline"] != found["other"]
    )
    assert not hasattr(instance, "model")


def test_objects_are_never_cached_but_arrays_and_built_in_estimators_are(lab, monkeypatch):
    methods = {"mine": {"use": MyMethod}, "dca": {"use": DCA(dim=2, rounds=3)}}
    before = scores(hdarepro.run(in_memory(methods=methods)))
    assert len(lab.cached()) == 3
    assert hdarepro.Study([in_memory()]).n_cached == 3  # the same DCA, by its id
    monkeypatch.setattr(MyMethod, "predict", lambda self, X: ["ash"] * len(X))
    assert scores(hdarepro.run(in_memory(methods=methods)))["mine"] != before["mine"]
    lab.domain("field", seed=5)
    assert hdarepro.Study([in_memory()]).n_cached == 0


def test_settings_and_objects_in_a_grid(lab):
    grid = {"estimator": [KNeighborsClassifier(1), KNeighborsClassifier(5)]}
    column = {
        "use": "sklearn.ensemble:BaggingClassifier",
        "train_on": "both",
        "params": {"n_estimators": 2},
    }
    methods = {"bag": column | {"tune": {"by": "source_cv", "grid": grid}}}
    result = hdarepro.run(in_memory(methods=methods), settings={"trials": 1}, out="results")
    assert ["KNeighborsClassifier" in text for text in result.trials.selected] == [True]
    assert not lab.cached()


@pytest.mark.parametrize(
    ("changes", "options", "expected"),
    [
        ({"methods": {"mine": MyMethod(k=threading.Lock())}}, {}, "cannot pickle"),
        ({"dataset": {"domains": {"lab": np.eye(3), "field": np.eye(3)}}}, {}, r"pair \(X, y\)"),
        ({}, {"trials": 0}, "whole number"),
        ({}, {"jobs": -1}, "1 or more"),
        ({}, {"methods": ["sofmax"]}, "did you mean 'softmax'"),
    ],
)
def test_bad_input_is_an_input_error(lab, changes, options, expected):
    with pytest.raises(InputError, match=expected):
        hdarepro.run(in_memory(**changes), **options)


SCRIPT = """
import numpy as np
import hdarepro

print("started")
rng = np.random.default_rng(0)

class Guess:
    def fit(self, X_source, y_source, X_unlabeled):
        self.y = y_source
        return self

    def predict(self, X):
        return rng.choice(self.y, len(X))

config = {"extends": "study.yaml", "methods": {"mine": {"use": Guess()}}}
two, one = (hdarepro.run(config, methods=["mine"], jobs=jobs).trials for jobs in (2, 1))
print(two.equals(one), set(two.status))
"""


def test_a_script_without_a_main_guard_runs_its_own_class_on_several_workers(lab):
    lab.config()
    command = [sys.executable, lab.write("script.py", SCRIPT)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "started\nTrue {'ok'}\n"


def test_a_study_runs_at_once_and_run_each_only_as_it_is_iterated(lab):
    configs = [lab.config(f"{name}.yaml", trials=1, methods=["svm"]) for name in ("one", "two")]
    finished = hdarepro.Study(configs).run("now")
    assert (lab.folder / "now/two/trials.csv").exists()
    assert [result.name for result in finished] == ["one", "two"]
    each = hdarepro.Study(configs).run_each("later")
    assert next(each).name == "one"
    assert not (lab.folder / "later/two").exists()
    each.close()


def test_a_table_is_printed_before_a_later_config_stops_the_run(lab):
    lab.write("mine.py", method_file("raise KeyboardInterrupt"))
    first = lab.config("first.yaml", title="The first table", trials=1, methods=["svm"])
    second = lab.config("second.yaml", trials=1, methods={"mine": {"use": "mine.py:Mine"}})
    output = lab.call("run", first, second)
    assert "interrupted" in output.err
    assert "The first table" in output.out


@pytest.mark.parametrize("held", ["data", "code", "config"])
def test_a_results_folder_may_hold_no_input(lab, held):
    lab.write("study/mine.py", method_file())
    lab.write("study/lab.csv", (lab.folder / "lab.csv").read_text())
    if held == "data":
        config = lab.config(dataset={"domains": {"lab": "study/lab.csv", "field": "field.csv"}})
    elif held == "code":
        config = lab.config(methods={"mine": {"use": "study/mine.py:Mine"}})
    else:
        config = lab.write("study/study.yaml", "extends: quickstart")
    assert "study holds the input" in lab.refused("run", config, "--out", ".")


def test_splits_are_not_written_over_the_file_that_the_config_reads(lab):
    path, _ = hdarepro.export_splits(lab.config())
    before = path.read_bytes()
    assert "is an input" in lab.refused("splits", lab.config(splits=str(path), trials=1))
    assert path.read_bytes() == before


def test_a_huge_seed_runs_and_a_huge_value_is_named(lab):
    table = lab.domain("big")
    table.loc[3, "x2"] = 1.7e308
    table.to_csv("big.csv", index=False)
    message = lab.refuses(dataset={"domains": {"lab": "lab.csv", "field": "big.csv"}})
    assert "'x2'" in message
    assert set(lab.run(seed=10**30, trials=1).trials.status) == {"ok"}


def test_own_domains_are_told_apart_by_their_content(lab):
    def digests():
        return hdarepro.run(lab.config(trials=1, methods=["svm"])).manifest.domain_digests[""]

    before = digests()
    lab.domain("field", seed=9)
    assert [before[name] == digests()[name] for name in ("lab", "field")] == [True, False]
