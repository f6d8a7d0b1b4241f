"""Computing cells on this machine."""

from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from hdarepro.runner.cell import Cell, Domains, Outcome
from hdarepro.runner.worker import Workers


def compute_locally(
    cells: Mapping[str, Cell], domains: Domains, jobs: int
) -> Generator[tuple[str, Outcome], None, None]:
    """Yield each cell's key and outcome as it finishes."""
    workers, threads = Workers(domains), ThreadPoolExecutor(jobs)
    try:
        keys = {threads.submit(workers.compute, cell): key for key, cell in cells.items()}
        for future in as_completed(keys):
            yield keys[future], future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()
