"""Recomputing a sample of stored jobs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hdarepro.execution.batch import Batch, Cache
from hdarepro.planning.plan import Plan, plan_again
from hdarepro.protocol.draws import generator
from hdarepro.results.stored import Result, load_results
from hdarepro.results.tables import JOB

ROUND_OFF = 1e-5  # eight digits are stored


class Check(NamedTuple):
    """One job's stored score, beside the recomputed one."""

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
    """Recompute a sample of stored jobs without the cache, and compare the scores.

    Parameters
    ----------
    results : str, Path or Result
        A result, its folder, or a folder of results.
    sample : int, default=1
        The number of jobs to recompute for each method of each result.
    tolerance : float, default=1.0
        The difference that still agrees, in points of the metric.
    seed : int, default=0
        Picks the sample.
    config_folder : str or Path, default="."
        Where the configs' own relative paths start.
    jobs : int, default=None
        The number of worker processes. By default, one for each core.

    Returns
    -------
    DataFrame
        A row for each job: `job`, `stored`, `recomputed`, `agrees` and `message`.

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", methods="softmax", trials=1, jobs=1)
    >>> hdarepro.verify(result, jobs=1).agrees.tolist()
    [True]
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
    """Yield the rows of `verify` one at a time."""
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
    """Return the plan with only a random few of each method's scored jobs."""
    scored, chosen = result.trials[result.trials.status == "ok"], set()
    for method, rows in scored.groupby("method"):
        order = generator(seed, result.name, str(method)).permutation(len(rows))
        chosen |= set(rows.iloc[order[:per_method]][list(JOB)].itertuples(index=False, name=None))
    return replace(plan, lines=[line for line in plan.lines if tuple(line.name.values()) in chosen])
