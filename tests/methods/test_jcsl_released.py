"""JCSL's `released` solver, against a literal version and against the authors' program."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat
from scipy.stats import zscore
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from hdarepro.methods.jcsl import JCSL
from hdarepro.methods.jcsl.released import ReleasedDescent
from hdarepro.numerics.subspaces import principal_directions
from tests.conftest import REFERENCE
from tests.problems import blobs

DATA, _ = blobs(widths=(40, 40), per_class=(10, 0, 12), noise=1.2)
Xs, ys, Xt = DATA["X_source"], DATA["y_source"], DATA["X_unlabeled"]
S, T = principal_directions(Xs, 4), principal_directions(Xt, 4)


def literal(y, V, w, orders, batch_size, alpha, beta):
    """V, w, the epochs taken, and the number of batches in which no row was short of its margin."""

    def monitored():
        hinge = np.maximum(0, 1 - y * (Xs @ V @ w)).mean()
        return w @ w + beta * hinge + alpha * np.linalg.norm(V - T)

    at_start, g_w, G_V, epochs, repeats = monitored(), 0, 0, 0, 0
    for order in orders:
        for batch in np.split(order, range(batch_size, len(y), batch_size)):
            A = batch[y[batch] * (Xs[batch] @ V @ w) < 1]
            if len(A):
                g_w = 2 * w - beta / len(A) * y[A] @ Xs[A] @ V
                G_V = 2 * alpha * (V - T) + beta / len(A) * y[A[-1]] * np.outer(Xs[A[-1]], w)
            else:
                repeats += 1
            w, V = w - 0.1 * g_w, V - 0.1 * G_V
        epochs += 1
        if at_start - monitored() < 1e-6:
            break
    return V, w, epochs, repeats


@pytest.mark.parametrize(
    ("batch_size", "alpha", "beta", "expected_epochs"),
    [(25, 0.1, 0.1, 40), (1, 1.0, 0.1, 40), (2, 5.0, 0.03, 40), (7, 10.0, 2.0, 1)],
)
def test_the_cheap_form_equals_the_literal_one(batch_size, alpha, beta, expected_epochs):
    solver = ReleasedDescent(Xs, ys, S, T, 40, batch_size, 0.1, seed=0)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(30), (40, 1)), axis=1)
    start = solver.starts(beta)[1]
    V, w, epochs, repeats = literal(solver.signs[1], S, start, orders, batch_size, alpha, beta)
    run = solver.run(1, start, orders, alpha, beta)
    assert run.epochs == epochs == expected_epochs
    assert repeats or batch_size > 2
    assert_allclose(run.w, w, atol=1e-9)
    assert_allclose(solver.basis(run), V, atol=1e-9)


@pytest.mark.parametrize("beta", [0.01, 1.0])
def test_it_starts_from_liblinears_machine(beta):
    solver = ReleasedDescent(Xs, ys, S, T, 1, 25, 0.1, seed=0)
    svm = LinearSVC(loss="hinge", C=1 / (30 * beta), tol=1e-9, max_iter=10**6, random_state=0)
    assert_allclose(solver.starts(beta), svm.fit(Xs @ S, ys).coef_, atol=1e-4)


@pytest.mark.parametrize(("start", "V"), [("source", S), ("target", T)], ids=["S", "T"])
def test_the_start_is_a_domains_own_directions_with_no_sign_matched(start, V):
    model = JCSL(4, solver="released", max_iter=1, step_size=1e-12, start=start).fit(**DATA)
    assert (np.sum(S * T, axis=0) < 0).any()
    assert_allclose(model.source_bases()[0], V, atol=1e-9)


def test_a_grid_gives_the_models_of_plain_fits():
    settings = {"solver": "released", "max_iter": 10, "random_state": 1}
    candidates = [{"dim": dim, "beta": beta} for dim in (2, 4) for beta in (0.01, 0.1)]
    for index, model in JCSL(**settings).fit_grid(candidates, **DATA):
        plain = JCSL(**settings, **candidates[index]).fit(**DATA)
        assert_allclose(model.weights_, plain.weights_, atol=1e-9)


def test_steps_that_would_overflow_are_reported():
    with pytest.warns(ConvergenceWarning, match="diverged"):
        model = JCSL(4, alpha=1e6, solver="released", batch_size=1, random_state=0).fit(**DATA)
    assert model.diverged_
    assert np.isfinite(model.weights_).all()


def surf(benchmarks, path):
    stored = loadmat(benchmarks / path)
    X = stored["fts"] / stored["fts"].sum(axis=1, keepdims=True)
    return np.nan_to_num(zscore(X, ddof=1)), stored["labels"].ravel() - 1


def test_it_agrees_with_the_authors_program(benchmarks):
    case = json.loads((REFERENCE / "jcsl_released.json").read_text())
    (X, y), (X_target, _) = (
        surf(benchmarks, case["source_file"]),
        surf(benchmarks, case["target_file"]),
    )
    rows, permutations = np.array(case["source_rows"]) - 1, np.array(case["permutations"]) - 1
    X, y = X[rows], y[rows]
    S, T = principal_directions(X, 10), principal_directions(X_target, 10)
    solver = ReleasedDescent(X, y, S, T, 1000, 25, 0.1, seed=0)
    for theirs in case["runs"]:
        for code, w in enumerate(theirs["w_start"]):
            orders = permutations[(np.arange(1000) + code) % 7]
            run = solver.run(code, np.array(w), orders, theirs["alpha"], theirs["beta"])
            assert run.epochs == theirs["epochs"][code]
            assert_allclose(run.w, theirs["w_final"][code], rtol=0, atol=1e-9)
            shift = np.linalg.norm(solver.basis(run) - T)
            assert shift == pytest.approx(theirs["norm_V_minus_T"][code], rel=1e-7)

    # A run of 1000 epochs forgets its start, so with their batches the whole estimator agrees.
    theirs = case["runs"][0]
    orders = [permutations[(np.arange(1000) + code) % 7] for code in range(10)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ReleasedDescent, "_orders", lambda *_: orders)
        for scores, name in {"raw": "plain", "unit": "unit_w", "standard": "zscore"}.items():
            model = JCSL(10, 0.1, 0.1, "released", 1000, batch_size=25, scores=scores)
            predicted = model.fit(X, y, X_target).predict(X_target)
            assert_array_equal(predicted + 1, theirs["predictions"][name])
