"""Splits that come from a file: published ones, or those that `hdarepro splits` wrote."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdarepro.arrays import Ints, Labels
from hdarepro.config.fields import Task
from hdarepro.config.spec import Spec
from hdarepro.datasets.catalogue import cdspp_splits, hoffman_splits, shfa_split
from hdarepro.datasets.catalogue.splits import Trials, hoffman_trials
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.files.label_columns import as_labels
from hdarepro.datasets.files.mat import read_mat
from hdarepro.datasets.files.text import read_columns
from hdarepro.errors import InputError, check_known, located, suggest
from hdarepro.protocol.draws import Split
from hdarepro.storage import checksum

HOFFMAN_TARGET = "hoffman2013-target"
# By name: the data set, and what gives a task's trials.
PUBLISHED = {
    "hoffman2013": ("office-caltech10", hoffman_splits),
    HOFFMAN_TARGET: ("office-caltech10", hoffman_splits),
    "li2014": ("office31", shfa_split),
    "wang2022": ("office-caltech10", cdspp_splits),
}

TrialKey = tuple[str, Task, int]  # the variant first


@dataclass
class FixedTrial:
    """One trial's rows, as a file lists them."""

    rows: dict[str, Ints] = field(default_factory=dict)  # by role, counted from 1
    labels: dict[str, Labels] = field(default_factory=dict)  # as text, where the file gives them


@dataclass
class FixedSplits:
    """The trials that some files list, and those files' checksums."""

    trials: dict[TrialKey, FixedTrial]
    files: dict[str, str]

    def trial(self, variant: str, task: Task, number: int) -> FixedTrial:
        for key in ((variant, task, number), ("", task, number)):
            if key in self.trials:
                return self.trials[key]
        raise InputError(f"it has no trial {number} of {task}; lower `trials`, or drop the task")


def read_fixed_splits(spec: Spec, folder: Path, task: Task, target: Domain) -> FixedSplits | None:
    """Read a task's splits: those that the key `splits` names, or else the target's own, if any.

    A path may hold {source} and {target}.
    """
    if spec.splits in PUBLISHED:
        dataset, read = PUBLISHED[str(spec.splits)]
        if spec.dataset != dataset:
            raise InputError(f"these splits are for the data set {dataset}")
        return _published(spec, task, *read(*task))
    if target.trials and spec.splits in (None, *target.files):
        own = {("", task, at): FixedTrial(dict(rows)) for at, rows in enumerate(target.trials, 1)}
        return FixedSplits(own, {})
    if spec.splits is None:
        return None
    name = spec.splits.replace("{source}", task.source).replace("{target}", task.target)
    path = folder / Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"there is no file {path}; {suggest(spec.splits, PUBLISHED)}")
    files = {name: checksum(path)}
    if path.suffix.lower() != ".mat":
        return FixedSplits(_from_csv(path, files[name]), files)
    if {"train", "test"} <= set(variables := read_mat(path)):
        if len(spec.tasks) > 1 and name == spec.splits:
            raise InputError("this file is for one task; put {source} and {target} in its name")
        with located(path):
            return _published(spec, task, hoffman_trials(variables), files)
    return FixedSplits(_from_mat(path, variables), files)


def numbered_rows(table: pd.DataFrame, path: Path) -> dict[TrialKey, pd.DataFrame]:
    """Cut a table of source, target, trial, row and perhaps variant into its trials."""
    for name in ("trial", "row"):
        numbers = pd.to_numeric(table[name], errors="coerce")
        is_bad = ~(numbers.between(1, 2**31) & (numbers % 1 == 0))
        if is_bad.any():
            line = table.index[is_bad][0]
            raise InputError(
                f"{path}, line {line}: {name} is {table[name][line]!r}, but must be a whole "
                "number, counted from 1"
            )
        table = table.assign(**{name: numbers.astype(int)})
    table = table.assign(variant=table.get("variant", ""))
    return {
        (str(variant), Task(str(source), str(target)), int(str(trial))): rows
        for (variant, source, target, trial), rows in table.groupby(
            ["variant", "source", "target", "trial"]
        )
    }


def _published(spec: Spec, task: Task, trials: Trials, files: dict[str, str]) -> FixedSplits:
    for rows in trials:
        if not spec.target.labeled_per_class:
            del rows["labeled"]
        if spec.splits == HOFFMAN_TARGET:
            del rows["source"]
    numbered = {("", task, number): FixedTrial(rows) for number, rows in enumerate(trials, 1)}
    return FixedSplits(numbered, files)


@lru_cache(maxsize=1)  # every task asks for it
def _from_csv(path: Path, content: str) -> dict[TrialKey, FixedTrial]:
    table = read_columns(path, ("source", "target", "trial", "role", "row"), ("variant", "label"))
    trials: dict[TrialKey, FixedTrial] = defaultdict(FixedTrial)
    for key, listed in numbered_rows(table, path).items():
        for role, rows in listed.groupby(listed.role.str.lower()):
            with located(f"{path}, line {rows.index[0]}"):
                role = check_known("role", str(role), Split._fields)
            trials[key].rows[role] = rows.row.to_numpy()
            if "label" in rows and (rows.label != "").all():
                trials[key].labels[role] = as_labels(rows.label.to_numpy()).astype(str)
    return dict(trials)


def _from_mat(path: Path, variables: dict[str, Any]) -> dict[TrialKey, FixedTrial]:
    trials = {}
    try:
        for entry in np.ravel(variables["splits"]):
            variant, *task = ("".join(entry[name]) for name in ("variant", "source", "target"))
            rows = {role: entry[f"{role}_rows"].ravel() for role in Split._fields}
            trials[variant, Task(*task), int(entry["trial"].item())] = FixedTrial(rows)
    except (KeyError, TypeError, ValueError, IndexError, AttributeError):
        raise InputError(f"{path} has no struct `splits` as `hdarepro splits` writes it") from None
    return trials
