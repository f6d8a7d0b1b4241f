"""What `fit` and `predict` are asked for: two domains, and how to label the second."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from hdarepro.config.load import Overrides, load_experiment
from hdarepro.config.objects import Arrays, as_document
from hdarepro.config.spec import Column, OwnData, Side, Spec
from hdarepro.config.validation import validated
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.files.spec import DataFile
from hdarepro.datasets.own.domains import SourceAndTarget, source_and_target
from hdarepro.datasets.preprocess import CLEANING_STEPS
from hdarepro.errors import InputError, check_known, located
from hdarepro.planning.inputs import members
from hdarepro.planning.pooling import pooled

AUTOMATIC = "auto"
SCALES = (AUTOMATIC, "source", "own")
METRICS = ("accuracy", "balanced_accuracy", "macro_f1")

# A config's `preprocess` for one domain, less the cleaning steps. None if it has no such key.
Steps = tuple[str, ...] | None


@dataclass(frozen=True)
class Request:
    """The data, and every choice that decides the predictions."""

    data: SourceAndTarget
    method: tuple[str, Column] | None = None  # with its name; None for the default
    scale: str = AUTOMATIC
    metric: str = "accuracy"
    seed: int = 0
    source_steps: Steps = None
    target_steps: Steps = None
    source_ends: tuple[int, ...] = ()  # the last row of each source that takes its steps alone
    folder: Path = Path()  # where a method's file is looked for

    @property
    def has_steps(self) -> bool:
        """Whether a config's `preprocess` replaces the standardising of either domain."""
        return self.source_steps is not None or self.target_steps is not None

    @property
    def all_steps(self) -> list[str]:
        return [*(self.source_steps or ()), *(self.target_steps or ())]


def read_request(
    source: Any,
    target: Any,
    *,
    method: Any,
    task: str | None,
    scale: str,
    metric: str | None,
    seed: int | None,
    **reading: Any,
) -> Request:
    """Read two domains, or the config `source`. `reading` goes to `source_and_target`.

    A method, metric or seed that is given here overrules the config's.
    """
    check_known("scale", scale, SCALES)
    if metric is not None:
        check_known("metric", metric, METRICS)
    if seed is not None and (not isinstance(seed, Integral) or seed < 0):
        raise InputError(f"the seed must be a whole number from 0 up, not {seed!r}")

    if target is None:
        request = _from_config(source, task, method, reading)
    elif task is None:
        request = Request(_read_two(source, target, reading), _named(method, {}))
    else:
        raise InputError("a task picks two of a config's domains; here the two are given")

    if request.has_steps and scale != AUTOMATIC:
        raise InputError(
            "the config's `preprocess` replaces the standardising that --scale chooses; "
            "leave out one of them"
        )
    seed = request.seed if seed is None else int(seed)
    return replace(request, scale=scale, metric=metric or request.metric, seed=seed)


def _read_two(source: Any, target: Any, reading: dict[str, Any]) -> SourceAndTarget:
    """Read two domains. A refusal that names a file's key also says where that key goes."""
    try:
        return source_and_target(source, target, **reading)
    except InputError as error:
        named = re.findall(r"`(\w+)[`:]", str(error))
        keys = [key for key in named if key in DataFile.model_fields]
        if not keys or not all(isinstance(path, str | Path) for path in (source, target)):
            raise
        key = keys[0]  # the likeliest cure comes first
        if key in ("label", "ignore"):
            raise InputError(f"{error}. The flag for `{key}` is --{key}") from None
        flag = "If neither file has a header, pass --no-header. " if key == "header" else ""
        raise InputError(
            f"{error}. {flag}To give one file a key, add it in "
            f"`{_as_config(source, target, reading['label'])}`, save that as files.yaml, and run: "
            "hdarepro predict files.yaml"
        ) from None


def _as_config(source: str | Path, target: str | Path, label: str | int | None) -> str:
    """One line of YAML that names the two files."""
    keys = {} if label is None else {"label": int(label) if str(label).isdecimal() else label}
    files = {"source": {"path": str(source)} | keys, "target": {"path": str(target)} | keys}
    text = yaml.safe_dump(files, default_flow_style=True, sort_keys=False, width=math.inf)
    return f"dataset: {{domains: {text.strip()}}}"


def _named(method: Any, columns: Mapping[str, Column]) -> tuple[str, Column] | None:
    """The method that was asked for, or the only one of a config's `columns`."""
    if method is None:
        method = next(iter(columns)) if len(columns) == 1 else AUTOMATIC
    if isinstance(method, str):
        return None if method == AUTOMATIC else (method, columns.get(method, Column()))
    document = as_document({"methods": {"method": method}})["methods"]["method"]
    with located("method"):
        return "method", validated(Column, document)


def _from_config(config: Any, task: str | None, method: Any, reading: dict[str, Any]) -> Request:
    if isinstance(config, str | Path) and Path(config).suffix not in ("", ".yaml", ".yml"):
        raise InputError(f"{config} is no YAML config; give a source file and a target file")
    if not isinstance(config, str | Path | Mapping):
        raise InputError("give a source and a target, or a config")
    for key in ("label", "header"):
        if reading[key] is not None:
            raise InputError(f"in a config, each domain has its own key `{key}`")

    experiment = load_experiment(config, Overrides(tasks=task), _with_defaults)
    if len(experiment.variants) > 1:
        raise InputError("`predict` fits one model; remove `sweep` and `variants`")
    spec = experiment.variants[0].spec
    data, sizes = _read_task(spec, experiment.folder, reading)
    if isinstance(config, str | Path):
        data = replace(data, files=(*data.files, Path(config).expanduser()))
    return Request(
        _with_the_targets_classes(data) if spec.classes == "shared" else data,
        _named(method, spec.methods),
        metric=spec.metric if spec.metric in METRICS else "accuracy",
        seed=spec.seed,
        source_steps=_stated_steps(spec.source),
        target_steps=_stated_steps(spec.target),
        source_ends=tuple(accumulate(sizes)) if spec.source.preprocess_each else (),
        folder=experiment.folder,
    )


def _with_defaults(document: dict[str, Any]) -> dict[str, Any]:
    """A config for `predict` needs no `methods`, and with two domains no `tasks`."""
    defaults: dict[str, Any] = {"methods": {AUTOMATIC: {}}}
    dataset = document.get("dataset")
    domains = dataset.get("domains") if isinstance(dataset, dict) else None
    if isinstance(domains, dict) and len(domains) == 2:
        defaults["tasks"] = [" -> ".join(map(str, domains))]
    return defaults | document


def _read_task(
    spec: Spec, folder: Path, reading: dict[str, Any]
) -> tuple[SourceAndTarget, list[int]]:
    """The data of the config's one task, and the size of each source that was pooled."""
    if not isinstance(spec.dataset, OwnData):
        raise InputError("`predict` is for your own `domains`; `run` scores a named data set")
    if len(spec.tasks) > 1:
        raise InputError(f"choose a task, such as --task {':'.join(spec.tasks[0])}")
    (task,) = spec.tasks
    domains = {
        name: (given.X, given.y) if isinstance(given, Arrays) else given
        for name, given in spec.dataset.domains.items()
    }
    sources = {name: domains[name] for name in members(spec, task.source)}
    source = sources if len(sources) > 1 else sources[task.source]
    target = domains[check_known("domain", task.target, domains)]
    sizes: list[int] = []

    def pool(parts: Mapping[str, Domain]) -> Domain:
        sizes.extend(len(part.X) for part in parts.values())
        return pooled(parts)

    return source_and_target(source, target, folder, pool=pool, **reading), sizes


def _stated_steps(side: Side) -> Steps:
    if "preprocess" not in side.model_fields_set:
        return None
    return tuple(step for step in side.preprocess if step not in CLEANING_STEPS)


def _with_the_targets_classes(data: SourceAndTarget) -> SourceAndTarget:
    source = data.source.take(np.flatnonzero(np.isin(data.source.y, data.target.y)))
    if len(np.unique(source.y)) < 2:
        raise InputError(
            "`classes: shared` needs labeled target rows of two source classes or more"
        )
    return replace(data, source=source)
