"""What the estimators share. A method's file imports most of what it needs from here."""

from hdarepro.methods.base.method import (
    CUBIC_GROWTH,
    Embedding,
    Linear,
    Method,
    Setting,
    StagedLinear,
    TargetOnly,
)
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
from hdarepro.methods.base.problem import (
    Problem,
    Sizes,
    check_memory,
    dense_bytes,
    memory_limit,
    unmet_requirement,
)
from hdarepro.numerics.subspaces import DefaultDim, usable_dim
