"""From a file and the command line's flags to the variants that will run."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from hdarepro.config.experiment import Config, Experiment, Sweep, Variant
from hdarepro.config.extending import Document, extended, still_true
from hdarepro.config.fields import known_task, parse_task, variant_label
from hdarepro.config.objects import as_document, plain
from hdarepro.config.shipped import find_config
from hdarepro.config.spec import Spec
from hdarepro.documents import parse, read_document, validated, with_value
from hdarepro.errors import InputError, check_known, located, printable

MAX_VARIANTS = 1_000
MAX_JOBS = 100_000
MAX_GRID_VALUES = 500_000  # over all the variants, each of which is checked and stored


@dataclass(frozen=True)
class Overrides:
    """The flags of `hdarepro run` that change an experiment, as typed or as Python values."""

    trials: int | None = None
    methods: str | Sequence[str] | None = None
    tasks: str | Sequence[str] | None = None
    settings: Sequence[str] | Mapping[str, Any] = ()

    def flags(self) -> list[str]:
        """Return them as they would be typed, for the result's title."""
        flags = [] if self.trials is None else [f"--trials {self.trials}"]
        for flag, names in (("--methods", self.methods), ("--tasks", self.tasks)):
            if names is not None:
                flags.append(f"{flag} {','.join(_listed(names))}")
        settings = self.settings
        if isinstance(settings, Mapping):
            settings = [f"{key}={json.dumps(plain(value))}" for key, value in settings.items()]
        flags += [f"--set {' '.join(setting.split())}" for setting in settings]
        return list(map(printable, flags))

    def changes(self) -> Iterator[tuple[str, Any]]:
        """Each setting's dotted key and value."""
        if isinstance(self.settings, Mapping):
            yield from as_document(self.settings).items()
            return
        for setting in self.settings:
            with located(f"--set {setting}"):
                key, equals, text = (part.strip() for part in setting.partition("="))
                if not equals or not key:
                    raise InputError("write it as key=value")
                value = parse(text, key)
            yield key, value


def _listed(names: str | Sequence[str]) -> list[str]:
    return names.split(",") if isinstance(names, str) else list(map(str, names))


def load_experiment(
    config: str | Path | Mapping[str, Any],
    overrides: Overrides = Overrides(),
    complete: Callable[[Document], Document] = dict,
) -> Experiment:
    """Load the experiment in a file, a shipped config or a dict. `complete` may add keys."""
    if isinstance(config, Mapping):
        document = extended({"name": "experiment", **as_document(config)}, Path())
        return _experiment(complete(document), Path(), overrides)
    if not isinstance(config, str | PathLike):
        raise InputError(f"a config is a path, a shipped name or a dict, not {plain(config)}")
    path = find_config(config)
    with located(path):
        document = extended({"name": path.stem, **read_document(path)}, path.parent)
        experiment = _experiment(complete(document), path.parent, overrides)
    return experiment.model_copy(update={"path": path})


def _experiment(document: dict[str, Any], folder: Path, overrides: Overrides) -> Experiment:
    as_written = document
    for key, value in overrides.changes():
        with located(f"--set {key}"):
            if isinstance(sweep := document.get("sweep"), dict) and key in sweep:
                raise InputError(f"the sweep sets this key; use --set 'sweep.{key}=[...]'")
            if key in ("extends", "without"):
                raise InputError("this key takes effect only in the config itself")
            document = _changed(document, {key: value})
    document = _with_true_reading(as_written, document)
    config = validated(Config, document)
    variants = list(_expand(config, document))
    _check_references(config, variants)
    variants = _restrict(variants, overrides)
    jobs = sum(len(v.spec.tasks) * len(v.spec.methods) * v.spec.trials for v in variants)
    if jobs > MAX_JOBS:
        raise InputError(f"its {jobs:,} jobs are over the limit of {MAX_JOBS:,} in a run")
    if not variants[0].label:
        config = config.model_copy(update=dict(variants[0].spec))
    return Experiment(config=config, variants=variants, overrides=overrides.flags(), folder=folder)


def _changed(document: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    for key, value in changes.items():
        columns = document.get("methods")
        if key == "methods" and isinstance(value, list) and isinstance(columns, dict):
            value = {name: columns.get(name) for name in map(str, value)}
        document = with_value(document, key, value)
    return document


def _with_true_reading(before: Document, after: Document) -> Document:
    """The changed document, less the ⚠ of settings that it has lost."""
    if after.get("reading") != before.get("reading"):
        return after
    return after | {"reading": still_true(before, after).get("reading", after.get("reading"))}


def _expand(config: Config, document: dict[str, Any]) -> Iterator[Variant]:
    """Yield a variant for each of `variants` at each point of its own `sweep` and the config's."""
    named = {name: dict(keys or {}) for name, keys in (config.variants or {"": None}).items()}
    sweeps = {}
    for name, changes in named.items():
        with located(f"variants.{name}"):
            sweeps[name] = (
                validated(Sweep, {"sweep": changes.pop("sweep", {})}).sweep | config.sweep
            )
    n_variants = sum(prod(map(len, sweep.values())) for sweep in sweeps.values())
    if n_variants > MAX_VARIANTS:
        raise InputError(f"sweep: it is over the limit of {MAX_VARIANTS:,} variants")
    base = {key: value for key, value in document.items() if key in Spec.model_fields}
    labels = set()
    points = ((name, values) for name in named for values in product(*sweeps[name].values()))
    for name, values in points:
        point = dict(zip(sweeps[name], values, strict=True))
        label = variant_label(name, plain(point))
        with located(f"variant '{label}'"):
            if label in labels:
                raise InputError("two variants have this name")
            changed = _changed(_changed(base, named[name]), point)
            spec = validated(Spec, _with_true_reading(base, changed))
        grids = (column.tune.stated_grid for column in spec.methods.values() if column.tune)
        n_values = sum(len(listed) for grid in grids for listed in grid.values())
        if n_values * n_variants > MAX_GRID_VALUES:
            raise InputError(
                f"{n_values:,} grid values in each of {n_variants:,} variants are over the limit "
                f"of {MAX_GRID_VALUES:,}; shorten the grid or the sweep"
            )
        labels.add(label)
        yield Variant(named=name, point=point, spec=spec)


def _check_references(config: Config, variants: list[Variant]) -> None:
    """Refuse a claim or a figure that names a column, variant or task which is not run."""
    columns = {name: None for variant in variants for name in variant.spec.methods}
    quoted = {name for v in variants for name, column in v.spec.methods.items() if column.quoted}

    def check_has_trials(name: str) -> None:
        if check_known("method", name, columns) in quoted:
            raise InputError(f"'{name}' is quoted, so it has no trials to test or draw; remove it")

    for number, claim in enumerate(config.claims, 1):
        with located(f"claims[{number}]"):
            for name in [claim.method, *(claim.beats or claim.matches or [])]:
                check_has_trials(name)
            for label in claim.across or []:
                check_known("variant", label, [variant.label for variant in variants])
    tasks = [task for variant in variants for task in variant.spec.tasks]
    for number, figure in enumerate(config.figures, 1):
        with located(f"figures[{number}]"):
            for name in figure.methods or []:
                check_has_trials(name)
            for task in figure.tasks or []:
                known_task(task, tasks)
            for name in figure.variants or []:
                check_known("variant", name, [each.named for each in variants])
            if figure.name in [other.name for other in config.figures[: number - 1]]:
                raise InputError(f"the name '{figure.name}' is used twice")


def _restrict(variants: list[Variant], overrides: Overrides) -> list[Variant]:
    """Apply --methods, --tasks and --trials, and drop the variants that have nothing left."""
    methods = list(dict.fromkeys(name for variant in variants for name in variant.spec.methods))
    tasks = list(dict.fromkeys(task for variant in variants for task in variant.spec.tasks))
    if overrides.methods is not None:
        with located("--methods"):
            names = _listed(overrides.methods)
            methods = [check_known("method", name.strip(), methods) for name in names]
    if overrides.tasks is not None:
        with located("--tasks", ValueError):
            tasks = [known_task(parse_task(text), tasks) for text in _listed(overrides.tasks)]
    if overrides.trials is not None and not (
        isinstance(overrides.trials, Integral) and overrides.trials >= 1
    ):
        raise InputError(f"trials should be a whole number from 1, not {overrides.trials!r}")
    kept, chosen_tasks = [], set(tasks)
    for variant in variants:
        spec = variant.spec
        narrowed = {
            "trials": int(overrides.trials or spec.trials),
            "methods": {name: column for name, column in spec.methods.items() if name in methods},
            "tasks": [task for task in spec.tasks if task in chosen_tasks],
        }
        spec = spec.model_copy(update=narrowed)
        if spec.tasks and spec.computed_columns:
            kept.append(variant.model_copy(update={"spec": spec}))
    if not kept:
        raise InputError("these --methods and --tasks leave nothing to run; add a method or a task")
    return kept
