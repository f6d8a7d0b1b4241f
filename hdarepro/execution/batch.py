"""Finished jobs on disk, one file each, and computing what that cache lacks."""

import gzip
import json
import logging
import os
import zlib
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

import joblib

from hdarepro.errors import DEBUGGING, InputError
from hdarepro.execution.worker import compute_locally
from hdarepro.methods.base.problem import memory_limit
from hdarepro.planning.plan import Plan, ResultLine
from hdarepro.protocol.job import Measurement, Outcome, compute
from hdarepro.storage import replace_files
from hdarepro.usercode.watching import are_unchanged

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("HDAREPRO_CACHE") or ".hdarepro-cache").expanduser()


def has_cache() -> bool:
    """Whether the user has named a cache, or has one here already."""
    return bool(os.environ.get("HDAREPRO_CACHE")) or cache_folder().is_dir()


@dataclass
class Cache:
    """The outcomes of finished jobs, by key."""

    reads: bool = True
    writes: bool = True

    def get(self, key: str) -> Outcome | None:
        """Return a job's outcome, unless a file that a user's method read has changed."""
        if not self.reads:
            return None
        path = _path(key)
        try:
            stored = json.loads(gzip.decompress(path.read_bytes()))  # gzip checks its own CRC
            outcome = Outcome(**stored | {"found": Measurement(**stored["found"])})
            return outcome if are_unchanged(outcome.files) else None
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None
        except (OSError, EOFError, zlib.error, ValueError, TypeError, KeyError):
            log.warning("%s is damaged; its job will be computed again", path)
            return None

    def put(self, key: str, outcome: Outcome) -> None:
        """Keep an outcome. A failure, whose cause may pass, only deletes what was kept before."""
        if not self.writes:
            return
        try:
            if outcome.status == "ok":
                replace_files({_path(key): gzip.compress(json.dumps(asdict(outcome)).encode(), 3)})
            else:
                _path(key).unlink(missing_ok=True)
        except (InputError, OSError) as error:
            self.writes = False
            log.warning(
                "going on without the cache (%s); set HDAREPRO_CACHE to another folder, or give "
                "--no-cache",
                error,
            )


def _path(key: str) -> Path:
    return cache_folder() / key[:2] / f"{key}.json.gz"


class Batch:
    """The jobs of some plans. One that several plans hold is computed once."""

    def __init__(self, plans: Sequence[Plan], cache: Cache) -> None:
        self.plans, self.cache = plans, cache
        jobs = {key: job for plan in plans for key, job in plan.jobs.items()}
        self._cacheable = {line.key for plan in plans for line in plan.lines if line.is_cacheable}
        cached = {key: cache.get(key) for key in jobs if key in self._cacheable}
        self.outcomes = {key: outcome for key, outcome in cached.items() if outcome}
        self.pending = {key: job for key, job in jobs.items() if key not in self.outcomes}

    def run(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        timeout: float | None = None,
        on_job: Callable[[], object] = lambda: None,
    ) -> Generator[tuple[Plan, list[Outcome]], None, None]:
        """Yield each plan in turn, with its lines' outcomes, as soon as it has them all."""
        with closing(self._compute(workers, scheduler, timeout)) as finished:
            for plan in self.plans:
                missing = plan.jobs.keys() - self.outcomes.keys()
                while missing:
                    key, self.outcomes[key] = next(finished)
                    if key in self._cacheable:
                        self.cache.put(key, self.outcomes[key])
                    missing.discard(key)
                    on_job()
                yield plan, list(map(self._outcome, plan.lines))

    def _outcome(self, line: ResultLine) -> Outcome:
        return line.work if isinstance(line.work, Outcome) else self.outcomes[line.key]

    def _compute(
        self, workers: int | None, scheduler: str | None, timeout: float | None
    ) -> Generator[tuple[str, Outcome], None, None]:
        jobs = self.pending
        trials = [line.trial for plan in self.plans for line in plan.lines if line.key in jobs]
        domains = {side.digest: side for trial in trials for side in (trial.source, trial.target)}
        if DEBUGGING.get():
            return ((key, compute(job.packed(), domains)) for key, job in jobs.items())
        if scheduler is None:
            count = self._workers_that_fit(workers or joblib.cpu_count())
            return compute_locally(jobs, domains, count, timeout)
        try:
            from hdarepro.execution.cluster import compute_on_cluster
        except ImportError:
            raise InputError("--scheduler needs Dask; install hdarepro's extra `cluster`") from None
        return compute_on_cluster(jobs, domains, scheduler, timeout)

    def _workers_that_fit(self, wanted: int) -> int:
        needed = max([1, *(plan.bytes_per_job for plan in self.plans)])
        fitting = max(1, memory_limit() // needed)
        if fitting < wanted:
            log.warning("using %d workers, since a job may need %.1f GB", fitting, needed / 1e9)
        return min(wanted, fitting)
