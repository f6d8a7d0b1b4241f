"""Correlation alignment."""

from hdarepro.methods.coral.estimator import CORAL

__all__ = ["CORAL"]
