"""How many directions a subspace keeps, given how many the data span."""

from hdarepro.errors import RankError


class DefaultDim(int):
    """A `dim` that the user did not state. It is that number, but gives way to a lower rank."""


def usable_dim(dim: int, rank: int, of: str) -> int:
    """`dim`, or the rank if a default is above it. A stated `dim` above it is a RankError."""
    if isinstance(dim, DefaultDim):
        dim = max(1, min(dim, rank))
    RankError.check(dim, rank, of)
    return int(dim)
