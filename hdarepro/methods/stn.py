"""The soft transfer network, as its authors' program trains it."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.special import log_softmax, softmax

from hdarepro.arrays import Floats
from hdarepro.errors import InputError
from hdarepro.methods.base import (
    Count,
    Embedding,
    Grid,
    NonNegative,
    Positive,
    Problem,
    Seed,
    Setting,
    Sizes,
    random_generator,
)
from hdarepro.numerics.compiled import compiled
from hdarepro.numerics.rows import mean_weights, one_hot

BIBTEX = """\
@inproceedings{yao2019heterogeneous,
  author = {Yao, Yuan and Zhang, Yu and Li, Xutao and Ye, Yunming},
  title = {Heterogeneous Domain Adaptation via Soft Transfer Network},
  booktitle = {ACM International Conference on Multimedia},
  year = {2019},
}"""

LEAK = 0.2
LEAST_LENGTH = 1e-6

Shapes = dict[tuple[str, str], tuple[int, ...]]


@dataclass(eq=False, repr=False)
class STN(Embedding):
    """A two-layer network for each domain and one softmax classifier, trained together.

        minimise  mean ξ + β (‖z̄_S − z̄_T‖² + Σ_c ‖m_S,c − m_T,c‖²) + ½τ Σ‖W‖²

    ξ is the cross-entropy of a source or labeled target row. z̄ is a domain's mean embedding, and
    m_c that of class c. An unlabeled row counts in m_T,c with weight (t / epochs) p_c at epoch t,
    where p is its predicted probability. W runs over the five weight matrices. Training is by Adam
    on all the rows at once, in single precision.

    Parameters
    ----------
    width : int, default=256
        The size of the embedding. A hidden layer's is halfway between that and its input's.
    beta : float, default=0.001
        β, the weight of the distance between the domains.
    tau : float, default=0.001
        τ, the penalty on the weights.
    epochs : int, default=300
        The number of Adam's steps.
    learning_rate : float, default=0.001
        Their size.
    random_state : int or RandomState, default=None
        The seed of the starting weights.

    Attributes
    ----------
    loss_ : list of float
        The objective before each step.

    References
    ----------
    Yao, Zhang, Li and Ye, "Heterogeneous Domain Adaptation via Soft Transfer Network", ACM
    Multimedia 2019.

    Examples
    --------
    The source has four features. The target has two, and labels for 15 of its rows.

    >>> from sklearn.datasets import load_iris
    >>> from hdarepro.methods import STN
    >>> X, y = load_iris(return_X_y=True)
    >>> X = X - X.mean(axis=0)
    >>> petals = X[:, 2:]
    >>> model = STN(width=32, random_state=0)
    >>> model = model.fit(X[::2], y[::2], petals[3::10], petals[1::10], y[1::10])
    >>> model.predict(petals[[3, 53, 103]])
    array([0, 1, 2])
    """

    width: Count = 256
    beta: NonNegative = 1e-3
    tau: NonNegative = 1e-3
    epochs: Count = 300
    learning_rate: Positive = 1e-3
    random_state: Seed = None

    id = "stn"
    heading = "STN"
    setting = Setting.HETEROGENEOUS
    citation = "Yao, Zhang, Li and Ye, ACM Multimedia 2019"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"beta": [1e-3, 1e-2]}
    requires = frozenset({"labeled_target"})
    probabilistic = True

    def memory_needed(self, sizes: Sizes) -> int:
        n_weights = sum(math.prod(shape) for shape in layer_shapes(sizes, self.width).values())
        n_target = sizes.n_labeled + sizes.n_unlabeled
        inputs = sizes.n_source * sizes.source_width + n_target * sizes.target_width
        return 24 * n_weights + 16 * inputs + 40 * (sizes.n_source + n_target) * self.width

    def _fit(self, problem: Problem) -> None:
        shapes = layer_shapes(problem.sizes, self.width)
        self.network_, gradient = Network(shapes, np.float32), Network(shapes, np.float32)
        rng = random_generator(self.random_state)
        for layer in self.network_.layers.values():
            layer[:] = 0.01 * np.clip(rng.standard_normal(layer.shape), -2, 2)

        adam, self.loss_ = Adam(self.network_, self.learning_rate, self.tau), []
        try:
            with np.errstate(over="raise", invalid="raise"):
                loss = Loss(problem, self.beta, self.tau, np.float32)
                for epoch in range(self.epochs):
                    self.loss_.append(loss(self.network_, epoch / self.epochs, gradient))
                    adam.step(gradient)
        except FloatingPointError:
            raise InputError("STN overflowed single precision; scale the features") from None

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return self.network_.encode(X, "source" if source else "target").Z

    def _scores(self, X: Floats) -> Floats:
        return softmax(self.network_.logits(self._project(X, source=False)), axis=1)


def layer_shapes(sizes: Sizes, width: int) -> Shapes:
    """By (part, name), in the order in which their starting values are drawn."""
    matrices: Shapes = {}
    biases: Shapes = {}
    for domain, inputs in ("source", sizes.source_width), ("target", sizes.target_width):
        hidden = (inputs + width) // 2
        matrices |= {(domain, "W1"): (inputs, hidden), (domain, "W2"): (hidden, width)}
        biases |= {(domain, "b1"): (hidden,), (domain, "b2"): (width,)}
    classifier = {("shared", "W"): (width, sizes.n_classes), ("shared", "b"): (sizes.n_classes,)}
    return matrices | biases | classifier


class Encoded(NamedTuple):
    """A domain's embedding Z, with what its gradient needs."""

    X: Floats
    hidden: Floats
    lengths: Floats
    Z: Floats


class Network:
    """The weights, or their gradient: one `flat` vector, of which the `layers` are views."""

    def __init__(self, shapes: Shapes, dtype: DTypeLike) -> None:
        self.shapes = shapes
        self.flat = np.zeros(sum(map(math.prod, shapes.values())), dtype)

    @property
    def layers(self) -> dict[tuple[str, str], Floats]:
        layers, start = {}, 0
        for key, shape in self.shapes.items():
            layers[key] = self.flat[start : start + math.prod(shape)].reshape(shape)
            start += math.prod(shape)
        return layers

    def encode(self, X: Floats, domain: str) -> Encoded:
        w = self.layers
        hidden = leaky(X @ w[domain, "W1"] + w[domain, "b1"])
        output = leaky(hidden @ w[domain, "W2"] + w[domain, "b2"])
        lengths = np.maximum(np.linalg.norm(output, axis=1, keepdims=True), LEAST_LENGTH)
        return Encoded(X, hidden, lengths, output / lengths)

    def logits(self, Z: Floats) -> Floats:
        """The authors apply the activation to the logits too."""
        w = self.layers
        return leaky(Z @ w["shared", "W"] + w["shared", "b"])


def leaky(x: Floats) -> Floats:
    return np.maximum(x, LEAK * x)


def through_leaky(slope: Floats, output: Floats) -> Floats:
    """The gradient in the activation's input, from that in its output."""
    return slope * np.maximum(output > 0, LEAK, dtype=slope.dtype)


class Loss:
    """STN's objective on one problem. Rows are stacked: source, labeled, then unlabeled."""

    def __init__(self, problem: Problem, beta: float, tau: float, dtype: DTypeLike) -> None:
        self.beta, self.tau = float(beta), float(tau)
        self.X_source = problem.X_source.astype(dtype)
        self.X_target = problem.X_target.astype(dtype)
        y = np.concatenate([problem.y_source, problem.y_labeled])
        self.Y = one_hot(y, problem.n_classes).astype(dtype)
        self.source_weights = mean_weights(problem.y_source, problem.n_classes).astype(dtype)

    def __call__(self, network: Network, trust: float, gradient: Network) -> float:
        """The objective, with weight `trust` on the soft labels.

        Overwrites `gradient` with that of all but τ's term, which the optimiser adds in its pass.
        """
        n_source, n_known = len(self.X_source), len(self.Y)
        w, slopes = network.layers, gradient.layers
        source = network.encode(self.X_source, "source")
        target = network.encode(self.X_target, "target")
        Z = np.vstack([source.Z, target.Z])
        logits = network.logits(Z)
        log_p = log_softmax(logits, axis=1)
        p_known, p_unlabeled = np.split(np.exp(log_p), [n_known])

        entropy = -float(np.vdot(self.Y, log_p[:n_known])) / n_known
        memberships = np.vstack([self.Y[n_source:], trust * p_unlabeled])
        distance, in_Z, in_memberships = self._distance(source.Z, target.Z, memberships)

        in_p = trust * in_memberships[n_known - n_source :]
        in_soft = p_unlabeled * (in_p - np.sum(in_p * p_unlabeled, axis=1, keepdims=True))
        in_logits = through_leaky(np.vstack([(p_known - self.Y) / n_known, in_soft]), logits)
        slopes["shared", "W"][:], slopes["shared", "b"][:] = Z.T @ in_logits, in_logits.sum(axis=0)
        in_Z += in_logits @ w["shared", "W"].T
        _back_propagate(network, "source", source, in_Z[:n_source], gradient)
        _back_propagate(network, "target", target, in_Z[n_source:], gradient)

        squares = 0.0
        for layer in w.values():
            if layer.ndim == 2:
                # One sum of millions of squares would lose digits in single precision.
                squares += float(np.einsum("ij,ij->i", layer, layer).sum(dtype=float))
        return entropy + distance + self.tau * squares / 2

    def _distance(
        self, Z_source: Floats, Z_target: Floats, memberships: Floats
    ) -> tuple[float, Floats, Floats]:
        """β's term, and its gradients in Z and in the target's memberships.

        A class that either domain lacks has no term.
        """
        masses = memberships.sum(axis=0)
        present = (masses > 0) & self.source_weights.any(axis=0)
        masses[~present] = 1
        target_means = (memberships / masses).T @ Z_target
        gaps = np.where(present[:, None], self.source_weights.T @ Z_source - target_means, 0)
        gap = Z_source.mean(axis=0) - Z_target.mean(axis=0)

        in_source = gap / len(Z_source) + self.source_weights @ gaps
        in_target = -gap / len(Z_target) - (memberships / masses) @ gaps
        in_memberships = (np.sum(target_means * gaps, axis=1) - Z_target @ gaps.T) / masses
        value = self.beta * float(gap @ gap + np.vdot(gaps, gaps))
        in_Z = np.vstack([in_source, in_target])
        return value, 2 * self.beta * in_Z, 2 * self.beta * in_memberships


def _back_propagate(
    network: Network, domain: str, encoded: Encoded, in_Z: Floats, gradient: Network
) -> None:
    X, hidden, lengths, Z = encoded
    slopes = gradient.layers
    in_output = through_leaky((in_Z - Z * np.sum(in_Z * Z, axis=1, keepdims=True)) / lengths, Z)
    in_hidden = through_leaky(in_output @ network.layers[domain, "W2"].T, hidden)
    np.matmul(hidden.T, in_output, out=slopes[domain, "W2"])
    np.matmul(X.T, in_hidden, out=slopes[domain, "W1"])
    slopes[domain, "b2"][:], slopes[domain, "b1"][:] = in_output.sum(axis=0), in_hidden.sum(axis=0)


class Adam:
    """Updates a network in place, adding τW to the gradient of each weight matrix W.

    As in TensorFlow, ε is added before the bias is corrected.
    """

    def __init__(self, network: Network, rate: float, tau: float) -> None:
        self.rate, self.tau, self.count = rate, tau, 0
        self.weights = network.layers
        self.mean = Network(network.shapes, network.flat.dtype).layers
        self.mean_square = Network(network.shapes, network.flat.dtype).layers

    def step(self, gradient: Network) -> None:
        """Raises FloatingPointError if a number overflows."""
        self.count += 1
        rate = self.rate * math.sqrt(1 - 0.999**self.count) / (1 - 0.9**self.count)
        for key, slope in gradient.layers.items():
            w, mean = self.weights[key].ravel(), self.mean[key].ravel()
            mean_square, number = self.mean_square[key].ravel(), w.dtype.type
            tau = self.tau if slope.ndim == 2 else 0
            if not _update(w, slope.ravel(), mean, mean_square, number(tau), number(rate)):
                raise FloatingPointError


@compiled(error_model="numpy")
def _update(
    w: Floats, slope: Floats, mean: Floats, mean_square: Floats, tau: np.floating, rate: np.floating
) -> bool:
    """One step in one pass, as millions of weights outgrow the cache. False on overflow."""
    number, finite = w.dtype.type, True
    for i in range(len(w)):
        g = slope[i] + tau * w[i]
        m = mean[i] + number(0.1) * (g - mean[i])
        v = mean_square[i] + number(0.001) * (g * g - mean_square[i])
        moved = w[i] - rate * m / (np.sqrt(v) + number(1e-8))
        w[i], mean[i], mean_square[i] = moved, m, v
        finite &= np.isfinite(v) & np.isfinite(moved)
    return finite
