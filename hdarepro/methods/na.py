"""No adaptation."""

from dataclasses import dataclass

from hdarepro.arrays import Floats
from hdarepro.methods.base import Positive
from hdarepro.methods.unsupervised import ProjectedSVM, SharedWork


@dataclass(eq=False, repr=False)
class NA(ProjectedSVM):
    """No adaptation: a linear SVM, with cost C, trained on the source's own features."""

    C: Positive = 1.0

    requires = frozenset({"equal_widths"})
    citation = "Fernando, Tommasi and Tuytelaars, Pattern Recognition Letters 2015 (baseline)"

    def _adapt(self, work: SharedWork) -> None:
        """There is nothing to learn."""

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return X
