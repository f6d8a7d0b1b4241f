"""The memory of a fit that works on dense copies of its rows."""

from hdarepro.methods.base import Sizes
from hdarepro.numerics.rows import BLOCK_ROWS


def dense_bytes(sizes: Sizes, *, copies: float, squares: float, blocks: float = 0) -> int:
    """Bytes for `copies` of all n rows, `squares` matrices of side min(n, D), and `blocks` that
    compare a block of rows with every source row.
    """
    n_rows = sizes.n_source + sizes.n_labeled + sizes.n_unlabeled
    width = max(sizes.source_width, sizes.target_width)
    entries = (
        copies * n_rows * (width + sizes.n_classes)
        + squares * min(n_rows, width) ** 2
        + blocks * BLOCK_ROWS * sizes.n_source
    )
    return int(8 * entries)
