"""An experiment as a list of jobs. All bad input that can be found early is found here."""

import logging
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hdarepro.config.columns import CheckedColumn, check_column, check_suitability
from hdarepro.config.experiment import Experiment, Variant
from hdarepro.config.objects import plain
from hdarepro.config.spec import Column, OwnData
from hdarepro.datasets.files.spec import IN_MEMORY
from hdarepro.documents import validated
from hdarepro.errors import InputError, located
from hdarepro.methods import METHODS
from hdarepro.methods.base import Method, check_memory
from hdarepro.planning.changes import nearest_reference
from hdarepro.planning.finished_columns import GivenPredictions, quotation
from hdarepro.planning.inputs import Inputs
from hdarepro.planning.screening import is_paired_unasked
from hdarepro.planning.trials import Trial, trials_of, with_available_tasks
from hdarepro.protocol.draws import derive_seed
from hdarepro.protocol.job import Job, Outcome
from hdarepro.protocol.selection import control_applies
from hdarepro.results.manifest import Change, Quotation
from hdarepro.results.stored import Result
from hdarepro.storage import checksum
from hdarepro.usercode.factory import users_code
from hdarepro.usercode.fingerprint import digest, library_versions, own_code

log = logging.getLogger(__name__)


_BY_POSITION = (
    "columns without names are paired by position, for methods that need one feature space"
)


@dataclass(frozen=True)
class ResultLine:
    """One line of trials.csv: a job to compute, or an outcome that needs no work."""

    trial: Trial
    method: str
    work: Job | Outcome
    key: str = ""
    is_cacheable: bool = True

    @property
    def name(self) -> dict[str, Any]:
        """The values that tell the line from every other: task, variant, method and trial."""
        trial = self.trial
        rest = {"variant": trial.variant.label, "method": self.method, "trial": trial.number}
        return trial.task._asdict() | rest

    def __str__(self) -> str:
        variant = f" [{label}]" if (label := self.trial.variant.label) else ""
        return f"{self.trial.task}{variant}, {self.method}, trial {self.trial.number}"


@dataclass
class Plan:
    """An experiment's jobs, and what its manifest will say about them."""

    experiment: Experiment
    lines: list[ResultLine] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    quoted: dict[str, dict[str, Quotation]] = field(default_factory=dict)
    domain_digests: dict[str, dict[str, str]] = field(default_factory=dict)
    growth: dict[str, str] = field(default_factory=dict)  # by column, where it is not linear
    bytes_per_job: int = 0  # the most that any method says it needs

    @property
    def jobs(self) -> dict[str, Job]:
        """The jobs by key, trial after trial, which keeps the estimate of the time left steady."""
        lines = sorted(self.lines, key=lambda line: line.trial.number)
        return {line.key: line.work for line in lines if isinstance(line.work, Job)}

    @property
    def input_paths(self) -> list[Path]:
        """The user's files that the plan reads: the config, what it names, and methods' code."""
        codes = (job.recipe.factory.user_code for job in self.jobs.values())
        sources = {file for code in codes if code for file, _ in code.modules.values()}
        return self.experiment.paths([*self.files, *sorted(sources)])


def make_plan(experiment: Experiment, inputs: Inputs, local: bool = True) -> Plan:
    """Turn an experiment into its jobs, and refuse bad input before any work starts.

    Memory is checked only for a `local` run: on a cluster, each worker checks its own.
    """
    planner, variants = _Planner(Plan(experiment), inputs, local), []
    for variant in experiment.variants:
        with located(f"variant '{variant.label}'") if variant.label else nullcontext():
            variants.append(planner.add(variant))
    return replace(planner.plan, experiment=experiment.model_copy(update={"variants": variants}))


@dataclass
class _Planner:
    plan: Plan
    inputs: Inputs
    local: bool
    _checked: list[tuple[str, Column, CheckedColumn]] = field(default_factory=list)

    def add(self, variant: Variant) -> Variant:
        """Plan a variant, and return it with the tasks that will run."""
        plan, spec, checked = self.plan, variant.spec, {}
        for name, column in spec.methods.items():  # before the data, which may need a download
            if column.predictions is None and column.quoted is None:
                with located(f"methods.{name}"):
                    checked[name] = self._check(name, column)
            if name in METHODS:
                plan.headings[name] = METHODS[name].heading
            if column.classifier:
                method = METHODS[use].heading if (use := column.use or name) in METHODS else name
                last = column.classifier.use.rpartition(":")[2]
                plan.headings[name] = f"{method}+{'1NN' if last == 'nn' else last}"
        plan.parameters[variant.label] = {name: each.parameters for name, each in checked.items()}

        runnable = self._available(variant)
        trials = list(trials_of(runnable, plan.experiment.folder, self.inputs))
        self._note_own_domains(variant)
        for trial in trials:
            plan.files |= trial.files
        lines: list[ResultLine] = []
        for name in spec.methods:
            with located(f"methods.{name}"):
                if name in checked:
                    lines += self._computed(name, checked[name], trials)
                elif spec.methods[name].quoted:
                    self._quote(name, runnable)
                else:
                    lines += self._given(name, trials)
        plan.lines += sorted(lines, key=lambda line: spec.tasks.index(line.trial.task))
        if spec.reproduces:
            plan.references[variant.label], changes = nearest_reference(variant)
            plan.changes += changes
        return runnable

    def _warn(self, *texts: str) -> None:
        self.plan.warnings = list(dict.fromkeys([*self.plan.warnings, *texts]))

    def _available(self, variant: Variant) -> Variant:
        experiment = self.plan.experiment
        if not experiment.config.skip_unavailable:
            return variant
        runnable = with_available_tasks(variant, experiment.folder, self.inputs)
        n_tasks = len(variant.spec.tasks)
        if n_skipped := n_tasks - len(runnable.spec.tasks):
            self._warn(f"{n_skipped} of {n_tasks} tasks are left out, for want of a file")
        return runnable

    def _note_own_domains(self, variant: Variant) -> None:
        spec, folder = variant.spec, self.plan.experiment.folder
        if isinstance(spec.dataset, OwnData):
            self.plan.domain_digests[variant.label] = {
                name: self.inputs.domain(spec, folder, "source", name).digest[:16]
                for name in spec.dataset.domains
            }

    def _quote(self, name: str, variant: Variant) -> None:
        plan, spec, folder = self.plan, variant.spec, self.plan.experiment.folder
        with located("quoted"):
            found = quotation(variant, name, folder)
            if not any(task.target in spec.domain_names() for task in found.scores):
                raise InputError(
                    f"{found.source} has no score for a task such as {spec.tasks[0]}; its domains "
                    f"must be named as here: {', '.join(spec.domain_names())}"
                )
        if missing := [str(task) for task in spec.tasks if task not in found.scores]:
            log.warning("%s has no score of %s for %s", found.source, name, ", ".join(missing))
        if file := spec.methods[name].quoted_file:
            plan.files[file.path] = checksum(folder / Path(file.path).expanduser())
        scores = {task: found.scores[task] for task in spec.tasks if task in found.scores}
        plan.quoted.setdefault(variant.label, {})[name] = found.model_copy(
            update={"scores": scores}
        )

    def _check(self, name: str, column: Column) -> CheckedColumn:
        """Check a column, unless the last variant had the same: a large grid is slow to check."""
        for known_name, known, checked in self._checked:
            if known_name == name and checked.is_cacheable and repr(known) == repr(column):
                return checked
        checked = check_column(name, column, self.plan.experiment.folder)
        self._checked = [each for each in self._checked if each[0] != name]
        self._checked.append((name, column, checked))
        return checked

    def _given(self, name: str, trials: list[Trial]) -> Iterator[ResultLine]:
        spec = trials[0].variant.spec
        if spec.metric == "divergence":
            raise InputError("`metric: divergence` cannot be measured from predictions")
        given = GivenPredictions(spec.methods[name].predictions or "", self.plan.experiment.folder)
        self.plan.files |= given.files
        return (ResultLine(trial, name, given.outcome(trial)) for trial in trials)

    def _computed(
        self, name: str, checked: CheckedColumn, trials: list[Trial]
    ) -> Iterator[ResultLine]:
        control, model = checked.recipe.control, checked.model
        if not control_applies(control, model):
            idle = Outcome("not_applicable", f"{control} spoils nothing that it reads")
            return (ResultLine(trial, name, idle) for trial in trials)
        if isinstance(model, Method) and model.growth():
            self.plan.growth[name] = model.growth()
        spec, label_them = trials[0].variant.spec, "set target.labeled_per_class"
        if spec.metric == "divergence" and not hasattr(model, "embed"):
            raise InputError("`metric: divergence` needs a method that offers `embed`")
        for (sizes, two_spaces), trial in {(t.sizes, t.two_spaces): t for t in trials}.items():
            with located(f"on {trial.task}"):
                check_suitability(checked.recipe_for(sizes), model, sizes, two_spaces, label_them)
                needs_one_space = "equal_widths" in getattr(model, "requires", ())
                if needs_one_space and is_paired_unasked(spec, trial.source, trial.target):
                    self.inputs.note(_BY_POSITION)
                if self.local:
                    with users_code(checked.recipe.factory):
                        needed = check_memory(model, sizes)
                    self.plan.bytes_per_job = max(self.plan.bytes_per_job, needed)
        return (_job_line(trial, name, checked) for trial in trials)


def _job_line(trial: Trial, method: str, checked: CheckedColumn) -> ResultLine:
    spec, recipe = trial.variant.spec, checked.recipe_for(trial.sizes)
    data = trial.source.digest, trial.target.digest
    steps = trial.source_steps, tuple(spec.target.preprocess)
    seed = derive_seed(spec.seed, *trial.task, trial.number)
    scoring: tuple[str, str | None] = spec.metric, None
    if spec.metric == "divergence":  # it is measured, but tuning goes by accuracy
        scoring = "accuracy", spec.divergence_sizes
    groups = None
    if trial.groups and recipe.search:
        groups = trial.groups.source[trial.split.source], trial.groups.target[trial.split.labeled]
    key = digest(
        [data, steps, trial.split_digest, seed, scoring, groups and [g.tolist() for g in groups]],
        [checked.key, own_code(Job.__module__), library_versions()],
    )
    job = Job(*data, *steps, trial.split, seed, recipe, *scoring, groups)
    return ResultLine(trial, method, job, key, checked.is_cacheable)


def plan_again(result: Result, config_folder: str | Path | None) -> Plan:
    """Plan a stored result's jobs again, and refuse data files that are not the ones it read.

    The config's relative paths start at `config_folder`, or else where they did. A built-in method
    gets the defaults that it had then.
    """
    folder = Path(config_folder or (result.config_path or Path()).parent).expanduser()
    manifest = result.manifest
    with located(result.folder or result.name):
        for spec in (variant.spec for variant in manifest.variants):
            uses = [column.use or "" for column in spec.methods.values()]
            if IN_MEMORY in spec.own_domains.values() or any(use.startswith("<") for use in uses):
                raise InputError("was computed from Python objects, which a result does not hold")
        document = manifest.model_dump(
            mode="json", include={"config", "variants", "overrides"}, exclude_none=True
        )
        for variant, stored in zip(document["variants"], manifest.variants, strict=True):
            columns = variant["spec"]["methods"]
            for name, column in list(columns.items()):
                if "quoted" in column:  # it has no jobs, so needs no file
                    del columns[name]
                elif method := METHODS.get(column.get("use", name)):
                    then, now = (
                        manifest.parameters[stored.label].get(name, {}),
                        method().get_params(),
                    )
                    column["params"] |= {k: v for k, v in then.items() if plain(now.get(k, v)) != v}
        experiment = validated(Experiment, document | {"folder": folder})
        plan = make_plan(experiment, Inputs(fallback=bool(result.trials.fallback.any())))
        for name, found in plan.files.items():
            if manifest.data.get(name) != found:
                raise InputError(f"{name} is not the file that the result was computed from")
    return plan
