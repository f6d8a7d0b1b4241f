"""KPG-RL against independent forms of its steps, and against its authors' program."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, jensenshannon
from scipy.special import logsumexp, softmax
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from hdarepro.errors import InputError
from hdarepro.methods import KPGRL
from hdarepro.methods.kpgrl import even_classes, relations, sinkhorn
from tests.methods.test_field_reference import ACROSS, agreement, reference
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error")


def stated_relations(members, k, tau):
    distances = cdist(members, members, "sqeuclidean")
    return softmax(-distances[:, :k] / distances.max() / tau, axis=1)


def log_domain_plan(cost, epsilon):
    logs = -cost / epsilon
    for _ in range(500):
        logs -= logsumexp(logs, axis=1, keepdims=True)
        logs -= logsumexp(logs, axis=0, keepdims=True)
    return np.exp(logs) / cost.shape[1]


def test_the_svm_learns_from_the_rows_that_the_stated_steps_give():
    data, _ = blobs(widths=(7, 9), per_class=(6, 2, 9), noise=1.5)
    Xs, Xl, Xu = (normalize(data[name]) for name in ("X_source", "X_labeled", "X_unlabeled"))
    ys, yl, k, tau, epsilon = data["y_source"], data["y_labeled"], 6, 0.2, 0.05
    partners = [Xs[ys == label].mean(axis=0) for label in yl]
    source = stated_relations(np.vstack([partners, Xs]), k, tau)
    target = stated_relations(np.vstack([Xl, Xu]), k, tau)
    cost = cdist(source, target, jensenshannon) ** 2
    plan = log_domain_plan(cost[k:, k:] / cost.max(), epsilon)
    moved = normalize(plan, "l1") @ Xu * (27 / 33) / (18 / 24)
    svc = SVC(C=30, gamma=1 / 9).fit(np.vstack([Xl, moved]), np.concatenate([yl, ys]))

    model = KPGRL(tau, epsilon, C=30).fit(**data)
    assert cdist(model.svc_.support_vectors_, np.vstack([Xl, moved])).min(axis=1).max() < 1e-5
    anywhere = np.random.default_rng(0).normal(size=(200, 9))
    expected = svc.decision_function(normalize(anywhere))
    assert np.median(np.abs(model.decision_function(anywhere) - expected)) < 1e-3
    assert np.mean(model.predict(anywhere) == svc.predict(normalize(anywhere))) >= 0.99


def test_the_largest_distance_is_found_between_blocks_of_rows():
    members = np.random.default_rng(0).normal(size=(600, 3))
    members[100], members[550] = 9, -9
    assert_allclose(relations(members[:4], members[4:], 0.1), stated_relations(members, 4, 0.1))


def test_a_sharp_plan_is_the_cheapest_assignment():
    cost = np.random.default_rng(0).random((6, 6))
    plan = sinkhorn(cost, 0.002)
    assert_array_equal(plan.argmax(axis=1), linear_sum_assignment(cost)[1])
    assert_allclose([plan.sum(axis=0), plan.sum(axis=1)], 1 / 6, rtol=1e-3)


def test_small_classes_are_repeated_in_order():
    assert_array_equal(even_classes(np.array([1, 0, 2, 1, 0, 1])), [1, 4, 1, 0, 3, 5, 2, 2, 2])


@pytest.mark.parametrize("part", ["source", "labeled"])
def test_a_large_class_does_not_take_over(part):
    data, truth = blobs(widths=(100, 100), per_class=(20, 20, 20), noise=2)
    kept = (data[f"y_{part}"] == 0) | (np.arange(60) < 15)
    data |= {name: data[name][kept] for name in (f"X_{part}", f"y_{part}")}
    assert KPGRL().fit(**data).score(data["X_unlabeled"], truth) > 0.8


def test_an_epsilon_that_would_underflow_is_refused():
    with pytest.raises(InputError, match=r"epsilon .* 0\.002"):
        KPGRL(epsilon=0.001).fit(**blobs()[0])


def test_it_agrees_with_the_authors_program(benchmarks):
    data, expected = reference(benchmarks, f"kpgrl_l2_{ACROSS}", "later")
    assert agreement(KPGRL(), data, expected["predicted"]) >= 0.99
