"""Computing jobs on this machine."""

from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed

from hdarepro.execution.worker import Workers
from hdarepro.protocol.job import Domains, Job, Outcome


def compute_locally(
    jobs: Mapping[str, Job], domains: Domains, n_workers: int, timeout: float | None
) -> Generator[tuple[str, Outcome], None, None]:
    """Yield each job's key and outcome as it finishes."""
    workers, threads = Workers(domains, timeout), ThreadPoolExecutor(n_workers)

    def compute(job: Job) -> Outcome:
        return workers.compute(job.packed())

    try:
        keys = {threads.submit(compute, job): key for key, job in jobs.items()}
        for future in as_completed(keys):
            yield keys[future], future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()
