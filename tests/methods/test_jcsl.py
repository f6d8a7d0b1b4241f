import warnings
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from benchmarks.literal.jcsl import algorithm_1, jcsl_grid
from hdarepro.methods.jcsl import JCSL, starting_basis
from hdarepro.methods.jcsl.sgd import draw_batches
from hdarepro.numerics.subspaces import principal_directions
from tests.problems import blobs

DATA, _ = blobs(per_class=(10, 0, 12), noise=1.2)
Xs, ys, Xt = DATA["X_source"], DATA["y_source"], DATA["X_unlabeled"]
SIGNS = np.where(np.arange(3)[:, None] == ys, 1.0, -1.0)
T = principal_directions(Xt, 4)
S = starting_basis(principal_directions(Xs, 4), T)


def objective(V, w, y, alpha, beta):
    return w @ w + alpha * np.sum((V - T) ** 2) + beta * np.maximum(0, 1 - y * (Xs @ V @ w)).sum()


def total_objective(model):
    parts = zip(model.source_bases(), model.weights_, SIGNS, strict=True)
    return sum(objective(*part, model.alpha, model.beta) for part in parts)


def svm_lower_bound(F, margins, penalty, beta):
    """The dual's value for min penalty ‖v‖² + β Σ max(0, margins − Fv), by another solver."""
    Q = F @ F.T / (2 * penalty)
    return -minimize(
        lambda a: (a @ Q @ a / 2 - margins @ a, Q @ a - margins),
        np.zeros(len(F)),
        jac=True,
        bounds=[(0, beta)] * len(F),
        options={"ftol": 1e-15, "gtol": 1e-10},
    ).fun


@pytest.mark.parametrize("solver", ["sgd", "averaged"])
def test_the_grid_equals_the_literal_algorithm(solver):
    grid = product([2, 7], [0.001, 1, 5, 10], [0.001, 0.03, 0.3])
    candidates = [{"dim": dim, "alpha": alpha, "beta": beta} for dim, alpha, beta in grid]
    expected = jcsl_grid(Xs, ys, Xt, candidates, averaged=solver == "averaged", seed=3)
    models = dict(JCSL(solver=solver, random_state=3).fit_grid(candidates, **DATA))
    for index, weights in enumerate(expected):
        assert_allclose(models[index].weights_, weights, rtol=1e-7, atol=1e-10)


def test_a_candidate_gets_the_same_bits_alone_as_after_others_that_share_its_table():
    grid = [{"alpha": alpha, "beta": beta} for alpha, beta in product([0.01, 1], [0.001, 0.1, 10])]
    for index, model in JCSL(dim=4, random_state=0).fit_grid(grid, 3 * Xs, ys, Xt):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            alone = JCSL(dim=4, random_state=0, **grid[index]).fit(3 * Xs, ys, Xt)
        assert model.diverged_ == alone.diverged_ == (grid[index]["beta"] == 10)
        if model.diverged_:  # It has lost, so the grid spares its last class.
            assert (model.weights_[-1].any(), alone.weights_[-1].any()) == (False, True)
        else:
            assert_array_equal(model.weights_, alone.weights_)


@pytest.mark.parametrize("solver", ["sgd", "averaged"])
@pytest.mark.parametrize(("steps", "batch_size"), [(1, 10), (7, 2), (60, 99)])
def test_the_bases_equal_those_of_the_literal_algorithm(solver, steps, batch_size):
    settings = {"max_iter": steps, "batch_size": batch_size, "step_size": 0.05, "random_state": 0}
    model = JCSL(4, 0.5, 0.1, solver, **settings).fit(**DATA)
    batches = draw_batches(len(Xs), steps, batch_size, 0)
    for y, weights, (Zs, Zt) in zip(SIGNS, model.weights_, model.embed(Xs, Xt), strict=True):
        V, w = algorithm_1(Xs, y, S, T, batches, 0.5, 0.1, 0.05, solver == "averaged")
        assert_allclose(weights, w, atol=1e-10)
        assert_allclose(Zs, Xs @ V, atol=1e-10)
        assert_allclose(Zt, Xt @ T, atol=1e-10)
    assert model.n_iter_ == steps


@pytest.mark.parametrize("solver", ["sgd", "averaged", "exact"])
def test_it_reports_its_objective_and_scores_both_domains_with_t(solver):
    model = JCSL(dim=4, solver=solver, random_state=0).fit(**DATA)
    assert model.diagnostics_ == [(0, "objective", pytest.approx(total_objective(model)))]
    assert_array_equal(model.predict(Xt), (Xt @ T @ model.weights_.T).argmax(axis=1))
    assert_array_equal(model.predict_source(Xs), (Xs @ T @ model.weights_.T).argmax(axis=1))


@pytest.mark.parametrize(("alpha", "beta"), [(0.01, 0.01), (1, 0.1), (10, 1), (10, 10)])
def test_exact_never_raises_the_objective(alpha, beta):
    start = sum(objective(S, np.zeros(4), y, alpha, beta) for y in SIGNS)
    models = [JCSL(4, alpha, beta, "exact", max_iter=n).fit(**DATA) for n in (1, 2, 3, 5, 100)]
    values = [start, *map(total_objective, models)]
    assert np.all(np.diff(values) <= 1e-12)
    assert values[-1] < values[1] < start


@pytest.mark.parametrize(("alpha", "beta"), [(0.01, 0.01), (1, 0.1), (10, 1)])
def test_exact_ends_where_neither_w_nor_v_can_improve(alpha, beta):
    model = JCSL(4, alpha, beta, "exact", max_iter=5000, tol=1e-9).fit(**DATA)
    for V, w, y in zip(model.source_bases(), model.weights_, SIGNS, strict=True):
        value, yX = objective(V, w, y, alpha, beta), y[:, None] * Xs
        over_w = svm_lower_bound(yX @ V, np.ones(len(y)), 1, beta) + alpha * np.sum((V - T) ** 2)
        # Over every entry of V, so that the rank-one reduction is tested too.
        over_V = svm_lower_bound(np.kron(yX, w), 1 - yX @ T @ w, alpha, beta) + w @ w
        assert_allclose([over_w, over_V], value, rtol=1e-4)


@pytest.mark.parametrize("settings", [{"beta": 10}, {"beta": 1e300}, {"alpha": 1e5}])
def test_diverging_steps_warn_and_leave_finite_weights(settings):
    with pytest.warns(ConvergenceWarning, match="diverged"):
        model = JCSL(dim=4, random_state=0, **settings).fit(10 * Xs, ys, Xt)
    assert model.diverged_
    assert np.isfinite(model.weights_).all()
    assert np.isfinite(model.source_bases()).all()
    assert np.isfinite(model.diagnostics_[0][2])


def test_the_start_agrees_in_sign_with_t_and_is_filled_up_from_it():
    start = starting_basis(T[:, :2] * [-1, 1], T)
    assert_array_equal(start, T)
    assert JCSL(dim=10).fit(Xs[:3], [0, 1, 2], Xt).weights_.shape == (3, 10)


@pytest.mark.parametrize("solver", ["sgd", "averaged", "exact", "released"])
def test_the_score_rules_rescale_each_class_alike_in_both_domains(solver):
    raw, unit, standard = (
        JCSL(4, solver=solver, random_state=0, scores=scores).fit(**DATA)
        for scores in ("raw", "unit", "standard")
    )
    on_source, on_target = Xs @ T @ raw.weights_.T, Xt @ T @ raw.weights_.T
    expected = {
        raw: on_source,
        unit: on_source / np.linalg.norm(raw.weights_, axis=1),
        standard: (on_source - on_target.mean(axis=0)) / on_target.std(axis=0),
    }
    for model, scores in expected.items():
        assert_allclose(model.decision_function(Xs), scores, atol=1e-9)
        assert_array_equal(model.predict_source(Xs), scores.argmax(axis=1))


@pytest.mark.parametrize("scores", ["unit", "standard"])
def test_a_zero_weight_vector_scores_zero(scores):
    model = JCSL(4, scores=scores).fit(np.zeros_like(Xs), ys, Xt)
    assert_array_equal(model.decision_function(Xt), np.zeros((len(Xt), 3)))


@pytest.mark.parametrize(("start", "V"), [("source", S), ("target", T)], ids=["S", "T"])
def test_a_batch_of_all_rows_is_gradient_descent_whatever_the_seed(start, V):
    model = JCSL(4, 0.5, 0.01, max_iter=8, batch_size="all", start=start).fit(**DATA)
    batches = np.tile(np.arange(len(Xs)), (8, 1))
    expected = [algorithm_1(Xs, y, V, T, batches, 0.5, 0.01, 0.1, True)[1] for y in SIGNS]
    assert_allclose(model.weights_, expected, atol=1e-10)
