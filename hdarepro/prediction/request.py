"""What `fit` and `predict` are asked for: two domains, and perhaps a method and its steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdarepro.config.load import Overrides, load_experiment
from hdarepro.config.objects import Arrays, as_document
from hdarepro.config.spec import Column, OwnData, OwnFile
from hdarepro.config.validation import validated
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.own.domains import Given, SourceAndTarget, own_domains, source_and_target
from hdarepro.errors import InputError, check_known, located
from hdarepro.planning.inputs import members
from hdarepro.planning.pooling import pooled

AUTOMATIC = "auto"


@dataclass(frozen=True)
class FitRequest:
    data: SourceAndTarget
    folder: Path = Path()
    seed: int = 0
    metric: str = "accuracy"
    columns: dict[str, Column] = field(default_factory=dict)  # those that the config defines
    steps: tuple[list[str], list[str]] = ([], [])  # the config's, for the source and the target
    files: tuple[Path, ...] = ()

    def column(self, method: Any) -> tuple[str, Column] | None:
        """The method that was asked for, by name; None leaves the choice to the data."""
        if method is None and len(self.columns) == 1:
            method = next(iter(self.columns))
        if method is None or (isinstance(method, str) and method == AUTOMATIC):
            return None
        if isinstance(method, str):
            return method, self.columns.get(method, Column())
        document = as_document({"methods": {"method": method}})["methods"]["method"]
        with located("method"):
            return "method", validated(Column, document)


def from_two_domains(source: Any, target: Any, label: str | int | None) -> FitRequest:
    """Each is a file, a pair (X, y), or a DataFrame with the column `label`."""
    given = _given(source, label, "source"), _given(target, label, "target")
    files = tuple(Path(each.path).expanduser() for each in given if isinstance(each, OwnFile))
    return FitRequest(source_and_target(*given, Path()), files=files)


def from_config(config: str | Path | Mapping[str, Any], task: str | None) -> FitRequest:
    """A config for `predict` needs no `methods`, and with two domains no `tasks`."""
    if isinstance(config, str | Path) and Path(config).suffix not in ("", ".yaml", ".yml"):
        raise InputError(f"{config} is no YAML config; give a source file and a target file")
    if not isinstance(config, str | Path | Mapping):
        raise InputError("give a source and a target, or a config")
    experiment = load_experiment(config, Overrides(tasks=task), _with_defaults)
    spec, folder = experiment.variants[0].spec, experiment.folder
    if not isinstance(spec.dataset, OwnData):
        raise InputError("`predict` is for your own `domains`; `run` scores a named data set")
    if len(experiment.variants) > 1:
        raise InputError("`predict` fits one model; remove `sweep` and `variants`")
    if len(spec.tasks) > 1:
        raise InputError(f"choose a task, such as --task {':'.join(spec.tasks[0])}")
    (chosen,) = spec.tasks
    domains = {
        name: (each.X, each.y) if isinstance(each, Arrays) else each
        for name, each in spec.dataset.domains.items()
    }
    sources = {name: domains[name] for name in members(spec, chosen.source)}
    source = _pool(sources, folder) if len(sources) > 1 else sources[chosen.source]
    data = source_and_target(source, domains[check_known("domain", chosen.target, domains)], folder)
    if spec.classes == "shared":
        data = _with_the_targets_classes(data)
    return FitRequest(
        data,
        folder,
        spec.seed,
        "accuracy" if spec.metric == "divergence" else spec.metric,
        spec.methods,
        (spec.source.preprocess, spec.target.preprocess),
        tuple(folder / each.path for each in domains.values() if isinstance(each, OwnFile)),
    )


def _given(domain: Any, label: str | int | None, role: str) -> Given:
    if isinstance(domain, str | PathLike):
        with located(role):
            return validated(OwnFile, {"path": str(domain), "label": label})
    if isinstance(domain, tuple):
        return domain
    if isinstance(domain, pd.DataFrame) and label in domain:
        return domain.drop(columns=label), domain[label]
    if role == "source":
        raise InputError("give the source as a file, as (X, y), or as a DataFrame with `label`")
    return domain, None


def _with_defaults(document: dict[str, Any]) -> dict[str, Any]:
    defaults: dict[str, Any] = {"methods": {AUTOMATIC: {}}}
    dataset = document.get("dataset")
    domains = dataset.get("domains") if isinstance(dataset, dict) else None
    if isinstance(domains, dict) and len(domains) == 2:
        defaults["tasks"] = [" -> ".join(map(str, domains))]
    return defaults | document


def _pool(sources: Mapping[str, Given], folder: Path) -> Given:
    domain = pooled(own_domains(sources, folder))
    table = pd.DataFrame(domain.X)
    for at, names in domain.categories.items():
        table[at] = table[at].map(dict(enumerate(names))).astype("category")
    return table.set_axis(domain.columns or table.columns, axis=1), domain.y


def _with_the_targets_classes(data: SourceAndTarget) -> SourceAndTarget:
    source: Domain = data.source
    kept = np.isin(source.y, data.target.y)
    if len(np.unique(source.y[kept])) < 2:
        raise InputError(
            "`classes: shared` needs labeled target rows of two source classes or more"
        )
    source = replace(source, X=source.X[kept], y=source.y[kept], rows=source.rows[kept])
    return replace(data, source=source)
