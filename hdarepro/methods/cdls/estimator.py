"""Cross-Domain Landmark Selection (Tsai, Yeh and Wang, CVPR 2016)."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from sklearn.svm import NuSVC

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import InputError
from hdarepro.methods.base import (
    Count,
    Fraction,
    Grid,
    Method,
    Positive,
    Problem,
    Setting,
    Sizes,
)
from hdarepro.methods.cdls.energy import (
    LABELED,
    NO_CLASS,
    SOURCE,
    UNLABELED,
    SourceMap,
    grouped_weight_energy,
    map_energy,
)
from hdarepro.methods.cdls.landmark_qp import solve_landmark_qp
from hdarepro.numerics.subspaces import principal_directions
from hdarepro.numerics.svm import LinearSVM, svc_scores

BIBTEX = """\
@inproceedings{tsai2016learning,
  author = {Tsai, Yao-Hung Hubert and Yeh, Yi-Ren and Wang, Yu-Chiang Frank},
  title = {Learning Cross-Domain Landmarks for Heterogeneous Domain Adaptation},
  booktitle = {IEEE Conference on Computer Vision and Pattern Recognition},
  pages = {5081--5090},
  year = {2016},
}"""


@dataclass(eq=False, repr=False)
class CDLS(Method):
    """Map the source into the target's PCA space, matching only its most useful rows: landmarks.

    Target rows are projected on `dim` principal directions (fewer if the rank is lower), and source
    rows are mapped there by a matrix A; call either result u. Source and unlabeled rows have
    weights w in [0, 1], and labeled target rows weigh 1. With μ a weighted mean, the energy is

        E = ‖μ_S − μ_T‖² + Σ_c ‖μ_S,c − μ_T,c‖² + Σ_c e_c Σ w w′ ‖u − u′‖².

    The last sum is over the source–labeled, source–unlabeled and labeled–unlabeled pairs of class
    c, and 1/e_c is their total weight. A class absent from one domain has no distance between
    means. Each of the `rounds` takes three steps:

    1. A minimises E + `ridge` ‖A‖².
    2. A linear ν-SVC on the weighted source and labeled rows gives the pseudo-labels. Where class
       weights are too unequal for `nu`, it is lowered, with a warning.
    3. w minimises E, averaging `delta` over each class's source rows and its unlabeled rows.
       With `cross_class_cost`, as in the authors' program but not their paper, each pair from
       different classes also costs w w′ (e_c ‖u‖² + e_c′ ‖u′‖²).

    Parameters
    ----------
    dim : int, default=100
        The most principal directions to keep. It is only a cap, even when stated.
    delta : float, default=0.5
        The mean weight of a class's source rows, and of its unlabeled rows.
    ridge : float, default=0.5
        The penalty on A. It is not relative to the data: the default suits rows of unit length.
    nu : float, default=0.5
        ν of the classifier.
    rounds : int, default=5
        The number of rounds.
    cross_class_cost : bool, default=True
        Whether step 3 follows the authors' program, or their paper.

    Attributes
    ----------
    components_ : ndarray of shape (n_target_features, dim_)
        The principal directions.
    source_map_ : ndarray of shape (n_source_features, dim_)
        A.
    weights_ : ndarray of shape (n_rows,)
        w, for the source, labeled and unlabeled rows in that order.
    classifiers_ : list of NuSVC
        One for each round.

    References
    ----------
    Tsai, Yeh and Wang, "Learning Cross-Domain Landmarks for Heterogeneous Domain Adaptation", CVPR
    2016.

    Examples
    --------
    The source has four features. The target has two, and labels for 15 of its rows.

    >>> from sklearn.datasets import load_iris
    >>> from hdarepro.methods import CDLS
    >>> X, y = load_iris(return_X_y=True)
    >>> petals = X[:, 2:]
    >>> model = CDLS().fit(X[::2], y[::2], petals[3::10], petals[1::10], y[1::10])
    >>> model.predict(petals[[3, 53, 103]])
    array([0, 1, 2])
    """

    dim: Count = 100
    delta: Fraction = 0.5
    ridge: Positive = 0.5
    nu: Annotated[float, Field(gt=0, lt=1)] = 0.5
    rounds: Count = 5
    cross_class_cost: bool = True

    id = "cdls"
    heading = "CDLS"
    setting = Setting.HETEROGENEOUS
    citation = (
        "Tsai, Yeh and Wang, Learning Cross-Domain Landmarks for Heterogeneous Domain Adaptation, "
        "CVPR 2016"
    )
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"ridge": [0.5, 0.05, 5.0]}
    requires = frozenset({"labeled_target"})

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """Yield the labels of the target rows X after each round."""
        Z = self._rows(X) @ self.components_
        for classifier in self.classifiers_:
            yield self.classes_[self._classify(classifier, Z)]

    def embed(self, X_source: ArrayLike, X_target: ArrayLike) -> list[tuple[Floats, Floats]]:
        """Return the rows of both domains in the target's PCA space, as a list of one pair."""
        U_source = self._rows(X_source, source=True) @ self.source_map_
        return [(U_source, self._rows(X_target) @ self.components_)]

    def growth(self) -> str:
        return "memory is linear in the rows, and time grows up to their square"

    def memory_needed(self, sizes: Sizes) -> int:
        n_target = sizes.n_labeled + sizes.n_unlabeled
        n, dim = sizes.n_source + n_target, min(self.dim, sizes.target_width)
        pca = 4 * n_target * sizes.target_width + 3 * min(n_target, sizes.target_width) ** 2
        rows = n * (6 * dim + 30 * sizes.n_classes) + sizes.source_width * dim
        smaller = min(sizes.n_source, sizes.source_width)
        return 8 * (4 * smaller**2 + 2 * sizes.n_source * smaller + pca + rows)

    def _fit(self, problem: Problem) -> None:
        X, X_target, sizes = problem.X_source, problem.X_target, problem.sizes
        self.components_ = principal_directions(X_target, self.dim)
        if not self.components_.size:
            raise InputError("CDLS needs target rows that differ, and these are all the same")
        self.dim_ = self.components_.shape[1]
        Z, source_map = X_target @ self.components_, SourceMap(X, self.ridge)
        self._centre, self._spread = Z.mean(axis=0), np.sqrt(Z.var(axis=0).sum())

        role = np.repeat([SOURCE, LABELED, UNLABELED], sizes[:3])
        y = np.r_[problem.y_source, problem.y_labeled, np.full(sizes.n_unlabeled, NO_CLASS)]
        w = np.ones(len(y))
        known, free = role != UNLABELED, role != LABELED
        balance = np.where(role == SOURCE, sizes.n_labeled / sizes.n_source, 1)

        self.classifiers_: list[NuSVC] = []
        for round_ in range(1, self.rounds + 1):
            U = np.vstack([source_map.fit(*map_energy(Z, w, y, role)), Z])

            train = known & (w > 0)
            self.classifiers_.append(self._train(U[train], y[train], (w * balance)[train]))
            if round_ == self.rounds:
                break
            y[~known] = self._classify(self.classifiers_[-1], U[~known])

            H, f = grouped_weight_energy(U, y, role, self.delta, self.cross_class_cost)
            w[free] = solve_landmark_qp(H, f, self.delta)
        self.source_map_, self.weights_, self.n_iter_ = source_map.matrix(), w, self.rounds

    def _scores(self, X: Floats) -> Floats:
        return svc_scores(self.classifiers_[-1], self._standardised(X @ self.components_))

    def _predict(self, X: Floats) -> Ints:
        return self._classify(self.classifiers_[-1], X @ self.components_)

    def _train(self, U: Floats, y: Ints, weights: Floats) -> NuSVC:
        totals = np.bincount(y, weights)
        # At this ν every row of the lightest class is at its bound, and the margin is undefined.
        limit = 2 * totals.min() / (totals.min() + totals.max())
        nu = self.nu
        if nu >= limit * (1 - 1e-9):
            nu = 0.99 * limit
            message = f"CDLS lowered nu below {self.nu}, which these unequal classes do not allow"
            warnings.warn(message, stacklevel=2)
        # LIBSVM draws nothing here, but without a seed it would advance NumPy's global generator.
        classifier = NuSVC(nu=nu, kernel="linear", max_iter=10**7, random_state=0)
        try:
            return classifier.fit(self._standardised(U), y, sample_weight=weights)
        except ValueError as error:
            raise InputError(
                f"CDLS found no margin between two classes at nu = {nu:.2g}: their rows coincide "
                "or overlap too much; raise nu, or check the labels"
            ) from error

    def _classify(self, classifier: NuSVC, Z: Floats) -> Ints:
        origin = np.zeros(self.dim_)
        machine = LinearSVM.of(classifier, classifier.support_vectors_, origin)
        return classifier.classes_[machine.predict(self._standardised(Z))]

    def _standardised(self, U: Floats) -> Floats:
        """A ν-SVC ignores origin and unit, but LIBSVM's tolerance and float32 kernel do not."""
        return (U - self._centre) / self._spread
