"""No adaptation."""

from dataclasses import dataclass
from typing import ClassVar

from hdarepro.arrays import Floats
from hdarepro.methods.base import COSTS, Grid, Positive
from hdarepro.methods.base.references import FERNANDO_2015
from hdarepro.methods.base.unsupervised import ProjectedSVM, SharedWork


@dataclass(eq=False, repr=False)
class NA(ProjectedSVM):
    """No adaptation: a linear SVM trained on the source's own features.

    Parameters
    ----------
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.

    Attributes
    ----------
    svm_ : object
        The fitted SVM, on labels coded from 0.

    References
    ----------
    Fernando, Tommasi and Tuytelaars, "Joint Cross-Domain Classification and Subspace Learning for
    Unsupervised Adaptation", Pattern Recognition Letters, 2015.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = NA().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    C: Positive = 1.0

    id = "na"
    heading = "NA"
    citation = "Fernando, Tommasi and Tuytelaars, Pattern Recognition Letters 2015 (baseline)"
    bibtex = FERNANDO_2015
    default_grid: ClassVar[Grid] = {"C": COSTS}
    requires = frozenset({"equal_widths"})

    def _adapt(self, work: SharedWork) -> None:
        """There is nothing to learn."""

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return X
