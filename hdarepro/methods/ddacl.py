"""Discriminative distribution alignment with the cross-entropy loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import (
    Count,
    Embedding,
    Grid,
    NonNegative,
    Problem,
    Seed,
    Setting,
    random_generator,
)
from hdarepro.methods.base.problem import check_every_class_is_in_both_domains
from hdarepro.numerics.mmd import mmd_factor
from hdarepro.numerics.rows import class_means, unit_rows
from hdarepro.numerics.softmax import cross_entropy

START_DEVIATION = 0.01
LBFGS_PAIRS = 4

BIBTEX = """\
@article{yao2020discriminative,
  author = {Yao, Yuan and Zhang, Yu and Li, Xutao and Ye, Yunming},
  title = {Discriminative Distribution Alignment: A Unified Framework for Heterogeneous Domain
    Adaptation},
  journal = {Pattern Recognition},
  volume = {101},
  pages = {107165},
  year = {2020},
  doi = {10.1016/j.patcog.2019.107165},
}"""

Weights = list[Floats]  # W, b, and then each domain's P.
Objective = Callable[[Weights, Sequence["DomainTerms"]], tuple[float, Weights]]


@dataclass(eq=False, repr=False)
class DDACL(Embedding):
    """Map each domain linearly to one softmax classifier, matching the domains' class means.

    Rows are scaled to length 1, and p = softmax(xPWᵀ + b), with a map P for each domain.

        J = CE_S + CE_L + ½β ‖E_SᵀX_S P_S + E_TᵀX_T P_T‖²
            − ½τ K/(K − 1) (‖H M_S P_S‖² + ‖H M_T P_T‖²) + ½λ (‖W‖² + ‖P_S‖² + ‖P_T‖²)

    CE_S and CE_L are the mean cross-entropies of the source and of the labeled target rows. E
    contrasts the domains' means, overall and by class. M holds a domain's K class means, and H
    centres them. The first fit is to the labeled target rows alone. Each round then gives every
    unlabeled row its predicted class, and lowers J.

    J may have no lower bound, so the limit on the iterations is part of the method.
    Every class needs a source row and a labeled target row.

    Parameters
    ----------
    width : int, default=100
        The dimension of the common space.
    beta : float, default=0.001
        β, the weight of the distances between the domains' means.
    tau : float, default=0.001
        τ, the reward for spreading the classes' means. The default is the first author's later
        value. With the released program's 0.002, J more often has no lower bound.
    lam : float, default=0.001
        λ, the penalty on W and on the maps.
    rounds : int, default=5
        The rounds of pseudo-labeling.
    iterations : int, default=20
        The iterations of L-BFGS in the first fit, and in each round.
    random_state : int, RandomState or None, default=None
        Seeds the starting weights.

    Attributes
    ----------
    source_projection_, target_projection_ : ndarray, features x width
        P_S and P_T.
    coef_, intercept_ : ndarray
        W (classes x width) and b.

    References
    ----------
    Yao, Zhang, Li and Ye, Discriminative distribution alignment: a unified framework for
    heterogeneous domain adaptation, Pattern Recognition 101, 2020. This follows the authors'
    program, with SciPy's L-BFGS in place of theirs.

    Examples
    --------
    >>> from hdarepro import load_domain
    >>> from hdarepro.methods import DDACL
    >>> Xs, ys = load_domain("digits", "first", features="profiles")
    >>> Xt, yt = load_domain("digits", "second", features="pixels")
    >>> model = DDACL(tau=0.001, random_state=0).fit(Xs, ys, Xt[50:], Xt[:50], yt[:50])
    >>> round(model.score(Xt[50:], yt[50:]), 1)
    0.8
    """

    width: Count = 100
    beta: NonNegative = 0.001
    tau: NonNegative = 0.001
    lam: NonNegative = 0.001
    rounds: Count = 5
    iterations: Count = 20
    random_state: Seed = None

    id = "ddacl"
    heading = "DDACL"
    setting = Setting.HETEROGENEOUS
    citation = "Yao, Zhang, Li and Ye, Pattern Recognition 101, 2020"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"tau": [0.001, 0.002]}
    requires = frozenset({"labeled_target"})
    probabilistic = True

    def _fit(self, problem: Problem) -> None:
        check_every_class_is_in_both_domains(self, problem)
        X_source, X_target = unit_rows(problem.X_source), unit_rows(problem.X_target)
        y_source, y_labeled, n_classes = problem.y_source, problem.y_labeled, problem.n_classes
        X_labeled, X_unlabeled = np.split(X_target, [len(y_labeled)])

        generator = random_generator(self.random_state)
        map_shapes = [(X.shape[1], self.width) for X in (X_source, X_target)]
        shapes = [(n_classes, self.width), (n_classes,), *map_shapes]
        start: Weights = [START_DEVIATION * generator.standard_normal(shape) for shape in shapes]
        W, b, P_S, P_T = start

        J = partial(objective, beta=self.beta, tau=self.tau, lam=self.lam)
        no_means = X_labeled[:0]
        labeled_alone = DomainTerms(X_labeled, y_labeled, no_means, no_means)
        W, b, P_T = descend(J, [W, b, P_T], [labeled_alone], self.iterations)

        for _ in range(self.rounds):
            pseudo_labels = np.argmax(X_unlabeled @ (P_T @ W.T) + b, axis=1)
            y_target = np.concatenate([y_labeled, pseudo_labels])
            domains = domain_terms(X_source, y_source, X_target, y_target, len(y_labeled))
            W, b, P_S, P_T = descend(J, [W, b, P_S, P_T], domains, self.iterations)

        self.coef_, self.intercept_, self.n_iter_ = W, b, self.rounds
        self.source_projection_, self.target_projection_ = P_S, P_T

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return unit_rows(X) @ (self.source_projection_ if source else self.target_projection_)

    def _scores(self, X: Floats) -> Floats:
        return softmax(self._project(X, source=False) @ self.coef_.T + self.intercept_, axis=1)


class DomainTerms(NamedTuple):
    """All that J reads of one domain."""

    X: Floats  # The rows that have true labels.
    y: Ints
    contrasts: Floats  # EᵀX, over all of the domain's rows.
    spread: Floats  # √(K/(K − 1)) HM.


def domain_terms(
    X_source: Floats, y_source: Ints, X_target: Floats, y_target: Ints, n_labeled: int
) -> list[DomainTerms]:
    """The source's and the target's. After the first `n_labeled`, y_target holds pseudo-labels."""
    n_classes = int(y_source.max()) + 1
    E = mmd_factor(y_source, y_target, n_classes, marginal=1, conditional=1)
    E_source, E_target = np.split(E, [len(y_source)])

    def terms(X: Floats, y: Ints, E: Floats, n_known: int) -> DomainTerms:
        means = class_means(X, y, n_classes)
        spread = np.sqrt(n_classes / (n_classes - 1)) * (means - means.mean(axis=0))
        return DomainTerms(X[:n_known], y[:n_known], E.T @ X, spread)

    source = terms(X_source, y_source, E_source, len(y_source))
    return [source, terms(X_target, y_target, E_target, n_labeled)]


def objective(
    weights: Weights, domains: Sequence[DomainTerms], beta: float, tau: float, lam: float
) -> tuple[float, Weights]:
    """J, and its gradient in each of the weights."""
    W, b, *maps = weights
    gaps = np.sum([domain.contrasts @ P for domain, P in zip(domains, maps, strict=True)], axis=0)
    value = (beta * np.vdot(gaps, gaps) + lam * np.vdot(W, W)) / 2
    slope_W, slope_b, slope_maps = lam * W, np.zeros_like(b), []
    for (X, y, contrasts, spread), P in zip(domains, maps, strict=True):
        loss, errors = cross_entropy(W @ P.T @ X.T + b[:, None], y)
        pull = errors @ X / len(y)
        mapped_spread = spread @ P
        value += loss / len(y) + (lam * np.vdot(P, P) - tau * np.sum(mapped_spread**2)) / 2
        slope_W += pull @ P
        slope_b += errors.mean(axis=1)
        slope_maps.append(
            pull.T @ W + beta * contrasts.T @ gaps - tau * spread.T @ mapped_spread + lam * P
        )
    return float(value), [slope_W, slope_b, *slope_maps]


def descend(
    J: Objective, weights: Weights, domains: Sequence[DomainTerms], iterations: int
) -> Weights:
    """Take `iterations` of L-BFGS, in the few coordinates that J can tell apart."""
    W, b, *maps = weights
    splits = [SplitMap(P, domain) for P, domain in zip(maps, domains, strict=True)]
    start = [W, b, *(split.coordinates for split in splits)]
    short_domains = [split.domain for split in splits]
    W, b, *short_maps = lbfgs(lambda found: J(found, short_domains), start, iterations)
    return [W, b, *(split.whole(A) for split, A in zip(splits, short_maps, strict=True))]


class SplitMap:
    """A map as P = QA + R, where Q is an orthonormal basis of all that J reads of its domain.

    Only the penalty acts on R, which therefore keeps its direction. So one number, ‖R‖, stands for
    it, in an extra row of A that meets a column of zeros in the data. The steps are then exactly
    those on P, at a cost that depends on neither the features nor the unlabeled rows.
    """

    def __init__(self, P: Floats, domain: DomainTerms) -> None:
        X, y, contrasts, spread = domain
        self.Q = np.linalg.qr(np.vstack([X, contrasts, spread]).T)[0]
        A = self.Q.T @ P
        R = P - self.Q @ A
        length = np.linalg.norm(R)
        self.direction = R / (length or 1)
        self.coordinates = np.vstack([A, length * np.eye(1, P.shape[1])])
        padded = np.column_stack([self.Q, np.zeros(len(P))])
        self.domain = DomainTerms(X @ padded, y, contrasts @ padded, spread @ padded)

    def whole(self, coordinates: Floats) -> Floats:
        """The map that these coordinates stand for."""
        return self.Q @ coordinates[:-1] + coordinates[-1, 0] * self.direction


def lbfgs(
    J: Callable[[Weights], tuple[float, Weights]], start: Weights, iterations: int
) -> Weights:
    """SciPy's L-BFGS on all the weights as one vector, with no test that would stop it early."""
    ends = np.cumsum([part.size for part in start])[:-1]

    def packed(weights: Weights) -> Floats:
        return np.concatenate([part.ravel() for part in weights])

    def unpacked(vector: Floats) -> Weights:
        parts = zip(np.split(vector, ends), start, strict=True)
        return [part.reshape(like.shape) for part, like in parts]

    def value_and_slope(vector: Floats) -> tuple[float, Floats]:
        value, slopes = J(unpacked(vector))
        return value, packed(slopes)

    options = {"maxiter": iterations, "maxcor": LBFGS_PAIRS, "ftol": 0.0, "gtol": 0.0}
    found = minimize(value_and_slope, packed(start), jac=True, method="L-BFGS-B", options=options)
    return unpacked(found.x)
