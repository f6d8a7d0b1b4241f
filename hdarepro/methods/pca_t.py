"""The target's principal subspace, for both domains."""

from dataclasses import dataclass
from typing import ClassVar

from hdarepro.methods.base import COSTS, Count, DefaultDim, Grid, Positive
from hdarepro.methods.references import FERNANDO_2015
from hdarepro.methods.unsupervised import ProjectedSVM, SharedWork


@dataclass(eq=False, repr=False)
class PCAT(ProjectedSVM):
    """PCA_T: a linear SVM, with cost C, on the target's first `dim` principal directions."""

    dim: Count = 10
    C: Positive = 1.0

    id = "pca_t"
    heading = "PCA_T"
    citation = "Fernando, Tommasi and Tuytelaars, Pattern Recognition Letters 2015 (baseline)"
    bibtex = FERNANDO_2015
    default_grid: ClassVar[Grid] = {"dim": [DefaultDim(10), 30, 100], "C": COSTS}

    def _adapt(self, work: SharedWork) -> None:
        self.source_projection_ = self.target_projection_ = work.target_basis(self.dim)
