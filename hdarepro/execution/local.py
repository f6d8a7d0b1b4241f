"""Computing jobs on this machine."""

from collections.abc import Generator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue

from hdarepro.execution.worker import Workers
from hdarepro.protocol.job import DomainsByDigest, Job, Outcome


def compute_locally(
    jobs: Mapping[str, Job], domains: DomainsByDigest, n_workers: int, timeout: float | None
) -> Generator[tuple[str, Outcome], None, None]:
    """Yield each job's key and outcome as it finishes."""
    workers, threads = Workers(domains, timeout), ThreadPoolExecutor(n_workers)

    def compute(job: Job) -> Outcome:
        return workers.compute(job.packed())

    try:
        keys = {threads.submit(compute, job): key for key, job in jobs.items()}
        finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
        for future in keys:
            future.add_done_callback(finished.put)
        for _ in keys:
            future = _next_of(finished)
            yield keys[future], future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()


def _next_of(finished: SimpleQueue[Future[Outcome]]) -> Future[Outcome]:
    """Wait in short spells, since Ctrl-C cannot interrupt a wait on Windows."""
    while True:
        with suppress(Empty):
            return finished.get(timeout=0.2)
