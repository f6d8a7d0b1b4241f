"""The soft transfer network, as its authors' program trains it."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import softmax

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
from hdarepro.methods.stn.network import Loss, Network, layer_shapes
from hdarepro.numerics.compiled import compiled

BIBTEX = """\
@inproceedings{yao2019heterogeneous,
  author = {Yao, Yuan and Zhang, Yu and Li, Xutao and Ye, Yunming},
  title = {Heterogeneous Domain Adaptation via Soft Transfer Network},
  booktitle = {ACM International Conference on Multimedia},
  year = {2019},
}"""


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
