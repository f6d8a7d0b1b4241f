"""The target's principal subspace, for both domains."""

from dataclasses import dataclass

from hdarepro.methods.base import Count, Positive
from hdarepro.methods.unsupervised import ProjectedSVM, SharedWork


@dataclass(eq=False, repr=False)
class PCAT(ProjectedSVM):
    """PCA_T: a linear SVM, with cost C, on the target's first `dim` principal directions."""

    dim: Count = 10
    C: Positive = 1.0

    citation = "Fernando, Tommasi and Tuytelaars, Pattern Recognition Letters 2015 (baseline)"

    def _adapt(self, work: SharedWork) -> None:
        self.source_projection_ = self.target_projection_ = work.target_basis(self.dim)
