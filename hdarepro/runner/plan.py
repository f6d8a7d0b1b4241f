"""An experiment as a list of cells. All bad input that can be found early is found here."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hdarepro.config.experiment import Experiment, Variant
from hdarepro.errors import InputError, located
from hdarepro.methods.base import check_memory
from hdarepro.protocol.seeds import derive_seed
from hdarepro.protocol.training import control_applies
from hdarepro.results.stored import Departure
from hdarepro.runner.cell import Cell, Outcome
from hdarepro.runner.columns import check_fit, prepare, resolved_parameters
from hdarepro.runner.departures import departures_of
from hdarepro.runner.fingerprint import digest, library_versions, own_code
from hdarepro.runner.inputs import Inputs
from hdarepro.runner.predictions import GivenPredictions
from hdarepro.runner.recipe import Recipe
from hdarepro.runner.trials import Trial, trials_of


@dataclass(frozen=True)
class Entry:
    """One line of trials.csv: a cell to compute, or an outcome that needs no work."""

    trial: Trial
    method: str
    work: Cell | Outcome
    key: str = ""

    @property
    def name(self) -> dict[str, Any]:
        trial = self.trial
        rest = {"variant": trial.variant.label, "method": self.method, "trial": trial.number}
        return trial.task._asdict() | rest

    def __str__(self) -> str:
        variant = f" [{label}]" if (label := self.trial.variant.label) else ""
        return f"{self.trial.task}{variant}, {self.method}, trial {self.trial.number}"


@dataclass
class Plan:
    experiment: Experiment
    entries: list[Entry] = field(default_factory=list)
    parameters: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    departures: list[Departure] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    bytes_per_cell: int = 0  # the most that any method says it needs

    @property
    def cells(self) -> dict[str, Cell]:
        """By key, trial after trial: an even mix of work keeps the estimate of time left steady."""
        entries = sorted(self.entries, key=lambda entry: entry.trial.number)
        return {entry.key: entry.work for entry in entries if isinstance(entry.work, Cell)}


def make_plan(experiment: Experiment, folder: Path, inputs: Inputs, local: bool = True) -> Plan:
    """`folder` is the config's. On a cluster, each worker checks its own memory."""
    plan = Plan(experiment)
    for variant in experiment.variants:
        with located(f"variant '{variant.label}'") if variant.label else nullcontext():
            entries = list(_entries(plan, variant, folder, inputs, local))
            plan.departures += departures_of(variant)
        plan.entries += sorted(
            entries, key=lambda entry: variant.spec.tasks.index(entry.trial.task)
        )
    return plan


def _entries(
    plan: Plan, variant: Variant, folder: Path, inputs: Inputs, local: bool
) -> Iterator[Entry]:
    spec, prepared = variant.spec, {}
    for name, column in spec.methods.items():  # before the data, which may need a download
        if column.predictions is None:
            with located(f"methods.{name}"):
                prepared[name] = prepare(name, column, folder)
    plan.parameters[variant.label] = {
        name: resolved_parameters(*prepared[name]) for name in prepared
    }
    trials = list(trials_of(variant, folder, inputs))
    for trial in trials:
        plan.files |= trial.files

    for name, column in spec.methods.items():
        with located(f"methods.{name}"):
            if column.predictions is not None:
                if spec.metric == "divergence":
                    raise InputError("`metric: divergence` cannot be measured from predictions")
                given = GivenPredictions(column.predictions, folder)
                plan.files |= given.files
                yield from (Entry(trial, name, given.outcome(trial)) for trial in trials)
                continue
            recipe, model = prepared[name]
            if not control_applies(recipe.control, model):
                idle = Outcome("not_applicable", f"{recipe.control} spoils nothing that it reads")
                yield from (Entry(trial, name, idle) for trial in trials)
                continue
            for sizes, task in {trial.sizes: trial.task for trial in trials}.items():
                with located(f"on {task}"):
                    check_fit(recipe, model, spec, sizes)
                    needed = check_memory(model, sizes) if local else 0
                plan.bytes_per_cell = max(plan.bytes_per_cell, needed)
            yield from (_cell_entry(trial, name, recipe) for trial in trials)


def _cell_entry(trial: Trial, method: str, recipe: Recipe) -> Entry:
    spec, factory = trial.variant.spec, recipe.factory
    data = trial.source.digest, trial.target.digest
    steps = tuple(spec.source.preprocess), tuple(spec.target.preprocess)
    seed, divergence = (
        derive_seed(spec.seed, *trial.task, trial.number),
        spec.metric == "divergence",
    )
    # No name of an experiment or a column is in the key, so configs share their cells.
    key = digest(
        [data, steps, trial.split_digest, seed, divergence],
        [factory.module, factory.name, sorted(recipe.params.items())],
        [recipe.train_on, recipe.search, recipe.control],
        [factory.code_digest, own_code(Cell.__module__), library_versions()],
    )
    return Entry(trial, method, Cell(*data, *steps, trial.split, seed, recipe, divergence), key)
