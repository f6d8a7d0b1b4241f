"""SHFA and CDLS against the outputs of their authors' programs."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat
from sklearn.preprocessing import normalize

from hdarepro.methods import CDLS, SHFA
from tests.conftest import REFERENCE

pytestmark = pytest.mark.filterwarnings("error")


def reference(name):
    return json.loads((REFERENCE / f"{name}.json").read_text())


def domain(benchmarks, path, features, labels="labels"):
    stored = loadmat(benchmarks / path)
    return normalize(stored[features].astype(float)), stored[labels].ravel()


def split(source, target, indices):
    """`fit`'s arguments, and the labels of the unlabeled rows."""
    (Xs, ys), (Xt, yt) = source, target
    S, L, U = indices["source"], indices["labelled"], indices["test"]
    return (Xs[S], ys[S], Xt[U], Xt[L], yt[L]), yt[U]


def amazon_to_webcam(benchmarks):
    case = reference("amazon-surf_to_webcam-decaf6")
    source = domain(benchmarks, "office-caltech10/amazon_SURF_L10.mat", "fts")
    target = domain(benchmarks, "office-caltech10/webcam_decaf.mat", "feas")
    return split(source, target, case["indices"])[0], case["methods"]


def amazon_to_dslr(benchmarks):
    source, labeled, (unlabeled, _) = (
        domain(benchmarks, "office-caltech10/amazon_DeCAF_dslr_SURF.mat", key, f"{key}_Label")
        for key in ("S", "T", "Ttest")
    )
    return (*source, unlabeled, *labeled), reference("cdls_demo")["methods"]


def assert_shfa_agrees(model, X, expected):
    assert np.mean(model.predict(X) == expected["predicted"]) >= 0.95
    # The authors report −ρ/2. LIBSVM's loose tolerance sends later pairs along other paths.
    first, last = (np.array([-path[i] / 2 for path in model.objectives_]) for i in (0, -1))
    assert_allclose(first, expected["first_objective_per_class"], rtol=1e-3)
    assert np.median(np.abs(last / expected["final_objective_per_class"] - 1)) < 0.02


@pytest.mark.parametrize("case", [amazon_to_webcam, amazon_to_dslr])
def test_cdls_agrees_in_the_first_round_and_the_last(benchmarks, case):
    data, expected = case(benchmarks)
    first, *_, last = CDLS().fit(*data).staged_predict(data[2])
    assert np.mean(first == expected["CDLS"]["predicted_first_iteration"]) >= 0.98
    assert np.mean(last == expected["CDLS"]["predicted"]) >= 0.98


def test_shfa_agrees_from_amazon_to_webcam(benchmarks):
    data, expected = amazon_to_webcam(benchmarks)
    model = SHFA().fit(*data)
    assert_shfa_agrees(model, data[2], expected["SHFA"])
    assert [len(path) for path in model.objectives_] == [50] * 10


@pytest.mark.slow
@pytest.mark.parametrize("true_ratios", [True, False])
def test_shfa_agrees_on_office_31(benchmarks, true_ratios):
    case = reference("shfa_demo")
    source = domain(benchmarks, "office31-shfa/data_amazon.mat", "features")
    target = domain(benchmarks, "office31-shfa/data_dslr_600.mat", "features")
    data, truth = split(source, target, case["indices"])
    prior = np.unique(truth, return_counts=True)[1] / len(truth) if true_ratios else None
    expected = case["methods"]["SHFA" if true_ratios else "SHFA_uniform_ratio"]

    model = SHFA(class_prior=prior).fit(*data)
    assert_shfa_agrees(model, data[2], expected)
    assert abs(np.mean(model.predict(data[2]) == truth) - expected["accuracy"]) <= 0.01
