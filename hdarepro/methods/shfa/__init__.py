"""Semi-supervised Heterogeneous Feature Augmentation."""

from hdarepro.methods.shfa.estimator import SHFA

__all__ = ["SHFA"]
