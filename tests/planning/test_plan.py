"""Data and methods that do not fit each other."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat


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
    assert "fit: svm, softmax, self_training, cca_softmax, shfa, cdls, dca, cdspp" in message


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
