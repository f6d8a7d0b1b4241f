"""Cross-Domain Landmark Selection."""

from hdarepro.methods.cdls.estimator import CDLS

__all__ = ["CDLS"]
