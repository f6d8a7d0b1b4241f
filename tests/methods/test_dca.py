"""DCA, and CCA+Softmax, which is its starting point."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from benchmarks.literal.dca import literal_dca
from hdarepro.methods import DCA, CCASoftmax, SelfTraining
from hdarepro.methods.dca import ProjectionStep
from hdarepro.methods.dca.newton import fit_with_projection
from tests.problems import blobs

DIM = 4


def problem(target_width=60, per_class=(5, 3, 9)):
    """`fit`'s arguments and all target rows, which are about as long as L2-normalised ones."""
    data, _ = blobs(widths=(25, target_width), per_class=per_class, noise=2)
    for name in "X_source", "X_labeled", "X_unlabeled":
        data[name] /= 2 * np.sqrt(data[name].shape[1])
    return data, np.vstack([data["X_labeled"], data["X_unlabeled"]])


def test_the_projection_step_has_the_value_and_gradient_of_equation_19():
    rng = np.random.default_rng(0)
    XA, XB, scores = rng.normal(size=(20, DIM)), rng.normal(size=(20, 6)), rng.normal(size=(3, 20))
    w, offset, y = rng.normal(size=(3, DIM)), rng.normal(size=(DIM, DIM)), np.arange(20) % 3
    step = ProjectionStep(XA, XB, scores, w, y, offset, C=0.7, rho=5)

    def equation_19(change):
        theta, psi = change[: DIM**2].reshape(DIM, DIM), change[DIM**2 :].reshape(-1, 6)
        moved = scores.T + (XA @ theta + XB @ (step.E @ psi).T) @ w.T
        loss = -log_softmax(moved, axis=1)[np.arange(20), y].sum()
        return 0.7 * loss + 2.5 * np.sum((theta + offset) ** 2)

    change = 0.3 * rng.normal(size=step.size)
    value, gradient = step.objective(change)
    assert_allclose(value, equation_19(change))
    assert_allclose(gradient, approx_fprime(change, equation_19, 1e-7), atol=1e-4)


@pytest.mark.parametrize(
    ("target_width", "per_class", "steps"),
    [
        pytest.param(60, (20, 3, 4), 100, id="every target row is paired"),
        pytest.param(20, (5, 3, 40), 100, id="more rows than features"),
        # Φ runs off, and where the steps stop depends on round-off unless they are few.
        pytest.param(60, (5, 3, 9), 4, id="separable rows outside the pairs"),
    ],
)
def test_the_row_space_form_equals_the_literal_one(target_width, per_class, steps):
    data, X = problem(target_width, per_class)
    settings = {"dim": DIM, "C": 2.0, "rho": 3.0, "rounds": 4, "projection_steps": steps}
    model = DCA(**settings, random_state=0).fit(**data)
    scores, residuals = literal_dca(
        data["X_source"], X, data["y_labeled"], model.pairs_, **settings
    )
    assert_allclose(X @ model.coef_.T, scores, atol=2e-3 * np.abs(scores).max())
    assert_allclose(model.residual_, residuals, atol=1e-3)
    assert_array_equal(model.predict(X), scores.argmax(axis=1))


def test_admm_ends_at_projections_that_solve_cca():
    data, X = problem()
    model = DCA(dim=DIM, rounds=60, random_state=0).fit(**data)
    XP, XQ = X[model.pairs_[0]] @ model.P_, data["X_source"][model.pairs_[1]] @ model.Q_
    assert model.residual_[-1] < 1e-3 < model.residual_[0]
    assert_allclose([XP.T @ XP, XQ.T @ XQ, XP.T @ XQ], [np.eye(DIM)] * 3, atol=5e-3)


def test_the_last_classifier_minimises_equation_20():
    data, X = problem(20, (5, 3, 40))
    model = DCA(dim=DIM, C=2.0, rounds=3, random_state=0).fit(**data)
    augmented, y = np.hstack([X, X @ model.P_]), np.r_[data["y_labeled"], model.pseudo_labels_[-1]]
    expected = LogisticRegression(C=2, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    scores = expected.fit(augmented, y).decision_function(augmented)
    assert_allclose(X @ model.coef_.T, scores, atol=1e-4)
    loss = -log_softmax(scores, axis=1)[np.arange(len(y)), y].sum()
    assert_allclose(model.objective_[-1], 2 * loss + np.sum(expected.coef_**2) / 2)


def test_each_round_is_recorded_and_labels_the_next():
    data, _ = problem(20, (5, 1, 40))
    model = DCA(dim=DIM, rounds=3, random_state=0).fit(**data)
    start = CCASoftmax(dim=DIM, random_state=0).fit(**data).predict(data["X_unlabeled"])
    *stages, last = model.staged_predict(data["X_unlabeled"])
    assert_array_equal(model.pseudo_labels_, [start, *stages])
    assert_array_equal(last, model.predict(data["X_unlabeled"]))
    recorded = [(step, value) for step, name, value in model.diagnostics_ if name == "epsilon"]
    assert recorded == list(zip([1, 2, 3], model.residual_, strict=True))


def test_cca_softmax_is_softmax_on_the_augmented_labeled_rows():
    data, X = problem()
    model = CCASoftmax(dim=DIM, C=3.0, random_state=0).fit(**data)
    augmented = np.hstack([X, X @ model.P_])
    expected = LogisticRegression(C=3, fit_intercept=False, tol=1e-10)
    expected.fit(augmented[:9], data["y_labeled"])
    assert_allclose(X @ model.coef_.T, expected.decision_function(augmented), atol=1e-3)


@pytest.mark.parametrize("pairing", ["random", "by_class"])
@pytest.mark.parametrize("per_class", [(5, 3, 9), (20, 3, 2), (2, 3, 9)])
def test_pairs_use_no_row_twice_and_start_with_the_labeled_rows(pairing, per_class):
    data, X = problem(per_class=per_class)
    target, source = CCASoftmax(DIM, pairing=pairing, random_state=0).fit(**data).pairs_
    n = min(len(X), len(data["X_source"]))
    assert len(set(target)) == len(target) == len(set(source)) == len(source) == n
    assert_array_equal(target[:9], np.arange(min(n, 9)))


def test_pairing_by_class_matches_the_labels():
    data, _ = problem()
    _, source = CCASoftmax(DIM, pairing="by_class", random_state=0).fit(**data).pairs_
    assert_array_equal(data["y_source"][source[:9]], data["y_labeled"])


def test_ties_on_the_target_keep_its_scaled_uncentred_principal_directions():
    data, X = problem()
    model = CCASoftmax(dim=DIM, ties="target", random_state=0).fit(**data)
    assert_allclose(model.correlations_, 1)
    _, sigma, Vt = np.linalg.svd(X[model.pairs_[0]])
    expected = Vt[:DIM].T / sigma[:DIM]
    assert_allclose(model.P_ * np.sign(np.sum(model.P_ * expected, axis=0)), expected, atol=1e-8)
    assert_allclose(data["X_source"][model.pairs_[1]] @ model.Q_, X[model.pairs_[0]] @ model.P_)


@pytest.mark.parametrize("cls", [CCASoftmax, DCA])
@pytest.mark.parametrize("ties", ["both", "target"])
def test_only_with_ties_on_the_target_do_the_sources_values_change_no_prediction(cls, ties):
    data, _ = problem()
    rng = np.random.default_rng(1)
    noise, anywhere = rng.normal(size=data["X_source"].shape) / 20, rng.normal(size=(300, 60))
    first, second = (
        cls(dim=DIM, ties=ties, random_state=0).fit(**given).predict(anywhere)
        for given in (data, data | {"X_source": noise})
    )
    assert np.array_equal(first, second) == (ties == "target")


def test_no_projection_steps_leave_self_training_on_the_cca_projection():
    data, X = problem()
    start = CCASoftmax(dim=DIM, random_state=0).fit(**data)
    model = DCA(dim=DIM, projection_steps=0, rounds=3, random_state=0).fit(**data)
    assert_allclose(model.P_, start.P_)
    assert_allclose(model.Q_, start.Q_)
    assert_allclose(model.residual_, 0, atol=1e-12)
    labeled, unlabeled = np.split(np.hstack([X, X @ start.P_]), [len(data["y_labeled"])])
    expected = SelfTraining(rounds=3).fit(None, None, unlabeled, labeled, data["y_labeled"])
    assert_allclose(data["X_unlabeled"] @ model.coef_.T, unlabeled @ expected.coef_.T, atol=1e-3)


@pytest.mark.parametrize("cls", [CCASoftmax, DCA])
def test_paired_rows_of_correlation_one_meet_in_the_embedding(cls):
    data, X = problem()
    model = cls(dim=DIM, random_state=0).fit(**data)
    target_rows, source_rows = model.pairs_
    [(Z_source, Z_target)] = model.embed(data["X_source"][source_rows], X[target_rows])
    assert_allclose(Z_source, Z_target, atol=1e-6)


@pytest.mark.parametrize("n_rows", [60, 4500], ids=["few rows", "sampled preconditioner"])
def test_the_change_of_variables_finds_the_weights_of_plain_softmax(n_rows):
    rng = np.random.default_rng(0)
    X, P, y = rng.normal(size=(n_rows, 6)), 3 * rng.normal(size=(6, 2)), np.arange(n_rows) % 3
    X[:, 0] += y
    w, _ = fit_with_projection(X, P, y, 0.5, rng.normal(size=(3, 8)))
    plain = LogisticRegression(C=0.5, fit_intercept=False, solver="newton-cg", tol=1e-12)
    assert_allclose(w, plain.fit(np.hstack([X, X @ P]), y).coef_, atol=1e-4)
