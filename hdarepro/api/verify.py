"""Recomputing a sample of stored jobs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hdarepro.execution.batch import Batch
from hdarepro.execution.cache import Cache
from hdarepro.planning.plan import Plan
from hdarepro.planning.replan import plan_again
from hdarepro.protocol.seeds import generator
from hdarepro.results.stored import JOB, Result, load_results

ROUND_OFF = 1e-5  # eight digits are stored


class Check(NamedTuple):
    job: str
    stored: float
    recomputed: float  # NaN if it failed
    agrees: bool
    message: str


def verify(
    results: str | Path | Result,
    *,
    sample: int = 1,
    tolerance: float = 1.0,
    seed: int = 0,
    config_folder: str | Path = ".",
    jobs: int | None = None,
) -> pd.DataFrame:
    """Recompute `sample` jobs of each method of each result, without the cache.

    Returns a row for each: `job`, `stored`, `recomputed`, `message`, and `agrees` if the two are
    within `tolerance` points. `seed` picks the sample, and `config_folder` is where the configs'
    own relative paths start.
    """
    found = checks(results, sample, tolerance, seed, Path(config_folder), jobs)
    return pd.DataFrame(found, columns=list(Check._fields))


def checks(
    results: str | Path | Result,
    sample: int,
    tolerance: float,
    seed: int,
    config_folder: Path,
    jobs: int | None,
) -> Iterator[Check]:
    """`verify`, one job at a time."""
    loaded = [results] if isinstance(results, Result) else load_results(results)
    plans = [_sample(result, plan_again(result, config_folder), sample, seed) for result in loaded]
    finished = Batch(plans, Cache(reads=False, writes=False)).run(jobs)
    for result, (plan, outcomes) in zip(loaded, finished, strict=True):
        by_job = result.trials.set_index(list(JOB))
        for line, outcome in zip(plan.lines, outcomes, strict=True):
            metric = line.trial.variant.spec.metric
            stored = float(by_job[metric][tuple(line.name.values())])
            recomputed = outcome.found.scores.get(metric, float("nan"))
            agrees = abs(recomputed - stored) <= tolerance + ROUND_OFF
            yield Check(f"{result.name}, {line}", stored, recomputed, agrees, outcome.message)


def _sample(result: Result, plan: Plan, per_method: int, seed: int) -> Plan:
    scored, chosen = result.trials[result.trials.status == "ok"], set()
    for method, rows in scored.groupby("method"):
        order = generator(seed, result.name, str(method)).permutation(len(rows))
        chosen |= set(rows.iloc[order[:per_method]][list(JOB)].itertuples(index=False, name=None))
    return replace(plan, lines=[line for line in plan.lines if tuple(line.name.values()) in chosen])
