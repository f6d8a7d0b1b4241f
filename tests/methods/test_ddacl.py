"""DDACL against its stated objective, and against its authors' program."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.preprocessing import normalize

from hdarepro.errors import InputError
from hdarepro.methods import DDACL, KPGRL
from hdarepro.methods.ddacl import DomainTerms, descend, domain_terms, objective
from tests.methods.test_field_reference import ACROSS, agreement, reference
from tests.problems import blobs

K, WIDTH, WIDTHS = 3, 4, (25, 30)
SHAPES = [(K, WIDTH), (K,), *((features, WIDTH) for features in WIDTHS)]
PENALTIES = {"beta": 0.3, "tau": 0.05, "lam": 0.02}


@pytest.fixture
def data():
    """Overlapping classes of uneven sizes, in fewer rows than features."""
    data, _ = blobs(WIDTHS, K, per_class=(6, 3, 8), noise=2.5)
    return data | {name: data[name][2:] for name in data if name != "X_unlabeled"}


def rows_of(data):
    X_target = normalize(np.vstack([data["X_labeled"], data["X_unlabeled"]]))
    return normalize(data["X_source"]), data["y_source"], X_target, len(data["y_labeled"])


def mean_loss(X, y, P, W, b):
    return -log_softmax(X @ P @ W.T + b, axis=1)[np.arange(len(y)), y].mean()


def stated_objective(weights, Xs, ys, Xt, yt, n_labeled, beta, tau, lam):
    """With the n x n matrix of mean differences, and the spread as a sum over pairs of classes."""
    W, b, P_S, P_T = weights
    Zs, Zt = Xs @ P_S, Xt @ P_T
    groups = [(ys >= 0, yt >= 0), *((ys == label, yt == label) for label in range(K))]
    contrasts = [np.concatenate([s / s.sum(), -(t / t.sum())]) for s, t in groups]
    M = sum(np.outer(e, e) for e in contrasts)
    Z = np.vstack([Zs, Zt])
    distance = np.trace(Z.T @ M @ Z) / np.linalg.norm(M)
    spread = 0
    for Z, y in (Zs, ys), (Zt, yt):
        means = [Z[y == label].mean(axis=0) for label in range(K)]
        spread += sum(np.sum((one - other) ** 2) for one in means for other in means) / (2 * K - 2)
    losses = mean_loss(Xs, ys, P_S, W, b) + mean_loss(Xt[:n_labeled], yt[:n_labeled], P_T, W, b)
    size = sum(np.sum(part**2) for part in (W, P_S, P_T))
    return losses + (beta * distance - tau * spread + lam * size) / 2


def random_weights(seed, deviation=1.0):
    generator = np.random.default_rng(seed)
    return [deviation * generator.standard_normal(shape) for shape in SHAPES]


def case_of(data):
    Xs, ys, Xt, n_labeled = rows_of(data)
    pseudo_labels = np.random.default_rng(1).integers(K, size=len(Xt) - n_labeled)
    return Xs, ys, Xt, np.concatenate([data["y_labeled"], pseudo_labels]), n_labeled


def plain_lbfgs(function, start, iterations):
    """On whole maps. `function` gives the value and the gradients."""
    ends = np.cumsum([part.size for part in start])[:-1]

    def shaped(x):
        return [
            part.reshape(like.shape) for part, like in zip(np.split(x, ends), start, strict=True)
        ]

    def flat(x):
        value, slopes = function(shaped(x))
        return value, np.concatenate(slopes, axis=None)

    options = {"maxiter": iterations, "maxcor": 4, "ftol": 0, "gtol": 0}
    x = np.concatenate(start, axis=None)
    return shaped(minimize(flat, x, jac=True, method="L-BFGS-B", options=options).x)


def test_the_objective_and_its_gradient_are_the_stated_ones(data):
    case, weights = case_of(data), random_weights(0)
    value, slopes = objective(weights, domain_terms(*case), **PENALTIES)
    assert value == pytest.approx(stated_objective(weights, *case, **PENALTIES), rel=1e-12)
    for place, step in enumerate(random_weights(2, deviation=1e-6)):
        moved = [
            [*weights[:place], weights[place] + s, *weights[place + 1 :]] for s in (step, -step)
        ]
        above, below = (stated_objective(each, *case, **PENALTIES) for each in moved)
        assert (above - below) / 2 == pytest.approx(np.vdot(slopes[place], step), rel=1e-5)


def test_steps_in_the_span_are_the_steps_on_whole_maps(data):
    domains, J = domain_terms(*case_of(data)), partial(objective, **PENALTIES)
    start = random_weights(0, deviation=0.3)
    expected = plain_lbfgs(partial(J, domains=domains), start, 10)
    for ours, plain in zip(descend(J, start, domains, 10), expected, strict=True):
        assert_allclose(ours, plain, atol=1e-8)


def test_a_fit_starts_on_the_target_and_relabels_it_in_each_round(data):
    (Xs, ys, Xt, n), y_labeled = rows_of(data), data["y_labeled"]
    W, b, P_S, P_T = random_weights(5, deviation=0.01)
    alone = [DomainTerms(Xt[:n], y_labeled, Xt[:0], Xt[:0])]
    W, b, P_T = plain_lbfgs(partial(objective, domains=alone, **PENALTIES), [W, b, P_T], 4)
    rounds = []
    for _ in range(3):
        rounds.append(np.concatenate([y_labeled, (Xt[n:] @ P_T @ W.T + b).argmax(axis=1)]))
        J = partial(objective, domains=domain_terms(Xs, ys, Xt, rounds[-1], n), **PENALTIES)
        W, b, P_S, P_T = plain_lbfgs(J, [W, b, P_S, P_T], 4)
    assert (rounds[0] != rounds[-1]).any()
    model = DDACL(WIDTH, rounds=3, iterations=4, random_state=5, **PENALTIES).fit(**data)
    expected = softmax(Xt[n:] @ P_T @ W.T + b, axis=1)
    assert_allclose(model.predict_proba(data["X_unlabeled"]), expected, atol=1e-7)
    assert_allclose(model.source_projection_, P_S, atol=1e-7)


@pytest.mark.parametrize("cls", [DDACL, KPGRL])
@pytest.mark.parametrize(("part", "kind"), [("source", "source"), ("labeled", "labeled target")])
def test_a_class_that_one_domain_lacks_is_refused_by_name(cls, part, kind):
    data, names = blobs()[0], np.array(["mug", "bike", "pen"])
    data |= {key: names[data[key]] for key in ("y_source", "y_labeled")}
    kept = data[f"y_{part}"] != "mug"
    data |= {key: data[key][kept] for key in (f"X_{part}", f"y_{part}")}
    with pytest.raises(
        InputError, match=f"a {kind} row of every class, and there is none of 'mug'"
    ):
        cls().fit(**data)


def test_it_agrees_with_the_authors_program_from_their_start(benchmarks):
    data, expected = reference(benchmarks, f"ddacl_{ACROSS}", "later")
    assert agreement(DDACL(random_state=0), data, expected["predicted"]) >= 0.93

    generator, (*_, X, y) = np.random.default_rng(0), data
    shapes = (10, 100), 10, (800, 100), (1000, 100)
    W, b, _, P_T = (0.01 * generator.standard_normal(shape) for shape in shapes)
    value, _ = objective([W, b, P_T], [DomainTerms(X, y - 1, X[:0], X[:0])], 0.001, 0.002, 0.001)
    assert value == pytest.approx(expected["objective_of_the_target_only_start"][0], abs=1e-9)
