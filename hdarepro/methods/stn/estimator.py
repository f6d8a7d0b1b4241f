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
    Grid,
    NonNegative,
    Positive,
    Problem,
    Seed,
    Setting,
    Sizes,
    random_generator,
)
from hdarepro.methods.base.embedding import Embedding
from hdarepro.methods.stn.network import Loss, Network, layer_shapes

CACHED_ENTRIES = 2**15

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
    width : the size of the embedding. A hidden layer's is halfway between that and its input's.
    beta : β, the weight of the distance between the domains.
    tau : τ, the penalty on the weights.
    epochs : the number of Adam's steps.
    learning_rate : their size.
    random_state : the seed of the starting weights.

    After `fit`, `loss_` holds the objective before each step.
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

        adam, self.loss_ = Adam(self.network_.flat, self.learning_rate), []
        try:
            with np.errstate(over="raise", invalid="raise"):
                loss = Loss(problem, self.beta, self.tau, np.float32)
                for epoch in range(self.epochs):
                    self.loss_.append(loss(self.network_, epoch / self.epochs, gradient))
                    adam.step(gradient.flat)
        except FloatingPointError:
            raise InputError("STN overflowed single precision; scale the features") from None

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return self.network_.encode(X, "source" if source else "target").Z

    def _scores(self, X: Floats) -> Floats:
        return softmax(self.network_.logits(self._project(X, source=False)), axis=1)


class Adam:
    """Updates `weights` in place. As in TensorFlow, ε is added before the bias is corrected."""

    def __init__(self, weights: Floats, rate: float) -> None:
        self.weights, self.rate, self.count = weights, rate, 0
        self.mean, self.mean_square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Floats) -> None:
        self.count += 1
        rate = self.rate * math.sqrt(1 - 0.999**self.count) / (1 - 0.9**self.count)
        # A part at a time stays in the processor's cache, where millions of weights would not.
        for start in range(0, len(gradient), CACHED_ENTRIES):
            part = slice(start, start + CACHED_ENTRIES)
            g, mean, mean_square = gradient[part], self.mean[part], self.mean_square[part]
            mean += 0.1 * (g - mean)
            mean_square += 0.001 * (g * g - mean_square)
            self.weights[part] -= rate * mean / (np.sqrt(mean_square) + 1e-8)
