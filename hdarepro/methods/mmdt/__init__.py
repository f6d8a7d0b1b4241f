"""Max-margin domain transforms."""

from hdarepro.methods.mmdt.estimator import MMDT

__all__ = ["MMDT"]
