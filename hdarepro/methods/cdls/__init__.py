"""Cross-Domain Landmark Selection."""

from hdarepro.methods.cdls.energy import (
    LABELED,
    NO_CLASS,
    SOURCE,
    UNLABELED,
    map_energy,
    weight_energy,
)
from hdarepro.methods.cdls.estimator import CDLS

__all__ = ["CDLS", "LABELED", "NO_CLASS", "SOURCE", "UNLABELED", "map_energy", "weight_energy"]
