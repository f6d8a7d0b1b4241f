"""The SVM of CORAL's released program, whose kernel matrix is not symmetric.

For rows x and their mapped forms m, the machine of two classes is f(x) = Σᵢ aᵢ mᵢᵀx + b. LIBSVM
stops when a meets an SVM's conditions on the margins f(xⱼ). No objective is being minimised, so
it may have several answers or never stop, and its steps are capped.
"""

import warnings
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.smo import MAX_STEPS, Kernel, solve_svm
from hdarepro.numerics.svm import MAX_GRAM_ROWS, LinearSVM, converges_within


def skewed_svms(
    mapped: Floats, X: Floats, y: Ints, costs: Iterable[float]
) -> Iterator[tuple[float, LinearSVM]]:
    """Yield (C, one-vs-one machine) for each distinct cost. The labels are 0 … K − 1."""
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
