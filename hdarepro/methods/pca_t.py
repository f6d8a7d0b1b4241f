"""The target's principal subspace, for both domains."""

from dataclasses import dataclass
from typing import ClassVar

from hdarepro.methods.base import COSTS, Count, DefaultDim, Grid, Positive
from hdarepro.methods.base.references import FERNANDO_2015
from hdarepro.methods.base.unsupervised import ProjectedSVM, SharedWork

DEFAULT_DIM = DefaultDim(10)


@dataclass(eq=False, repr=False)
class PCAT(ProjectedSVM):
    """PCA_T: a linear SVM, trained on the source's rows in the target's principal subspace.

    Parameters
    ----------
    dim : the number of principal directions.
    C : the cost of the SVM.
    """

    dim: Count = DEFAULT_DIM
    C: Positive = 1.0

    id = "pca_t"
    heading = "PCA_T"
    citation = "Fernando, Tommasi and Tuytelaars, Pattern Recognition Letters 2015 (baseline)"
    bibtex = FERNANDO_2015
    default_grid: ClassVar[Grid] = {"dim": [DEFAULT_DIM, 30, 100], "C": COSTS}

    def _adapt(self, work: SharedWork) -> None:
        self.source_projection_ = self.target_projection_ = work.target_basis(self.dim)
        self.dim_ = self.target_projection_.shape[1]
