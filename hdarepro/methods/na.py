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
    C : the cost of the SVM.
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
