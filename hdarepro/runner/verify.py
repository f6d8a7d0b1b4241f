"""Recomputing a sample of stored cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hdarepro.errors import InputError, located
from hdarepro.protocol.seeds import generator
from hdarepro.results.stored import CELL, Result
from hdarepro.runner.execute import Execution
from hdarepro.runner.inputs import Inputs
from hdarepro.runner.plan import Plan, make_plan


class Check(NamedTuple):
    name: str
    stored: float
    recomputed: float  # NaN if it failed
    message: str


def recompute(
    results: Sequence[Result], config_folder: Path, per_method: int, seed: int, jobs: int | None
) -> Iterator[Check]:
    plans = [_sample_plan(result, config_folder, per_method, seed) for result in results]
    finished = Execution(plans, use_cache=False).run(jobs)
    for result, (plan, outcomes) in zip(results, finished, strict=True):
        stored = result.trials.set_index(list(CELL))
        for entry, outcome in zip(plan.entries, outcomes, strict=True):
            metric = entry.trial.variant.spec.metric
            value = float(stored[metric][tuple(entry.name.values())])
            recomputed = outcome.found.scores.get(metric, float("nan"))
            yield Check(f"{result.folder.name}, {entry}", value, recomputed, outcome.message)


def _sample_plan(result: Result, config_folder: Path, per_method: int, seed: int) -> Plan:
    """So many of each method's cells, on the data files that the manifest names."""
    with located(result.folder):
        inputs = Inputs(fallback=bool(result.trials.fallback.any()))
        plan = make_plan(result.manifest, config_folder, inputs)
        for name, checksum in plan.files.items():
            if result.manifest.data.get(name) != checksum:
                raise InputError(f"{name} is not the file that the result was computed from")
    scored = result.trials[result.trials.status == "ok"]
    chosen = set()
    for method, cells in scored.groupby("method"):
        order = generator(seed, result.folder.name, str(method)).permutation(len(cells))
        chosen |= set(cells.iloc[order[:per_method]][list(CELL)].itertuples(index=False, name=None))
    return replace(plan, entries=[e for e in plan.entries if tuple(e.name.values()) in chosen])
