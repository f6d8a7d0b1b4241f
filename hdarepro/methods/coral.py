"""Correlation alignment, with the SVM of its authors' program or a plain one."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar, Literal, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import Grid, Positive, Sizes, dense_bytes
from hdarepro.methods.base.unsupervised import EmbeddingScorer, SharedWork
from hdarepro.numerics.recoloring import Recoloring
from hdarepro.numerics.smo import MAX_STEPS, Kernel, solve_svm
from hdarepro.numerics.svm import MAX_GRAM_ROWS, LinearSVM, converges_within, linear_svms

BIBTEX = """\
@inproceedings{sun2016return,
  author = {Sun, Baochen and Feng, Jiashi and Saenko, Kate},
  title = {Return of Frustratingly Easy Domain Adaptation},
  booktitle = {AAAI Conference on Artificial Intelligence},
  year = {2016},
}"""


@dataclass(eq=False, repr=False)
class CORAL(EmbeddingScorer):
    """Correlation alignment: give the source the target's covariance, and train a linear SVM.

        minimise  ‖Aᵀ(C_S + I)A − (C_T + I)‖²  over A,  by  A = (C_S + I)^−½ (C_T + I)^½

    C_S and C_T are the domains' covariances. Source rows x become xA, and target rows stay as they
    are. The ridge I does not scale with the rows, so they should be z-scored.

    Parameters
    ----------
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.
    classifier : {"released", "mapped"}, default="released"
        "mapped" trains on the rows xA. "released" is what the authors' program does, and gives
        their figures: its weights combine the rows xA, but its margins are those of the rows x, as
        LIBSVM gets the matrix of xAx′ᵀ.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, in the order of the scores' columns.

    References
    ----------
    Sun, Feng and Saenko, "Return of Frustratingly Easy Domain Adaptation", AAAI Conference on
    Artificial Intelligence, 2016.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = CORAL().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    C: Positive = 1.0
    classifier: Literal["released", "mapped"] = "released"

    id = "coral"
    heading = "CORAL"
    citation = "Sun, Feng and Saenko, AAAI 2016"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"C": [1.0, 0.001, 0.01, 0.1, 10.0]}
    _batched = ("C",)

    def memory_needed(self, sizes: Sizes) -> int:
        gram = 8 * sizes.n_source**2 if sizes.n_source <= MAX_GRAM_ROWS else 0
        return gram + dense_bytes(sizes, copies=4, squares=5, blocks=2)

    @classmethod
    def _fit_group(cls, models: list[Self], work: SharedWork) -> None:
        X, y, costs = work.X_source, work.y_source, [model.C for model in models]
        recoloring = Recoloring(X, work.X_target)
        if models[0].classifier == "released":
            machines = dict(skewed_svms(recoloring(X), X, y, costs))
        else:
            machines = dict(linear_svms(recoloring(X), y, costs))
        for model in models:
            model.__dict__.update(map_=recoloring, svm_=machines[model.C])

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return self.map_(X) if source else X

    def _domain_scores(self, X: Floats, *, source: bool) -> Floats:
        # The released SVM was trained to separate source rows that are not mapped.
        return self.svm_.scores(self._project(X, source=source and self.classifier == "mapped"))


def skewed_svms(
    mapped: Floats, X: Floats, y: Ints, costs: Iterable[float]
) -> Iterator[tuple[float, LinearSVM]]:
    """Yield (C, one-vs-one machine) for each distinct cost. The labels are 0 … K − 1.

    For rows x and their mapped forms m, the machine of two classes is f(x) = Σᵢ aᵢ mᵢᵀx + b. LIBSVM
    stops when a meets an SVM's conditions on the margins f(xⱼ). No objective is being minimised, so
    it may have several answers or never stop, and its steps are capped.
    """
    gram = mapped @ X.T if len(X) <= MAX_GRAM_ROWS else None
    for C in set(costs):
        if gram is None:
            yield C, without_matrix(mapped, X, y, C)
        else:
            svc = SVC(C=C, kernel="precomputed", random_state=0)
            if not converges_within(svc, gram, y, MAX_STEPS):
                message = "CORAL's released SVM did not converge; z-score the features, or lower C"
                warnings.warn(message, ConvergenceWarning, stacklevel=2)
            sign = -1.0 if len(svc.classes_) == 2 else 1.0  # scikit-learn flips binary machines.
            yield C, _machine(mapped, y, svc.support_, sign * svc.dual_coef_, sign * svc.intercept_)


def without_matrix(mapped: Floats, X: Floats, y: Ints, C: float) -> LinearSVM:
    """The same machine in memory linear in the rows. LIBSVM takes such a kernel only as a whole."""
    n_classes = int(y.max()) + 1
    dual, intercepts = np.zeros((n_classes - 1, len(y))), []
    for first, second in combinations(range(n_classes), 2):
        rows = np.flatnonzero((y == first) | (y == second))
        is_first = y[rows] == first
        signs = np.where(is_first, 1.0, -1.0)
        a, intercept = solve_svm(Kernel(mapped[rows], X[rows]), signs, C, np.zeros(len(rows)))
        dual[np.where(is_first, second - 1, first), rows] = a
        intercepts.append(intercept)
    by_class = np.argsort(y, kind="stable")
    support = by_class[dual[:, by_class].any(axis=0)]
    return _machine(mapped, y, support, dual[:, support], np.array(intercepts))


def _machine(mapped: Floats, y: Ints, support: Ints, dual: Floats, intercepts: Floats) -> LinearSVM:
    starts = np.searchsorted(y[support], np.arange(len(dual) + 2))
    origin = np.zeros(mapped.shape[1])
    return LinearSVM(origin, mapped[support], starts, np.ascontiguousarray(dual), intercepts)
