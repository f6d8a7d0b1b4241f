"""Correlation alignment, with the SVM of its authors' program or a plain one."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from hdarepro.arrays import Floats
from hdarepro.methods.base import Grid, Positive, Sizes, dense_bytes
from hdarepro.methods.base.unsupervised import EmbeddingScorer, SharedWork
from hdarepro.methods.coral.skewed_svm import skewed_svms
from hdarepro.numerics.recoloring import Recoloring
from hdarepro.numerics.svm import MAX_GRAM_ROWS, linear_svms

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
