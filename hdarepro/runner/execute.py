"""Computing what the cache lacks."""

import logging
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

import joblib
import psutil

from hdarepro.errors import InputError
from hdarepro.runner.cache import read_cached, write_cached
from hdarepro.runner.cell import Cell, Outcome
from hdarepro.runner.local import compute_locally
from hdarepro.runner.plan import Plan

log = logging.getLogger(__name__)


@dataclass
class Execution:
    """The cells of some plans. One that several plans hold is computed once."""

    plans: Sequence[Plan]
    use_cache: bool = True

    def __post_init__(self) -> None:
        cells = {key: cell for plan in self.plans for key, cell in plan.cells.items()}
        cached = {key: read_cached(key) for key in cells} if self.use_cache else {}
        self.outcomes = {key: outcome for key, outcome in cached.items() if outcome}
        self.pending = {key: cell for key, cell in cells.items() if key not in self.outcomes}

    def run(
        self,
        jobs: int | None = None,
        scheduler: str | None = None,
        on_cell: Callable[[], object] = lambda: None,
    ) -> Generator[tuple[Plan, list[Outcome]], None, None]:
        """Yield each plan in turn, with its entries' outcomes, as soon as it has them all."""
        with closing(self._compute(self.pending, jobs, scheduler)) as finished:
            for plan in self.plans:
                missing = plan.cells.keys() - self.outcomes.keys()
                while missing:
                    key, self.outcomes[key] = next(finished)
                    if self.use_cache:
                        write_cached(key, self.outcomes[key])
                    missing.discard(key)
                    on_cell()
                works = ((entry.key, entry.work) for entry in plan.entries)
                yield plan, [w if isinstance(w, Outcome) else self.outcomes[k] for k, w in works]

    def _compute(
        self, cells: Mapping[str, Cell], jobs: int | None, scheduler: str | None
    ) -> Generator[tuple[str, Outcome], None, None]:
        trials = [
            entry.trial for plan in self.plans for entry in plan.entries if entry.key in cells
        ]
        domains = {side.digest: side for trial in trials for side in (trial.source, trial.target)}
        if scheduler is None:
            return compute_locally(cells, domains, self._jobs_that_fit(jobs or joblib.cpu_count()))
        try:
            from hdarepro.runner.cluster import compute_on_cluster
        except ImportError:
            raise InputError("--scheduler needs Dask; install hdarepro's extra `cluster`") from None
        return compute_on_cluster(cells, domains, scheduler)

    def _jobs_that_fit(self, jobs: int) -> int:
        needed = max([1, *(plan.bytes_per_cell for plan in self.plans)])
        fitting = max(1, psutil.virtual_memory().total // needed)
        if fitting < jobs:
            log.warning("using %d workers, since a cell may need %.1f GB", fitting, needed / 1e9)
        return min(jobs, fitting)
