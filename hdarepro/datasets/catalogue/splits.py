"""The splits that papers published with their data: row numbers from 1, by trial and role."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from hdarepro.arrays import Ints
from hdarepro.datasets.catalogue.dataset import find_dataset
from hdarepro.datasets.files.mat import read_mat
from hdarepro.errors import InputError, check_known
from hdarepro.storage import checksum

Trials = list[dict[str, Ints]]


def hoffman_splits(source: str, target: str) -> tuple[Trials, dict[str, str]]:
    """The 20 trials of Hoffman et al. (2013) on Office+Caltech, and their file's checksum."""
    name = f"office-caltech10/splits/SameCategory_{source}-{target}_20RandomTrials_10Categories.mat"
    path = find_dataset("office-caltech10").fetch(name)
    return hoffman_trials(read_mat(path)), {name: checksum(path)}


def hoffman_trials(file: dict[str, Any]) -> Trials:
    """The trials of a file with a cell for each in train.source, train.target and test.target."""
    try:
        lists = file["train"]["source"], file["train"]["target"], file["test"]["target"]
        if any(role.dtype.kind != "O" for role in lists):
            raise TypeError
        return [_by_role(trial) for trial in zip(*(role.ravel() for role in lists), strict=True)]
    except (KeyError, IndexError, TypeError, ValueError, AttributeError):
        raise InputError(
            "needs the cell arrays train.source, train.target and test.target, each with the row "
            "numbers of every trial"
        ) from None


def shfa_split(source: str, target: str) -> tuple[Trials, dict[str, str]]:
    """The one trial that Li et al. (2014) released for Office-31, and its file's checksum."""
    if (source, target) != ("amazon", "dslr"):
        raise InputError("this split is for the task amazon -> dslr")
    name = "office31-shfa/rand_indices.mat"
    path = find_dataset("office31").fetch(name)
    file = read_mat(path)
    lists = file["source_index"], file["target_training_index"], file["target_test_index"]
    return [_by_role(lists)], {name: checksum(path)}


def cdspp_splits(source: str, target: str) -> tuple[Trials, dict[str, str]]:
    """The 10 trials of Wang and Breckon (2022) on Office+Caltech, and their file's checksum."""
    order = ["caltech", "amazon", "dslr", "webcam"]
    source_place, target_place = (
        order.index(check_known("domain", domain, order)) for domain in (source, target)
    )
    name = "office-caltech10/splits/office10-dataSplits.mat"
    path = find_dataset("office-caltech10").fetch(name)
    file, trials = read_mat(path), []
    for sources, targets in zip(
        file["sourceDataSplits"].flat, file["dataSplits"].flat, strict=True
    ):
        is_source, is_labeled = sources.flat[source_place] > 0, targets.flat[target_place] > 0
        masks = is_source, is_labeled, ~is_labeled
        trials.append(_by_role(np.flatnonzero(mask) + 1 for mask in masks))
    return trials, {name: checksum(path)}


def _by_role(lists: Iterable[Any]) -> dict[str, Ints]:
    roles = "source", "labeled", "test"
    return {role: rows.ravel().astype(int) for role, rows in zip(roles, lists, strict=True)}
