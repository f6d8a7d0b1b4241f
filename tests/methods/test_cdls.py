from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.literal.cdls import cdls
from hdarepro.errors import InputError
from hdarepro.methods import CDLS
from hdarepro.methods.cdls.energy import (
    LABELED,
    NO_CLASS,
    SOURCE,
    UNLABELED,
    SourceMap,
    map_energy,
    weight_energy,
)
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error")

DATA, TRUTH = blobs((9, 7))

# Class 2 has no pseudo-labels, and class 3 is in the source alone.
Y = np.array([0, 0, 0, 1, 1, 2, 2, 3, 3, 0, 1, 1, 2, 0, 0, 1, 1, 1])
ROLE = np.repeat([SOURCE, LABELED, UNLABELED], [9, 4, 5])


def energy(U, w, y, cross_class_cost=False):
    """E by its definition, one pair at a time."""
    total, e = 0.0, {}
    for rows in [np.ones(len(y), bool), *(y == label for label in range(4))]:
        sides = rows & (ROLE == SOURCE), rows & (ROLE != SOURCE)
        if all(map(np.any, sides)):
            left, right = (np.average(U[side], axis=0, weights=w[side]) for side in sides)
            total += np.sum((left - right) ** 2)
    pairs = [(i, j) for i, j in combinations(np.flatnonzero(y >= 0), 2) if ROLE[i] != ROLE[j]]
    for label in range(4):
        weight = sum(w[i] * w[j] for i, j in pairs if y[i] == y[j] == label)
        e[label] = 1 / weight if weight else 0
    for i, j in pairs:
        if y[i] == y[j]:
            total += w[i] * w[j] * e[y[i]] * np.sum((U[i] - U[j]) ** 2)
        elif cross_class_cost:
            total += w[i] * w[j] * (e[y[i]] * U[i] @ U[i] + e[y[j]] * U[j] @ U[j])
    return total


@pytest.mark.parametrize("y", [Y, np.where(ROLE == UNLABELED, NO_CLASS, Y)], ids=["later", "first"])
def test_the_map_step_sees_the_energy_up_to_a_constant(y):
    rng = np.random.default_rng(0)
    Z, w = rng.normal(size=(9, 3)), np.where(ROLE == LABELED, 1, rng.random(18))
    V, m, NZ = map_energy(Z, w, y, ROLE)
    gaps = [
        energy(np.vstack([U, Z]), w, y) - np.vdot(U, (V @ V.T + np.diag(m)) @ U - 2 * NZ)
        for U in rng.normal(size=(4, 9, 3))
    ]
    assert np.ptp(gaps) < 1e-10


@pytest.mark.parametrize("cross_class_cost", [False, True])
def test_the_weight_step_sees_the_energy_up_to_a_constant(cross_class_cost):
    rng = np.random.default_rng(0)
    U, free, groups = rng.normal(size=(18, 3)), ROLE != LABELED, 3 * Y + ROLE
    H, f = weight_energy(U, Y, ROLE, 0.4, cross_class_cost)
    assert_allclose(H, H.T, atol=1e-14)
    gaps = []
    for noise in 0.3 * rng.random((4, 18)):
        w = np.where(free, 0.4 + noise - [noise[groups == g].mean() for g in groups], 1)
        gaps.append(energy(U, w, Y, cross_class_cost) - w[free] @ (H @ w[free] / 2 + f))
    assert np.ptp(gaps) < 1e-10


@pytest.mark.parametrize("source_width", [8, 60])
@pytest.mark.parametrize("params", [{}, {"delta": 0.3, "rounds": 3, "cross_class_cost": False}])
def test_the_fit_is_that_of_the_primal_form(source_width, params):
    data, _ = blobs((source_width, 7), noise=1.2)
    stages, A, w = cdls(**data, dim=5, **params)
    model = CDLS(dim=5, **params).fit(**data)
    assert_array_equal(list(model.staged_predict(data["X_unlabeled"])), stages)
    assert_allclose(model.weights_, w, atol=1e-5)
    # A principal direction's sign is arbitrary, and a column of A follows it.
    assert_allclose(model.source_map_ @ model.source_map_.T, A @ A.T, atol=1e-6)


def test_each_stage_is_the_model_of_that_many_rounds():
    data, _ = blobs((9, 7), noise=2.0)
    stages = list(CDLS().fit(**data).staged_predict(data["X_unlabeled"]))
    assert len(stages) == 5
    assert (stages[0] != stages[-1]).any()
    for rounds, stage in enumerate(stages, 1):
        assert_array_equal(CDLS(rounds=rounds).fit(**data).predict(data["X_unlabeled"]), stage)


def test_a_mislabeled_source_row_is_no_landmark():
    y = DATA["y_source"].copy()
    y[0] = (y[0] + 1) % 3
    weights = CDLS(cross_class_cost=False).fit(**DATA | {"y_source": y}).weights_
    assert weights[0] == 0
    assert_allclose(np.bincount(y, weights[:30]), 0.5 * np.bincount(y))
    assert_array_equal(weights[30:39], 1)


def test_the_dimension_falls_to_the_rank_of_a_narrow_target():
    assert CDLS(dim=100).fit(**DATA).components_.shape == (7, 7)


@pytest.mark.parametrize(("factor", "shift"), [(1e-6, 0), (1e6, 0), (1, 100)])
def test_the_classifier_copes_with_targets_far_from_unit_length(factor, shift):
    data = DATA | {key: factor * DATA[key] + shift for key in ("X_labeled", "X_unlabeled")}
    # With a constant column, the source can be mapped to a target that is far from the origin.
    data["X_source"] = np.c_[DATA["X_source"], np.full(30, 100.0)]
    assert_array_equal(CDLS().fit(**data).predict(data["X_unlabeled"]), TRUTH)


def test_nu_is_lowered_with_a_warning_for_very_unequal_classes():
    data = dict(DATA)
    for X, y in ("X_source", "y_source"), ("X_labeled", "y_labeled"):
        copies = np.where(DATA[y] == 0, 5, 1)
        data[X], data[y] = np.repeat(DATA[X], copies, axis=0), np.repeat(DATA[y], copies)
    with pytest.warns(UserWarning, match="lowered nu below 0.5"):
        model = CDLS().fit(**data)
    assert [classifier.nu for classifier in model.classifiers_] == pytest.approx([0.33] * 5)
    assert np.mean(model.predict(DATA["X_unlabeled"]) == TRUTH) > 0.9


def test_classes_that_coincide_are_refused():
    zeros = {key: np.zeros_like(DATA[key]) for key in ("X_source", "X_labeled")}
    with pytest.raises(InputError, match="no margin between two classes"):
        CDLS().fit(**DATA | zeros)


@pytest.mark.parametrize("shape", [(9, 30), (30, 9)], ids=["wide", "tall"])
def test_the_source_map_solves_its_normal_equations(shape):
    rng = np.random.default_rng(0)
    X, V, NZ = (rng.normal(size=(shape[0], width)) for width in (shape[1], 3, 4))
    m = rng.random(shape[0])
    V[::3], NZ[::3], m[::3] = 0, 0, 0
    source_map = SourceMap(X, ridge=0.5)
    mapped, A = source_map.fit(V, m, NZ), source_map.matrix()
    assert_allclose(X.T @ (V @ V.T + np.diag(m)) @ X @ A + 0.5 * A, X.T @ NZ, atol=1e-10)
    assert_allclose(mapped, X @ A, atol=1e-12)
