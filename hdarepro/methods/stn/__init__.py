"""The soft transfer network."""

from hdarepro.methods.stn.estimator import STN

__all__ = ["STN"]
