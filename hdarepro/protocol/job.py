"""The unit of work and of caching: one method on one split."""

import json
import os
import pickle
import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple

import cloudpickle
import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.preprocess import preprocess
from hdarepro.errors import printable
from hdarepro.protocol.recipe import Recipe
from hdarepro.protocol.seeds import seeded_globals
from hdarepro.protocol.splits import Split
from hdarepro.protocol.training import Training
from hdarepro.protocol.trial import Measurement, OnFit, run_trial
from hdarepro.usercode.factory import describe
from hdarepro.usercode.imports import fresh_imports
from hdarepro.usercode.watching import files_read

DomainsByDigest = Mapping[str, Domain]

MAX_WARNINGS = 3


class PackedJob(NamedTuple):
    """A pickled job. Only the process that computes it unpickles it, as that runs users' code."""

    domains: tuple[str, str]
    content: bytes


@dataclass(frozen=True)
class Job:
    """One method on one trial, with all that decides its outcome."""

    source: str  # the domains' digests: their rows travel apart, once
    target: str
    source_steps: tuple[str, ...]
    target_steps: tuple[str, ...]
    split: Split
    seed: int
    recipe: Recipe
    metric: str  # what tuning maximises
    divergence_sizes: str | None  # None: HΔH is not measured
    groups: tuple[Ints, Ints] | None = None  # of the split's source rows, and of its labeled ones

    def packed(self) -> PackedJob:
        """Pickle the job, with any classes that a notebook or a script defines."""
        return PackedJob((self.source, self.target), cloudpickle.dumps(self))


@dataclass(frozen=True)
class Outcome:
    """What became of a job. This is what the cache holds."""

    status: Literal["ok", "failed", "not_applicable"]
    message: str = ""  # why it has no score, or else its warnings
    seconds: float = 0.0  # processor time
    found: Measurement = field(default_factory=Measurement)
    files: dict[str, str] = field(default_factory=dict)  # that a user's method read, with checksums


def compute(packed: PackedJob, domains: DomainsByDigest) -> Outcome:
    """Run a job. Whatever goes wrong becomes a failed outcome."""
    try:
        with fresh_imports(), files_read() as read:
            job: Job = pickle.loads(packed.content)
            with job.recipe.factory.importable():
                outcome = _outcome(job, domains[job.source], domains[job.target])
            if job.recipe.factory.is_built_in:
                return outcome
            return replace(outcome, files=read.checksums(job.recipe.texts()))
    except (Exception, SystemExit) as error:  # a user's method may raise anything
        return Outcome("failed", f"error: {describe(error)}")


def _outcome(job: Job, source: Domain, target: Domain) -> Outcome:
    with seeded_globals(job.seed):  # a module may draw from them as it is imported
        job.recipe.factory.load()  # an import's time and warnings are not this job's
    start = _processor_time()
    with warnings.catch_warnings(record=True, action="always") as caught:
        for category in (DeprecationWarning, FutureWarning, ImportWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        found = measure(job, source, target)
    seconds = _processor_time() - start
    found.selected, found.searched = _as_json(found.selected), _as_json(found.searched)
    return Outcome("ok", _one_message(caught), seconds, found)


def _processor_time() -> float:
    """Return the processor seconds of this process, and of its child processes that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _one_message(caught: list[warnings.WarningMessage]) -> str:
    lines = {" ".join(str(warning.message).split()) for warning in caught}
    texts = sorted({printable(line[:400]) for line in lines})
    return "; ".join(f"warning: {text}" for text in texts[:MAX_WARNINGS])


def _as_json(values: dict[str, Any]) -> dict[str, Any]:
    """Return the values as JSON data, since a grid that is given in Python may hold objects."""
    return json.loads(json.dumps(values, default=repr))


def training_of(job: Job, source: Domain, target: Domain) -> tuple[Training, Floats, Labels]:
    """Return what the method may see, then the test rows and their labels."""
    split = job.split
    X_source = _features(source, job.source_steps, ())
    X_target = _features(target, job.target_steps, tuple(split.unseen.tolist()))
    data = Training(
        X_source[split.source],
        source.y[split.source],
        X_target[split.unlabeled],
        X_target[split.labeled],
        target.y[split.labeled],
        job.groups,
    )
    return data, X_target[split.test], target.y[split.test]


def measure(job: Job, source: Domain, target: Domain, on_fit: OnFit | None = None) -> Measurement:
    """Run a job's trial in this process."""
    recipe = job.recipe
    with seeded_globals(job.seed):
        return run_trial(
            partial(recipe.make, seed=job.seed),
            *training_of(job, source, target),
            job.seed,
            search=recipe.search,
            control=recipe.control,
            metric=job.metric,
            divergence_sizes=job.divergence_sizes,
            on_fit=on_fit,
        )


@lru_cache(maxsize=8)
def _features(domain: Domain, steps: tuple[str, ...], unseen: tuple[int, ...]) -> Floats:
    return preprocess(domain.X, steps, np.array(unseen) if unseen else None, domain.categories)
