"""Semi-supervised transfer component analysis. `tca` states the eigenproblem."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from hdarepro.methods.tca import TCA


@dataclass(eq=False, repr=False)
class SSTCA(TCA):
    """Semi-supervised TCA, without its graph term: the components also follow the source labels.

    Parameters
    ----------
    dim, C, mu, kernel, bandwidth : as in `TCA`.
    gamma : γ, the weight of the labels against the variance.
    """

    gamma: Annotated[float, Field(ge=0, le=1)] = 0.5

    id = "sstca"
    heading = "SSTCA"

    def _label_weight(self) -> float:
        return self.gamma
