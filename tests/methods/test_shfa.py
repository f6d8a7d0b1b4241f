import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning

from benchmarks.literal.shfa import shfa_scores
from hdarepro.errors import InputError
from hdarepro.methods import SHFA
from hdarepro.methods.shfa import estimator
from hdarepro.methods.shfa.pseudo_labels import label_top, most_violated_labels
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error")

DATA, TRUTH = blobs((9, 7))
NAMES = np.array(["ant", "bee", "cow"])


def relabeled(names):
    return DATA | {key: np.asarray(names)[DATA[key]] for key in ("y_source", "y_labeled")}


@pytest.mark.parametrize(
    ("n_classes", "params"),
    [
        (2, {"max_pairs": 12}),  # so many positives that the working set keeps no blocks
        (5, {"max_pairs": 8}),
        (3, {"max_pairs": 5, "lam": 3.0, "p": 2.0, "C_unlabeled": 0.1}),
        (3, {"tol": 0.1}),
    ],
)
def test_the_scores_are_those_of_the_plain_form(n_classes, params):
    data, _ = blobs((9, 7), n_classes, per_class=(6, 2, 7), noise=1.2)
    data["X_unlabeled"] = data["X_unlabeled"][1:]  # The count of positives must be rounded.
    scores = SHFA(**params).fit(**data).class_scores(data["X_unlabeled"])
    assert_allclose(scores, shfa_scores(**data, **params, solver_tol=1e-9), atol=2e-4)


@pytest.mark.parametrize(
    ("scores", "count", "positives"),
    [
        ([3, 1, 2, -1], 1.5, [0]),
        ([3, -3, -2, -1], 1.5, [0, 3]),
        ([0, 5, 0, 0], 2, [0, 1]),
        ([1, 2], 0.5, []),
        ([-1, -2], 2, [0, 1]),
    ],
)
def test_the_count_rule(scores, count, positives):
    assert np.flatnonzero(label_top(np.array(scores, float), count) > 0).tolist() == positives


@pytest.mark.parametrize("seed", range(5))
def test_the_pruned_label_search_finds_what_the_full_one_does(seed):
    rng = np.random.default_rng(seed)
    F = rng.normal(size=(30, 30))
    F, alpha, known = F + F.T, rng.random(30), rng.choice([-1.0, 1.0], 6)
    proposals = [
        (terms, np.r_[known, label_top(sign * terms[6:], 4.5)])
        for terms in F * alpha
        for sign in (1, -1)
    ]
    _, best = max(proposals, key=lambda proposal: abs(proposal[0] @ proposal[1]))
    magnitude = np.abs(F[:, 6:], dtype=np.float32)
    assert_array_equal(most_violated_labels(F, magnitude, alpha, known, 4.5), best)


def test_a_bound_that_single_precision_rounds_down_rules_out_no_better_labels():
    F = np.array([[0, 1e-10, 0], [0, -0.5, 0.5], [0, 0.5 + 1e-9, -0.5]])
    magnitude = np.abs(F[:, 1:], dtype=np.float32)
    assert_array_equal(most_violated_labels(F, magnitude, np.ones(3), np.ones(1), 1), [1, 1, -1])


def test_each_pair_raises_the_objective_until_the_limit_or_the_tolerance():
    for path in SHFA(max_pairs=6).fit(**DATA).objectives_:
        assert len(path) == 6
        assert np.diff(path).min() > 0
    model = SHFA(tol=0.1).fit(**DATA)
    assert model.n_iter_ < 50
    for path in model.objectives_:
        changes = np.diff(path) / path[1:]
        assert changes[-1] <= 0.1 < changes[:-1].min()


def test_kernel_weights_that_do_not_settle_warn(monkeypatch):
    monkeypatch.setattr(estimator, "MAX_KERNEL_STEPS", 2)
    with pytest.warns(ConvergenceWarning, match="kernel weights did not converge"):
        SHFA(max_pairs=3, tol=1e-12).fit(**DATA)


def test_a_qp_that_runs_out_of_steps_warns(monkeypatch):
    monkeypatch.setattr(estimator, "MAX_QP_STEPS", 0)
    with pytest.warns(ConvergenceWarning, match="simplex QP did not converge"):
        SHFA(max_pairs=2).fit(**DATA)


def test_a_cost_that_makes_the_matrix_singular_is_refused():
    twice = {key: np.r_[DATA[key], DATA[key]] for key in ("X_source", "y_source")}
    with pytest.raises(InputError, match=r"singular at C = 1e\+20"):
        SHFA(C=1e20).fit(**DATA | twice)


def test_identical_source_rows_are_refused():
    with pytest.raises(InputError, match="source rows that differ"):
        SHFA().fit(**DATA | {"X_source": np.full((30, 9), 0.1)})


def test_the_default_prior_is_that_of_the_labeled_target_rows():
    y = np.repeat([0, 1, 2], [5, 3, 1])
    assert_allclose(
        SHFA(max_pairs=1).fit(**DATA | {"y_labeled": y}).class_prior_, [5 / 9, 1 / 3, 1 / 9]
    )


@pytest.mark.parametrize(
    ("names", "prior"),
    [
        (NAMES, {"cow": 0.2, "ant": 0.5, "bee": 0.3}),
        (NAMES, [0.5, 0.3, 0.2]),
        (NAMES, np.array([0.5, 0.3, 0.2])),
        (NAMES, (0.495, 0.297, 0.198)),
        ([1, 2, 10], {10: 0.2, 1: 0.5, 2: 0.3}),
        ([1, 2, 10], {"10": 0.2, "1": 0.5, "2": 0.3}),
        ([1.0, 2.0, 10.0], {"10": 0.2, 1: 0.5, 2.0: 0.3}),
        (["1", "10", "2"], {2: 0.2, 1: 0.5, 10: 0.3}),
    ],
)
def test_every_form_of_the_prior_means_the_same(names, prior):
    model = SHFA(max_pairs=1, class_prior=prior).fit(**relabeled(names))
    assert_allclose(model.class_prior_, [0.5, 0.3, 0.2])


def test_a_larger_share_raises_the_scores_of_its_class():
    low, high = (
        SHFA(max_pairs=5, class_prior=prior).fit(**DATA).decision_function(DATA["X_unlabeled"])
        for prior in ([0, 0.5, 0.5], [1, 0, 0])
    )
    assert np.sign((high - low).mean(axis=0)).tolist() == [1, -1, -1]


@pytest.mark.parametrize(
    ("prior", "message"),
    [
        ({"ant": 0.5, "bee": 0.5}, "labels ant, bee, but the data has ant, bee, cow"),
        ([0.5, 0.5], "2 shares for 3 classes"),
    ],
)
def test_a_prior_that_does_not_fit_the_classes_is_refused(prior, message):
    with pytest.raises(InputError, match=message):
        SHFA(class_prior=prior).fit(**relabeled(NAMES))


@pytest.mark.parametrize("prior", [[1, 1], [1.5, -0.5], [np.nan, 1], [], 1.0, "even", {"a": "b"}])
def test_a_malformed_prior_is_refused_before_any_data_is_seen(prior):
    with pytest.raises(InputError, match="class_prior must be"):
        SHFA(class_prior=prior).check_params()
