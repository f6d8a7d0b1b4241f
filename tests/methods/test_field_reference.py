"""The field's baselines against the predictions of their authors' programs."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat
from sklearn.preprocessing import StandardScaler, normalize

from hdarepro.methods import (
    CORAL,
    GJDA,
    HFA,
    JDA,
    JGSA,
    MEDA,
    MMDT,
    SPL,
    STN,
    EasyTL,
    NearestNeighbor,
)
from tests.conftest import REFERENCE

pytestmark = pytest.mark.filterwarnings("error")

STEPS = {
    "l1": lambda X: normalize(X, "l1"),
    "l2": normalize,
    "zscore": lambda X: StandardScaler().fit_transform(X),
    "first_1000_columns": lambda X: X[:, :1000],
}
SURF, ACROSS = "amazon-surf_to_dslr-surf", "amazon-surf_to_dslr-decaf6"


def reference(benchmarks, name, folder="field"):
    """`fit`'s arguments, and what the authors' program gave."""
    case = json.loads((REFERENCE / folder / f"{name}.json").read_text())

    def rows(domain, part):
        stored = loadmat(benchmarks / case["files"][domain])
        X = stored["fts" if "fts" in stored else "feas"].astype(float)
        for step in case["preprocessing"]:
            X = STEPS[step](X)
        picked = case["indices"].get(part, [])
        picked = slice(None) if picked == "all" else picked
        return X[picked], stored["labels"].ravel()[picked]

    [expected] = case["methods"].values()
    unlabeled = rows("target", "unlabelled")[0]
    return (*rows("source", "source"), unlabeled, *rows("target", "labelled")), expected


def agreement(model, data, labels):
    share = np.mean(model.fit(*data).predict(data[2]) == labels)
    print(f"{model!r}: {share:.1%} of {len(labels)} predictions are the authors'")
    return share


@pytest.mark.parametrize(
    ("name", "model", "key", "required"),
    [
        (f"jda_{SURF}", JDA(), "predicted", 0.99),
        ("jda_dslr-surf_to_webcam-surf", JDA(), "predicted", 0.99),
        ("jda_dslr-surf_to_webcam-surf", JDA(rounds=1), "predicted_first_iteration", 0.99),
        (f"jgsa_{SURF}", JGSA(), "predicted", 0.99),
        (f"jgsa_{SURF}", NearestNeighbor(l2=True), "predicted_1nn", 1.0),
        (f"easytl_{SURF}", EasyTL(), "predicted", 0.99),
        (f"spl_{SURF}", SPL(), "predicted", 0.99),
        ("spl_dslr-decaf6_to_webcam-decaf6", SPL(), "predicted", 0.99),
        (f"coral_{SURF}", CORAL(C=0.01), "predicted", 0.99),
        (f"gjda_{ACROSS}", GJDA(), "predicted", 0.99),
        (f"gjda_full_{ACROSS}", GJDA(), "predicted", 0.99),
        (f"gjda_full_{ACROSS}", GJDA(classifier="last_round"), "predicted_last_iteration", 0.99),
        (f"hfa_{ACROSS}", HFA(), "predicted", 0.98),
    ],
)
def test_predictions_agree_with_the_authors(benchmarks, name, model, key, required):
    data, expected = reference(benchmarks, name)
    assert agreement(model, data, expected[key]) >= required


def test_meda_agrees_and_finds_the_authors_mu(benchmarks):
    (data, expected), model = reference(benchmarks, f"meda_{SURF}"), MEDA()
    assert agreement(model, data, expected["predicted"]) >= 0.99
    assert_allclose(model.mu_, expected["mu_per_iteration"][-1], atol=0.005)


@pytest.mark.parametrize(
    "name", [f"mmdt_{ACROSS}", f"mmdt_l2_{ACROSS}", "mmdt_amazon-surf_to_webcam-surf"]
)
def test_mmdt_agrees_and_moves_its_map_as_far(benchmarks, name):
    (data, expected), model = reference(benchmarks, name), MMDT(solver="released")
    assert agreement(model, data, expected["predicted"]) >= 0.99
    moved = np.linalg.norm(model.shift_ @ model.weights_)
    assert_allclose(moved, expected["norm_of_A_minus_identity"], rtol=0.01)


@pytest.mark.parametrize(
    "name", [f"stn_{ACROSS}", pytest.param(f"stn_full_{ACROSS}", marks=pytest.mark.slow)]
)
def test_stn_agrees_and_follows_the_authors_loss(benchmarks, name):
    (data, expected), model = reference(benchmarks, name), STN(random_state=0)
    assert agreement(model, data, expected["predicted"]) >= 0.95
    losses = np.take(model.loss_, [0, 1, 10, 100, 299])
    assert_allclose(losses[:3], expected["loss_at_t_0_1_10_100_299"][:3], atol=1e-4)
    assert_allclose(losses[3:], expected["loss_at_t_0_1_10_100_299"][3:], atol=0.01)
