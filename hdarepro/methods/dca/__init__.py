"""Discriminative Correlation Analysis."""

from hdarepro.methods.dca.estimator import DCA, ProjectionStep

__all__ = ["DCA", "ProjectionStep"]
