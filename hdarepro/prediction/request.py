"""What `fit` and `predict` are asked for: two domains, and how to label the second."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd
import yaml

from hdarepro.arrays import Floats
from hdarepro.config.load import Overrides, load_experiment
from hdarepro.config.objects import as_document, as_domain
from hdarepro.config.spec import Column, OwnData, Side, Spec
from hdarepro.datasets.files.formats import takes_key
from hdarepro.datasets.files.sheet import comparable
from hdarepro.datasets.files.spec import DataFile, Given, InMemory, PairBy
from hdarepro.datasets.groups import Groups, find_groups
from hdarepro.datasets.own.classes import plain
from hdarepro.datasets.own.domains import SourceAndTarget, source_and_target
from hdarepro.datasets.preprocess import CLEANING_STEPS
from hdarepro.documents import validated
from hdarepro.errors import ON_COMMAND_LINE, ChoiceError, InputError, check_known, located, option
from hdarepro.names import SCORES

AUTOMATIC = "auto"
SCALES = (AUTOMATIC, "source", "own")
ROUGHLY = 0.1  # how far from 1 the shares may add up

# A config's `preprocess` for one domain, less the cleaning steps. None if it has no such key.
Steps = tuple[str, ...] | None


@dataclass(frozen=True)
class Request:
    """The data, and every choice that decides the predictions."""

    data: SourceAndTarget
    method: tuple[str, Column] | None = None  # with its name; None for the default
    scale: str = AUTOMATIC
    shares: Floats | None = None  # of the source's classes in the target, as the user told them
    metric: str = "accuracy"
    seed: int = 0
    source_steps: Steps = None
    target_steps: Steps = None
    preprocess_each: bool = False  # each pooled source takes its steps alone
    allow_overlap: bool = False
    folder: Path = Path()  # where a method's file is looked for

    @property
    def has_steps(self) -> bool:
        """Whether a config's `preprocess` replaces the standardising of either domain."""
        return self.source_steps is not None or self.target_steps is not None

    @property
    def all_steps(self) -> list[str]:
        return [*(self.source_steps or ()), *(self.target_steps or ())]

    @cached_property
    def groups(self) -> Groups:
        """The source's rows and the labeled target rows that belong together."""
        data, columns = self.data, self.data.columns
        is_partly_shared = columns.in_source and (columns.own or columns.unused)
        shared = [columns.in_source, columns.in_target] if is_partly_shared else []
        groups = find_groups(data.source, data.target, not self.allow_overlap, shared)
        return groups._replace(target=groups.target[self.data.labeled])


class Reading(NamedTuple):
    """The arguments that say how to read the two domains."""

    file_keys: Mapping[str, Any]  # for each file that has such a key
    flags: Mapping[str, Any] = {}  # columns, of whichever domain has them
    pair_by: PairBy = "auto"

    def read(self, sources: Mapping[str, Given], target: Given, folder: Path) -> SourceAndTarget:
        check_known("pairing", self.pair_by, get_args(PairBy))
        # As for `label`, a number is a DataFrame's name for a column before it is a position.
        as_key = str if any(isinstance(each, InMemory) for each in sources.values()) else _itself
        flags = {
            key: list(map(as_key, [listed] if isinstance(listed, str | int) else listed))
            for key, listed in self.flags.items()
            if listed is not None
        }
        return source_and_target(sources, target, folder, flags, self.pair_by)

    def given(self, name: str, data: Any) -> Given:
        """What the user passed for a domain, with the keys that apply to it."""
        if name == "target" and not isinstance(
            data, str | PathLike | Mapping | DataFile | tuple | pd.DataFrame
        ):
            data = data, None
        keys = {key: value for key, value in self.file_keys.items() if value is not None}
        with located(f"the {name}"):
            domain = data if isinstance(data, DataFile) else as_domain(data)
            if isinstance(domain, InMemory):
                label = domain.keys.label or keys.get("label")
                stated = domain.keys.model_copy(
                    update={"label": None if label is None else str(label)}
                )
                return replace(domain, keys=stated)
            file = validated(DataFile, domain)
            usable = {key: value for key, value in keys.items() if takes_key(key, file, Path())}
            return validated(DataFile, usable | file.model_dump(exclude_unset=True))

    def read_two(self, source: Any, target: Any) -> SourceAndTarget:
        """Read two domains. A refusal that names a file's key also says where that key goes."""
        given = {"source": self.given("source", source), "target": self.given("target", target)}
        try:
            return self.read({"source": given["source"]}, given["target"], Path())
        except InputError as error:
            if "`" not in str(error):
                raise
            raise ChoiceError(str(error), *_where_keys_go(given)) from None


def read_request(
    source: Any, target: Any, method: Any, task: str | None, reading: Reading
) -> Request:
    """Read two domains, or the config `source`. A method that is given overrules the config's."""
    if target is None:
        return _from_config(source, task, method, reading)
    if task is not None:
        raise InputError("a task picks two of a config's domains; here the two are given")
    return Request(reading.read_two(source, target), _named(method, {}))


def with_choices(
    request: Request, scale: str, shares: Any, metric: str | None, seed: int | None
) -> Request:
    """The request with these arguments, which overrule a config's keys."""
    check_known("scale", scale, SCALES)
    if seed is not None and (not isinstance(seed, Integral) or seed < 0):
        raise InputError(f"the seed must be a whole number from 0 up, not {seed!r}")
    if request.has_steps and (scale != AUTOMATIC or shares is not None):
        raise InputError(
            f"the config's `preprocess` replaces the standardising that {option('scale')} and "
            f"{option('shares')} choose; leave out one of them"
        )
    if shares is not None and (request.method or request.data.labeled.any()):
        raise InputError(
            f"{option('shares')} is for the default method on a target without labels; remove it"
        )
    with located(option("shares")):
        told = None if shares is None else _shares(shares, request.data)
    metric = check_known("metric", metric or request.metric, SCORES)
    seed = request.seed if seed is None else int(seed)
    return replace(request, scale=scale, shares=told, metric=metric, seed=seed)


def _shares(given: Any, data: SourceAndTarget) -> Floats:
    """Each class's share. Those that are not given divide the rest as they do in the source."""
    if not hasattr(given, "items"):
        # A comma parts two classes only after a share, since a class's name may hold one.
        parts = re.findall(r"(.+?)=([^,=]*)(?:,|$)", str(given)) or [("", "")]
        if len(given := dict(parts)) < len(parts):
            raise InputError("give each class's share once")
    classes, counts = np.unique(data.source.y, return_counts=True)
    names = [data.written[label] for label in classes.tolist()]
    spellings = {plain(comparable(name)): name for name in names}
    shares = np.full(len(names), np.nan)
    for label, share in given.items():
        text = str(share).strip()
        number = pd.to_numeric(text.removesuffix("%"), errors="coerce") / (
            100 if "%" in text else 1
        )
        if not 0 <= number <= 1 or not str(label):
            raise InputError(
                f"write classes and shares from 0 to 1, as in {option('shares', {names[0]: 0.1})}"
            )
        name = label if label in names else spellings.get(plain(comparable(str(label))), str(label))
        shares[names.index(check_known("class", name, names))] = number
    rest, total = np.isnan(shares), np.nansum(shares)
    if total > 1 + ROUGHLY or (total < 1 - ROUGHLY and not rest.any()):
        raise InputError(f"the shares add up to {total:g}, and not to 1")
    shares[rest] = max(1 - total, 0) * counts[rest] / max(counts[rest].sum(), 1)
    return shares / shares.sum()


def _itself(key: Any) -> Any:
    return key


def _where_keys_go(given: Mapping[str, Given]) -> list[str]:
    if not ON_COMMAND_LINE.get():
        return [
            "A key that is no argument goes with its domain: {'path' or 'data': ..., key: ...}."
        ]
    files = {
        name: each.model_dump(exclude_unset=True)
        for name, each in given.items()
        if isinstance(each, DataFile)
    }
    text = yaml.safe_dump(files, default_flow_style=True, sort_keys=False, width=math.inf)
    return [
        "`predict` takes --label, --ignore, --keep, --categorical, --encoding and --no-header.",
        "For another key, add it to this line, save that as files.yaml, and give it as the config:",
        f"  dataset: {{domains: {text.strip()}}}",
    ]


def _named(method: Any, columns: Mapping[str, Column]) -> tuple[str, Column] | None:
    """The method that was asked for, or the only one of a config's `columns`."""
    if method is None:
        method = next(iter(columns)) if len(columns) == 1 else AUTOMATIC
    if isinstance(method, str):
        return None if method == AUTOMATIC else (method, columns.get(method, Column()))
    document = as_document({"methods": {"method": method}})["methods"]["method"]
    with located("method"):
        return "method", validated(Column, document)


def _from_config(config: Any, task: str | None, method: Any, reading: Reading) -> Request:
    if isinstance(config, str | Path) and Path(config).suffix not in ("", ".yaml", ".yml"):
        raise InputError(f"{config} is no YAML config; give a source file and a target file")
    if not isinstance(config, str | Path | Mapping):
        raise InputError("give a source and a target, or a config")
    for key, value in reading.file_keys.items():
        if value is not None:
            raise InputError(f"in a config, each domain has its own key `{key}`")

    experiment = load_experiment(config, Overrides(tasks=task), _with_defaults)
    if len(experiment.variants) > 1:
        raise InputError("`predict` fits one model; remove `sweep` and `variants`")
    spec = experiment.variants[0].spec
    data = _read_task(spec, experiment.folder, reading)
    data = replace(data, files=(*data.files, *experiment.paths([])))
    return Request(
        _with_the_targets_classes(data) if spec.classes == "shared" else data,
        _named(method, spec.methods),
        metric=spec.metric if spec.metric in SCORES else "accuracy",
        seed=spec.seed,
        source_steps=_stated_steps(spec.source),
        target_steps=_stated_steps(spec.target),
        preprocess_each=spec.source.preprocess_each,
        allow_overlap=getattr(spec.dataset, "allow_overlap", False),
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


def _read_task(spec: Spec, folder: Path, reading: Reading) -> SourceAndTarget:
    """The data of the config's one task."""
    if not isinstance(spec.dataset, OwnData):
        raise InputError("`predict` is for your own `domains`; `run` scores a named data set")
    if len(spec.tasks) > 1:
        raise InputError(f"choose a task, such as {option('task', ':'.join(spec.tasks[0]))}")
    (task,), domains = spec.tasks, spec.dataset.domains
    if reading.pair_by == "auto":
        reading = reading._replace(pair_by=spec.dataset.pair_by)
    sources = {name: domains[name] for name in spec.members(task.source)}
    return reading.read(sources, domains[check_known("domain", task.target, domains)], folder)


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
