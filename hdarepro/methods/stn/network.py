"""STN's network, and its loss with a hand-written gradient."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.special import log_softmax

from hdarepro.arrays import Floats
from hdarepro.methods.base import Problem, Sizes
from hdarepro.numerics.rows import mean_weights, one_hot

LEAK = 0.2
LEAST_LENGTH = 1e-6

Shapes = dict[tuple[str, str], tuple[int, ...]]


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
