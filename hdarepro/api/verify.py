"""Recomputing a sample of stored jobs."""

import logging
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hdarepro.analysis.narrowing import narrowed
from hdarepro.api.results import Names, listed, listed_tasks, listed_variants
from hdarepro.errors import InputError
from hdarepro.execution.batch import Batch, Cache
from hdarepro.planning.plan import Plan, ResultLine, plan_again
from hdarepro.protocol.draws import generator
from hdarepro.protocol.job import Outcome
from hdarepro.results.stored import Result, load_results
from hdarepro.results.tables import JOB

log = logging.getLogger(__name__)

ROUND_OFF = 1e-5  # eight digits are stored


class Check(NamedTuple):
    """One job's stored score, beside the recomputed one."""

    job: str
    stored: float
    recomputed: float  # NaN if it failed
    agrees: bool
    message: str
    seed: int | None  # that its method got
    rows: str  # the command that writes its rows


def verify(
    results: str | Path | Result,
    *,
    methods: Names = None,
    tasks: Names = None,
    trial: int | None = None,
    variants: str | Sequence[str] | None = None,
    sample: int | None = None,
    tolerance: float = 1.0,
    seed: int = 0,
    config_folder: str | Path | None = None,
    jobs: int | None = None,
    on_check: Callable[[Check], object] = lambda check: None,
) -> pd.DataFrame:
    """Recompute some stored jobs without the cache, and compare the scores.

    Parameters
    ----------
    results : str, Path or Result
        A result, its folder, or a folder of results.
    methods, tasks, variants : str or list of str, default=None
        Take only the jobs of these. A task is "source:target".
    trial : int, default=None
        Take only this trial, counted from 1.
    sample : int, default=None
        The number of jobs to recompute for each method of each result. By default one, or all if
        both `methods` and `tasks` are given.
    tolerance : float, default=1.0
        The difference that still agrees, in points of the metric.
    seed : int, default=0
        Picks the sample.
    config_folder : str or Path, default=None
        Where the configs' own relative paths start, if a config or its result has moved.
    jobs : int, default=None
        The number of worker processes. By default, one for each core.
    on_check : callable, optional
        Called with each row as soon as it is known.

    Returns
    -------
    DataFrame
        A row for each job: `job`, `stored`, `recomputed`, `agrees`, `message`, the `seed` that its
        method gets, and the command that writes its `rows`.

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", methods="softmax", trials=1, jobs=1)
    >>> hdarepro.verify(result, jobs=1).agrees.tolist()
    [True]
    """
    found = [results] if isinstance(results, Result) else load_results(results)
    found = narrowed(found, listed(methods), listed_tasks(tasks), listed_variants(variants))
    if not (found := [result for result in found if len(result.trials)]):
        raise InputError("a quoted column has no job to recompute")
    for result in found:
        for file in {file for use in result.manifest.code for file in result.edited_files(use)}:
            log.warning("warning: %s has been edited since %s was run", file, result.name)
    most = max(result.trials.trial.max() for result in found)
    if trial is not None and not 1 <= trial <= most:
        raise InputError(f"there is no trial {trial}; they count from 1 to {most}")
    count = sample or (None if methods and tasks else 1)
    plans = [_sample(each, plan_again(each, config_folder), trial, count, seed) for each in found]
    finished, checks = Batch(plans, Cache(reads=False, writes=False)).run(jobs), []
    for result, (plan, outcomes) in zip(found, finished, strict=True):
        for line, outcome in zip(plan.lines, outcomes, strict=True):
            checks.append(_check(result, line, outcome, tolerance))
            on_check(checks[-1])
    return pd.DataFrame(checks, columns=list(Check._fields))


def _check(result: Result, line: ResultLine, outcome: Outcome, tolerance: float) -> Check:
    trial, metric = line.trial, line.trial.variant.spec.metric
    stored = float(result.trials.set_index(list(JOB))[metric][tuple(line.name.values())])
    recomputed = outcome.found.scores.get(metric, float("nan"))
    flags = ["--tasks", ":".join(trial.task), "--trials", str(trial.number), "--features"]
    return Check(
        f"{result.name}, {line}",
        stored,
        recomputed,
        abs(recomputed - stored) <= tolerance + ROUND_OFF,
        outcome.message,
        getattr(line.work, "seed", None),
        f"{result.command('splits')} {shlex.join(flags)}",
    )


def _sample(result: Result, plan: Plan, trial: int | None, count: int | None, seed: int) -> Plan:
    """Return the plan with only a random few of each method's scored jobs."""
    scored, chosen = result.trials[result.trials.status == "ok"], set()
    for method, rows in (scored[scored.trial == trial] if trial else scored).groupby("method"):
        order = generator(seed, result.name, str(method)).permutation(len(rows))
        chosen |= set(rows.iloc[order[:count]][list(JOB)].itertuples(index=False, name=None))
    return replace(plan, lines=[line for line in plan.lines if tuple(line.name.values()) in chosen])
