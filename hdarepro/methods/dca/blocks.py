"""DCA's passes over many rows go a block at a time, so that each row is fetched only once."""

BLOCK_ROWS = 320  # Few enough to stay in the processor's cache.


def row_blocks(n_rows: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, n_rows, BLOCK_ROWS)]
