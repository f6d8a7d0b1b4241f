import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.special import softmax

from hdarepro.errors import InputError
from hdarepro.methods import STN
from hdarepro.methods.base import Problem
from hdarepro.methods.stn import Adam, Loss, Network, layer_shapes
from tests.problems import blobs

DATA, _ = blobs((3, 5), per_class=(3, 1, 2))
BETA, TAU = 2.0, 0.01


def setting(**changes):
    """A loss in double precision, random weights, and room for their gradient."""
    problem = Problem(**DATA | changes, n_classes=3)
    network, gradient = (Network(layer_shapes(problem.sizes, 4), float) for _ in range(2))
    network.flat[:] = np.random.default_rng(0).normal(size=network.flat.size)
    return Loss(problem, BETA, TAU, float), network, gradient


def matrices_of(network):
    """The flat weights, with zeros for the biases."""
    return np.concatenate([w.ravel() * ("W" in name) for (_, name), w in network.layers.items()])


@pytest.mark.parametrize("trust", [0.0, 0.6])
@pytest.mark.parametrize(
    "changes",
    [{}, {"y_labeled": np.array([0, 1, 1])}, {"y_source": np.arange(9) % 2}],
    ids=["all classes", "one not labeled", "one not in the source"],
)
def test_the_gradient_equals_finite_differences(trust, changes):
    loss, network, gradient = setting(**changes)
    start = network.flat.copy()

    def value(weights):
        network.flat[:] = weights
        return loss(network, trust, gradient)

    expected = approx_fprime(start, value, 1e-8)
    value(start)
    assert_allclose(gradient.flat + TAU * matrices_of(network), expected, atol=2e-6)


def test_the_loss_is_the_stated_objective():
    loss, network, gradient = setting()
    S = network.encode(DATA["X_source"], "source").Z
    L, U = (network.encode(DATA[name], "target").Z for name in ("X_labeled", "X_unlabeled"))
    ys, yl, T = DATA["y_source"], DATA["y_labeled"], np.vstack([L, U])
    p = softmax(network.logits(np.vstack([S, L, U])), axis=1)
    gaps = [S.mean(axis=0) - T.mean(axis=0)]
    for c in range(3):
        gaps.append(S[ys == c].mean(axis=0) - np.average(T, 0, np.r_[yl == c, 0.6 * p[12:, c]]))
    squares = sum(np.sum(w**2) for (_, name), w in network.layers.items() if "W" in name)
    entropy = -np.log(p[np.arange(12), np.r_[ys, yl]]).mean()
    expected = entropy + BETA * np.sum(np.square(gaps)) + TAU * squares / 2
    assert_allclose(loss(network, 0.6, gradient), expected)


def test_adam_moves_each_weight_by_its_rate_under_a_constant_gradient():
    network, gradient = (Network({("shared", "W"): (40, 2)}, float) for _ in range(2))
    gradient.flat[:] = np.tile([3.0, -0.2], 40)
    adam = Adam(network, rate=0.1, tau=0)
    for _ in range(3):
        adam.step(gradient)
    assert_allclose(network.flat, -0.3 * np.sign(gradient.flat), rtol=1e-5)


def test_adam_gives_the_bits_of_its_plain_form_and_penalises_only_matrices():
    shapes, rng = {("shared", "W"): (30, 7), ("shared", "b"): (7,)}, np.random.default_rng(0)
    network, plain, gradient = (Network(shapes, np.float32) for _ in range(3))
    network.flat[:] = plain.flat[:] = rng.normal(size=217)
    adam, (mean, mean_square) = Adam(network, rate=0.1, tau=0.3), np.zeros((2, 217), np.float32)
    for t in range(1, 5):
        gradient.flat[:] = rng.normal(size=217)
        adam.step(gradient)
        g = gradient.flat + 0.3 * matrices_of(plain)
        mean += 0.1 * (g - mean)
        mean_square += 0.001 * (g * g - mean_square)
        rate = 0.1 * (1 - 0.999**t) ** 0.5 / (1 - 0.9**t)
        plain.flat -= rate * mean / (np.sqrt(mean_square) + 1e-8)
    assert_array_equal(network.flat, plain.flat)


def test_a_penalty_too_large_for_single_precision_is_refused():
    with pytest.raises(InputError, match="overflowed"):
        STN(width=4, epochs=1, tau=1e30).fit(**DATA)


def test_rows_too_large_for_single_precision_are_refused():
    with pytest.raises(InputError, match="scale the features"):
        STN(width=4, epochs=2).fit(**DATA | {"X_source": 1e30 * DATA["X_source"]})
