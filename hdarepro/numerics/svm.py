"""LIBSVM's linear one-vs-one classifier, trained for many values of C at once."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, NuSVC

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import compiled

MAX_GRAM_ROWS = 4096  # Beyond this, LIBSVM's own kernel cache keeps memory linear in the rows.
BLOCK_ROWS = 512

HARD, HOPELESS = 1e5, 1e7  # Values of C times the rows' total variance.
SHORT_RUN, LONG_RUN = 1_000_000, 50_000_000  # LIBSVM's steps for one pair of classes.


@dataclass(frozen=True, eq=False)
class LinearSVM:
    """A trained machine, in LIBSVM's layout.

    Class c owns the support vectors starts[c] : starts[c + 1]. Row k of `dual` weighs each support
    vector against the k-th class other than its own. A positive score votes for a pair's first.
    """

    centre: Floats
    support: Floats
    starts: Ints
    dual: Floats
    intercepts: Floats

    @classmethod
    def of(cls, svc: SVC | NuSVC, support: Floats, centre: Floats) -> "LinearSVM":
        """The machine that scikit-learn trained on rows less `centre`."""
        sign = -1.0 if len(svc.classes_) == 2 else 1.0  # scikit-learn flips binary machines.
        starts = np.concatenate([[0], np.cumsum(svc.n_support_)])
        return cls(centre, support, starts, sign * svc.dual_coef_, sign * svc.intercept_)

    def predict(self, X: Floats) -> Ints:
        """The class with the most votes; the first, on a tie."""
        codes = np.empty(len(X), np.intp)
        for block, votes, _ in self._contests(X, sum_margins=False):
            codes[block] = votes.argmax(axis=0)
        return codes

    def scores(self, X: Floats) -> Floats:
        """Rows x classes, highest for the predicted class.

        As in scikit-learn, a score is the class's votes plus its summed margins, squeezed into
        (−⅓, ⅓). With two classes, the scores differ by the one margin.
        """
        scores = np.empty((len(X), len(self.starts) - 1))
        for block, votes, margins in self._contests(X, sum_margins=True):
            if len(votes) == 2:
                found = margins / 2
            else:
                found = votes + margins / (3 * (np.abs(margins) + 1))
            scores[block] = _with_winners_first(found.T, votes.argmax(axis=0))
        return scores

    def _contests(self, X: Floats, *, sum_margins: bool) -> Iterator[tuple[slice, Ints, Floats]]:
        for start in range(0, len(X), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            kernel = self.support @ (X[block] - self.centre).T
            yield block, *_votes(kernel, self.starts, self.dual, self.intercepts, sum_margins)


def linear_svms(X: Floats, y: Ints, costs: Iterable[float]) -> Iterator[tuple[float, LinearSVM]]:
    """Yield (C, machine) for each distinct cost. The labels are 0 … K − 1, and all occur.

    The machines share one Gram matrix. Once no multiplier reaches C, the solution meets LIBSVM's
    stopping rule for every larger C too, and is not sought again.
    """
    # The intercept absorbs a shift, and LIBSVM caches its kernel in single precision.
    centre = X.mean(axis=0)
    X = X - centre
    kernel, data = ("precomputed", X @ X.T) if len(X) <= MAX_GRAM_ROWS else ("linear", X)
    at_bound = True
    for C in sorted(set(costs)):
        if at_bound:
            svc = train_svc(SVC(C=C, kernel=kernel, gamma=1.0, random_state=0), data, y)
            machine = LinearSVM.of(svc, X[svc.support_], centre)
            at_bound = np.abs(machine.dual).max() >= C
        yield C, machine


def train_svc(svc: SVC, data: Floats, y: Ints) -> SVC:
    """Fit on rows or on a precomputed kernel, and warn where LIBSVM stalls.

    Where classes overlap, its steps grow with C times the rows' variance. If that is large, a short
    run comes first, so that the warning does not wait for a long one.
    """
    if svc.kernel == "precomputed":
        hardness = svc.C * (data.diagonal().mean() - data.mean())
    else:
        hardness = svc.C * data.var(axis=0).sum()
    advice = "scale the features (preprocess: [zscore], or a StandardScaler), or lower C"
    if hardness > HARD and converges_within(svc, data, y, SHORT_RUN):
        return svc
    if HARD < hardness <= HOPELESS:
        warnings.warn(f"LIBSVM is slow on these rows; {advice}", ConvergenceWarning, stacklevel=2)
    if hardness > HOPELESS or not converges_within(svc, data, y, LONG_RUN):
        message = f"LIBSVM stalled and was stopped, so its predictions may be poor; {advice}"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return svc


def svc_scores(svc: SVC | NuSVC, X: Floats) -> Floats:
    """`LinearSVM.scores`, for one of scikit-learn's machines on the labels 0 … K − 1."""
    scores = svc.decision_function(X)
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores]) / 2
    return _with_winners_first(scores, svc.predict(X))


def converges_within(svc: SVC, data: Floats, y: Ints, max_steps: int) -> bool:
    """Fit `svc` with this cap on the steps for each pair of classes; whether that was enough."""
    svc.max_iter = max_steps
    with config_context(skip_parameter_validation=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=ConvergenceWarning)
        # One row a class is fine.
        warnings.filterwarnings("ignore", "The number of unique classes")
        return not svc.fit(data, y).fit_status_


def _with_winners_first(scores: Floats, winners: Ints) -> Floats:
    """LIBSVM gives a tie in votes to the first class, whatever the margins: lift that class."""
    behind = np.flatnonzero(scores.argmax(axis=1) != winners)
    scores[behind, winners[behind]] = np.nextafter(scores[behind].max(axis=1), np.inf)
    return scores


@compiled()
def _votes(
    kernel: Floats, starts: Ints, dual: Floats, intercepts: Floats, sum_margins: bool
) -> tuple[Ints, Floats]:
    """The votes and, if asked for, the summed margins; both are classes x rows.

    LIBSVM takes a row at a time; a pair at a time vectorises over the rows.
    """
    n_classes, n_rows = len(starts) - 1, kernel.shape[1]
    votes = np.zeros((n_classes, n_rows), np.int64)
    margins, scores = np.zeros((n_classes, n_rows)), np.empty(n_rows)
    pair = 0
    for first in range(n_classes):
        for second in range(first + 1, n_classes):
            scores[:] = intercepts[pair]
            for own, other in ((first, second - 1), (second, first)):
                for vector in range(starts[own], starts[own + 1]):
                    weight = dual[other, vector]
                    if weight != 0:
                        for row in range(n_rows):
                            scores[row] += weight * kernel[vector, row]
            for row in range(n_rows):
                votes[first, row] += 1 if scores[row] > 0 else 0
            for row in range(n_rows):
                votes[second, row] += 0 if scores[row] > 0 else 1
            if sum_margins:
                for row in range(n_rows):
                    margins[first, row] += scores[row]
                    margins[second, row] -= scores[row]
            pair += 1
    return votes, margins
