"""Data and methods that do not fit each other."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from hdarepro.methods import NA


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((20, 2, 20), "class 'elm' has 2 rows in field, fewer than the 3 asked for"),
        ((20, 20), "class 'oak' is in lab but not in field"),
        ((3, 3, 3), "no test rows are left in field"),
    ],
)
def test_a_target_that_cannot_be_split(lab, counts, expected):
    lab.domain("field", counts=counts)
    assert expected in lab.refuses()


def test_one_class(lab):
    lab.domain("lab", counts=[20])
    lab.domain("field", counts=[20])
    assert "only one class" in lab.refuses()


def test_unequal_widths_are_refused_with_the_methods_that_fit(lab):
    lab.domain("field", width=8)
    message = lab.refuses(methods=["softmax", "jcsl"])
    assert "methods.jcsl" in message
    fitting = set(message.partition("fit: ")[2].split(", "))
    assert {"svm", "shfa", "dca"} <= fitting
    assert not {"jcsl", "sa", "na"} & fitting


def test_no_labeled_target_rows_are_refused_with_the_methods_that_fit(lab):
    message = lab.refuses(target={})
    assert "methods that fit: na, pca_t, sa, gfk, tca, sstca, tsl, jcsl" in message


def test_dim_above_the_rank_fails_its_cells_with_the_cause(lab):
    code, _, err = lab.call("run", lab.config(methods={"pca_t": {"params": {"dim": 7}}}))
    assert (code, "dim = 7 is above the rank" in err, "Traceback" in err) == (1, True, False)


@pytest.mark.parametrize("column", [{"use": "shfa"}, {"use": "tca", "params": {"kernel": "rbf"}}])
def test_what_will_not_fit_in_memory_is_refused_at_once(lab, monkeypatch, column):
    lab.domain("field", counts=(2000, 2000, 2000))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=1e8, available=1e8))
    message = lab.refuses(methods={"big": column})
    assert "GB" in message
    assert "target.subset" in message


def test_a_bad_cell_is_placed(lab):
    table = lab.domain("field")
    table.loc[4, "x2"] = np.inf
    table.to_csv("field.csv", index=False)
    message = lab.refuses()
    assert all(part in message for part in ("field.csv", "line 6", "x2"))


def test_uint8_features_do_not_wrap_round(lab):
    results = []
    for kind in (np.uint8, float):
        for name in ("lab", "field"):
            table = pd.read_csv(f"{name}.csv")
            X = (table.filter(like="x") * 25 + 128).to_numpy().astype(np.uint8)
            savemat(f"{name}.mat", {"X": X.astype(kind), "y": table.label.factorize()[0]})
        domains = {name: {"path": f"{name}.mat"} for name in ("lab", "field")}
        results.append(lab.run("--no-cache", dataset={"domains": domains}, methods=["na", "svm"]))
    assert results[0].trials.equals(results[1].trials)


def test_a_control_is_not_applicable_where_the_method_ignores_it(lab):
    dca = {"use": "dca", "params": {"dim": 2}}
    methods = {
        "shuffled": dca | {"control": "shuffled_labels"},
        "noise": dca | {"control": "noise_source"},
        "svm": {"control": "noise_source"},
        "na": {},
        "na_shuffled": {"use": "na", "control": "shuffled_labels"},
    }
    trials = lab.run(methods=methods).trials.groupby("method")
    idle = trials.status.first() == "not_applicable"
    assert set(idle[idle].index) == {"shuffled", "svm"}
    assert trials.accuracy.mean()["na_shuffled"] < trials.accuracy.mean()["na"] - 15
    assert "synthetic Gaussian noise" in lab.ok("table", "results").out


def test_divergence_is_measured_and_shown(lab):
    trials = lab.run(metric="divergence", methods={"na": {}, "jcsl": {"params": {"dim": 2}}}).trials
    assert trials.divergence.between(30, 75).all()  # the two domains have one distribution
    assert "HΔH (%)" in lab.ok("table", "results").out


@pytest.mark.parametrize(("classes", "n_test", "n_source"), [("shared", 34, 20), ("all", 34, 30)])
def test_a_key_allows_a_target_that_lacks_a_class(lab, classes, n_test, n_source):
    lab.domain("field", counts=(20, 20))
    assert "`classes: shared`" in lab.refuses()
    assert set(lab.run(classes=classes, methods=["na", "svm"]).trials.n_test) == {n_test}
    lab.ok("splits", "study.yaml", "--trials", 1)
    assert (pd.read_csv("splits/study_splits.csv").role == "source").sum() == n_source


def test_pooled_sources_score_as_one_file_of_their_rows_does(lab):
    pd.concat([lab.domain("lab", seed=1), lab.domain("yard", seed=3)]).to_csv(
        "both.csv", index=False
    )
    files = {"lab": "lab.csv", "yard": "yard.csv", "field": "field.csv"}
    scores = []
    for paths in (files, {"lab + yard": "both.csv", "field": "field.csv"}):
        dataset = {"domains": {name: {"path": path} for name, path in paths.items()}}
        scores.append(
            lab.run(
                "--no-cache", dataset=dataset, tasks=["lab + yard -> field"], methods=["na"]
            ).trials
        )
    assert scores[0].equals(scores[1])


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("lab + field -> field", "its own test rows"),
        ("lab + lab -> field", "twice"),
        ("lab + yard -> field", "lab has 6 and yard has 7"),
        ("lab -> yard + field", "only sources can be pooled"),
    ],
)
def test_a_pool_that_makes_no_sense_is_refused(lab, task, expected):
    lab.domain("yard", width=7)
    domains = {name: {"path": f"{name}.csv"} for name in ("lab", "yard", "field")}
    assert expected in lab.refuses(dataset={"domains": domains}, tasks=[task])


@pytest.mark.parametrize("files", [["lab.csv", "yard.csv"], {"path": ["lab.csv", "yard.csv"]}])
def test_several_files_as_one_domain_are_pointed_to_pooling(lab, files):
    domains = {"lab": files, "field": {"path": "field.csv"}}
    assert "`a + b -> c`" in lab.refuses(dataset={"domains": domains})


def test_a_domain_may_be_its_path_alone(lab):
    short = {"lab": "lab.csv", "field": "field.csv"}
    full = {name: {"path": path} for name, path in short.items()}
    first, second = (
        lab.run("--no-cache", dataset={"domains": domains}, methods=["na"]).trials
        for domains in (short, full)
    )
    assert first.equals(second)
    assert "`key: value` pairs" in lab.refuses(dataset={"domains": short | {"lab": 3}})


@pytest.mark.parametrize(("labeled", "by"), [(3, "target_cv"), (1, "source_cv"), (0, "source_cv")])
def test_tune_auto_searches_the_default_grid_where_there_are_labels(lab, labeled, by):
    stated = {"by": by, "grid": {"C": list(NA.default_grid["C"])}}
    methods = {"auto": {"use": "na", "tune": "auto"}, "stated": {"use": "na", "tune": stated}}
    trials = lab.run(methods=methods, target={"labeled_per_class": labeled}).trials
    auto, by_hand = (
        rows[["accuracy", "selected", "searched"]].to_numpy()
        for _, rows in trials.groupby("method")
    )
    assert (auto == by_hand).all()
    assert trials.selected.str.contains("C").all()


def test_a_large_grid_in_a_large_sweep_is_refused_at_once(lab):
    tune = {"by": "source_cv", "grid": {"C": list(range(1, 1001))}}
    message = lab.refuses(methods={"na": {"tune": tune}}, sweep={"seed": list(range(1000))})
    assert "shorten the grid or the sweep" in message


def test_gaps_and_categories_name_the_steps_to_add(lab):
    for name in ("lab", "field"):
        table = pd.read_csv(f"{name}.csv").assign(soil=["clay", "sand"] * 30)
        table.loc[2, "x1"] = np.nan
        table.to_csv(f"{name}.csv", index=False)
    assert "start the list with [impute, onehot]" in lab.refuses()
    steps = {"preprocess": ["impute", "onehot"]}
    assert lab.run(source=steps, target=steps, methods=["na"], trials=1).trials.accuracy[0] > 50


def test_a_default_dim_that_shrinks_is_stored_as_used(lab):
    assert lab.run(methods=["pca_t"], trials=1).trials.selected[0] == '{"dim": 6}'
