"""From a file and the command line's flags to the variants that will run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from hdarepro.config.document import parse, read_document, with_value
from hdarepro.config.experiment import Config, Experiment, Variant, variant_label
from hdarepro.config.fields import Task, parse_task
from hdarepro.config.spec import Spec, as_columns
from hdarepro.config.validation import validated
from hdarepro.errors import InputError, check_known, located, suggest

MAX_VARIANTS = 1_000
MAX_CELLS = 100_000


@dataclass(frozen=True)
class Overrides:
    """The flags of `hdarepro run` that change an experiment, as typed."""

    trials: int | None = None
    methods: str | None = None
    tasks: str | None = None
    settings: Sequence[str] = ()

    def flags(self) -> list[str]:
        given = {"trials": self.trials, "methods": self.methods, "tasks": self.tasks}
        flags = [f"--{flag} {value}" for flag, value in given.items() if value is not None]
        return flags + [f"--set {' '.join(setting.split())}" for setting in self.settings]


def shipped_configs() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    folder = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find_config(name: str) -> Path:
    """A path, or else the name of a shipped config: quickstart, or configs/quickstart.yaml."""
    path, shipped = Path(name), shipped_configs()
    if path.is_file():
        return path
    if path.stem in shipped and path.parent in (Path(), Path("configs")):
        return shipped[path.stem]
    raise InputError(f"{name} is not a file or a shipped config; {suggest(path.stem, shipped)}")


def load_experiment(path: Path, overrides: Overrides = Overrides()) -> Experiment:
    with located(path):
        document = {"name": path.stem, **read_document(path)}
        if "methods" in document:
            with located("methods", ValueError):
                document["methods"] = as_columns(document["methods"])
        for setting in overrides.settings:
            with located(f"--set {setting}"):
                document = _apply_setting(document, setting)
        config = validated(Config, document)
        variants = list(_expand(config, document))
        _check_references(config, variants)
        variants = _restrict(variants, overrides)
        cells = sum(len(v.spec.tasks) * len(v.spec.methods) * v.spec.trials for v in variants)
        if cells > MAX_CELLS:
            raise InputError(f"its {cells:,} cells are over the limit of {MAX_CELLS:,} in a run")
    if not variants[0].label:
        config = config.model_copy(update=dict(variants[0].spec))
    return Experiment(config=config, variants=variants, overrides=overrides.flags())


def _apply_setting(document: dict[str, Any], setting: str) -> dict[str, Any]:
    key, equals, value = (part.strip() for part in setting.partition("="))
    if not equals or not key:
        raise InputError("write it as key=value")
    if isinstance(sweep := document.get("sweep"), dict) and key in sweep:
        raise InputError(f"the sweep sets this key; use --set 'sweep.{key}=[...]'")
    return _changed(document, {key: parse(value)})


def _changed(document: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    for key, value in changes.items():
        columns = document.get("methods")
        if key == "methods" and isinstance(value, list) and isinstance(columns, dict):
            value = {name: columns.get(name) for name in map(str, value)}
        document = with_value(document, key, value)
    return document


def _expand(config: Config, document: dict[str, Any]) -> Iterator[Variant]:
    named = config.variants or {"": None}
    if len(named) * prod(map(len, config.sweep.values())) > MAX_VARIANTS:
        raise InputError(f"sweep: it is over the limit of {MAX_VARIANTS:,} variants")
    base = {key: value for key, value in document.items() if key in Spec.model_fields}
    labels = set()
    for (name, changes), values in product(named.items(), product(*config.sweep.values())):
        point = dict(zip(config.sweep, values, strict=True))
        with located(f"variant '{(label := variant_label(name, point))}'"):
            if label in labels:
                raise InputError("two variants have this name")
            spec = validated(Spec, _changed(_changed(base, changes or {}), point))
        labels.add(label)
        yield Variant(named=name, point=point, spec=spec)


def _check_references(config: Config, variants: list[Variant]) -> None:
    columns = {name: None for variant in variants for name in variant.spec.methods}
    for number, claim in enumerate(config.claims, 1):
        with located(f"claims[{number}]"):
            for name in [claim.method, *(claim.beats or claim.matches or [])]:
                check_known("method", name, columns)
            for label in claim.across or []:
                check_known("variant", label, [variant.label for variant in variants])
    tasks = [str(task) for variant in variants for task in variant.spec.tasks]
    tunes = [column.tune for variant in variants for column in variant.spec.methods.values()]
    for number, figure in enumerate(config.figures, 1):
        with located(f"figures[{number}]"):
            for task in figure.tasks or []:
                check_known("task", str(task), tasks)
            if figure.name in [other.name for other in config.figures[: number - 1]]:
                raise InputError(f"the name '{figure.name}' is used twice")
            if figure.kind == "sweep" and not config.sweep:
                raise InputError("a sweep figure needs a `sweep`")
            if figure.kind == "grid" and not any(tune and tune.record_grid for tune in tunes):
                raise InputError("a grid figure needs a method with `tune.record_grid: true`")


def _restrict(variants: list[Variant], overrides: Overrides) -> list[Variant]:
    methods = list(dict.fromkeys(name for variant in variants for name in variant.spec.methods))
    tasks = list(dict.fromkeys(task for variant in variants for task in variant.spec.tasks))
    if overrides.methods is not None:
        with located("--methods"):
            names = overrides.methods.split(",")
            methods = [check_known("method", name.strip(), methods) for name in names]
    if overrides.tasks is not None:
        with located("--tasks", ValueError):
            tasks = [_known_task(parse_task(text), tasks) for text in overrides.tasks.split(",")]
    kept = []
    for variant in variants:
        spec = variant.spec
        narrowed = {
            "trials": overrides.trials or spec.trials,
            "methods": {name: column for name, column in spec.methods.items() if name in methods},
            "tasks": [task for task in spec.tasks if task in tasks],
        }
        if all(narrowed.values()):
            kept.append(variant.model_copy(update={"spec": spec.model_copy(update=narrowed)}))
    if not kept:
        raise InputError("no variant has both these --methods and these --tasks")
    return kept


def _known_task(task: Task, tasks: list[Task]) -> Task:
    check_known("task", ":".join(task), map(":".join, tasks))
    return task
