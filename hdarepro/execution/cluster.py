"""Computing jobs on a Dask cluster."""

import logging
from collections.abc import Generator, Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker

from hdarepro.errors import InputError
from hdarepro.execution.worker import Workers
from hdarepro.protocol.job import DomainsByDigest, Job, Outcome, PackedJob
from hdarepro.usercode.fingerprint import ROOT, library_versions, package_code

CONNECT_SECONDS = 5

log = logging.getLogger(__name__)


class _Host(WorkerPlugin):
    """Holds the data on each Dask worker, also on one that joins late.

    Jobs run in child processes, as they do locally: Dask's threads would share the random
    generators and the BLAS threads.
    """

    def __init__(self, domains: DomainsByDigest, timeout: float | None) -> None:
        self.domains, self.timeout = domains, timeout

    def setup(self, worker: Any) -> None:
        self.workers = Workers(self.domains, self.timeout)

    def teardown(self, worker: Any) -> None:
        self.workers.close()


def compute_on_cluster(
    jobs: Mapping[str, Job], domains: DomainsByDigest, address: str, timeout: float | None
) -> Generator[tuple[str, Outcome], None, None]:
    """Yield each job's key and outcome as it finishes."""
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); start one with "
            "`dask scheduler`, and give the address that it prints"
        ) from None
    host = f"hdarepro-{uuid4().hex}"
    try:
        client.register_plugin(_Host(domains, timeout), name=host)
        if not client.nthreads():
            log.warning("%s has no workers yet; waiting for `dask worker %s`", address, address)
        keys = {
            client.submit(_compute, job.packed(), host, _environment(), key=f"{host}-{key}"): key
            for key, job in jobs.items()
        }
        for future in as_completed(keys, loop=client.loop):
            try:
                yield keys[future], future.result()
            except KilledWorker:
                yield keys[future], Outcome("failed", "error: each Dask worker that ran it died")
    except (OSError, CancelledError) as error:
        raise InputError(
            f"lost the scheduler at {address} ({type(error).__name__}); finished jobs are cached"
        ) from None
    except ImportError as error:
        raise InputError(f"install hdarepro on the scheduler and every worker: {error}") from None
    finally:
        if client.status == "running":
            with suppress(Exception):  # whatever ended the run is the error to report
                client.unregister_worker_plugin(host)
        client.close()


@cache
def _environment() -> dict[str, str]:
    return {"hdarepro": package_code(ROOT / "hdarepro")[:12], **library_versions()}


def _compute(packed: PackedJob, host: str, expected: dict[str, str]) -> Outcome:
    for name, version in _environment().items():
        if version != expected[name]:  # its results would be cached under the client's versions
            raise InputError(
                f"a worker has {name} {version}, and this machine {expected[name]}; install the "
                "same versions on both"
            )
    plugin = get_worker().plugins[host]
    assert isinstance(plugin, _Host)
    return plugin.workers.compute(packed)
