"""Joint cross-domain classification and subspace learning."""

from hdarepro.methods.jcsl.estimator import JCSL, starting_basis

__all__ = ["JCSL", "starting_basis"]
