"""What the estimators share. A method's file imports most of what it needs from here."""

from hdarepro.methods.base.families import Embedding, Linear, StagedLinear, TargetOnly
from hdarepro.methods.base.memory import check_memory, dense_bytes, memory_limit
from hdarepro.methods.base.method import CUBIC_GROWTH, Method, Setting
from hdarepro.methods.base.parameters import (
    COSTS,
    Candidate,
    Count,
    Fraction,
    Grid,
    GridWarning,
    NonNegative,
    Positive,
    Seed,
    random_generator,
)
from hdarepro.methods.base.problem import Problem, Sizes, unmet_requirement
from hdarepro.numerics.rank import DefaultDim, usable_dim

__all__ = [
    "COSTS",
    "CUBIC_GROWTH",
    "Candidate",
    "Count",
    "DefaultDim",
    "Embedding",
    "Fraction",
    "Grid",
    "GridWarning",
    "Linear",
    "Method",
    "NonNegative",
    "Positive",
    "Problem",
    "Seed",
    "Setting",
    "Sizes",
    "StagedLinear",
    "TargetOnly",
    "check_memory",
    "dense_bytes",
    "memory_limit",
    "random_generator",
    "unmet_requirement",
    "usable_dim",
]
