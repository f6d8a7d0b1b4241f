"""Semi-supervised transfer component analysis. `tca` states the eigenproblem."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from hdarepro.methods.tca import TCA


@dataclass(eq=False, repr=False)
class SSTCA(TCA):
    """Semi-supervised transfer component analysis: TCA whose components follow the source labels.

    The paper's graph term is left out.

    Parameters
    ----------
    dim : int, default=10
        The number of components. The default shrinks to the number that the data span.
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.
    mu : float, default=0.1
        μ, the penalty on ‖w‖².
    kernel : {"linear", "rbf"}, default="linear"
        "linear" costs in proportion to the rows; "rbf" holds n x n matrices.
    bandwidth : float, default=1.0
        B in the rbf kernel exp(−‖x − x′‖² / bm), where m is the rows' mean squared distance.
    gamma : float, default=0.5
        γ, the weight of the labels against the variance.

    Attributes
    ----------
    dim_ : int
        The dimension that was used.

    References
    ----------
    Pan, Tsang, Kwok and Yang, "Domain Adaptation via Transfer Component Analysis", IEEE
    Transactions on Neural Networks, 2011.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = SSTCA(C=10).fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    gamma: Annotated[float, Field(ge=0, le=1)] = 0.5

    id = "sstca"
    heading = "SSTCA"

    def _label_weight(self) -> float:
        return self.gamma
