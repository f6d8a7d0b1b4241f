"""The exact splits, for programs in other languages."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import savemat

from hdarepro.arrays import Floats
from hdarepro.config.experiment import Experiment
from hdarepro.datasets.domain import Domain
from hdarepro.planning.inputs import Inputs
from hdarepro.planning.trials import Trial, trials_of, with_available_tasks
from hdarepro.protocol.draws import Split
from hdarepro.protocol.job import preprocessed
from hdarepro.storage import check_not_inputs, inert, write_files

Preprocessed = tuple[Domain, tuple[str, ...], tuple[int, ...]]  # with its steps and unseen rows


def write_split_files(experiment: Experiment, out: Path, with_features: bool) -> list[Path]:
    """Write NAME_splits.csv and NAME_splits.mat into `out`, and perhaps NAME_features.mat."""
    inputs, folder, trials = Inputs(), experiment.folder, list[Trial]()
    for variant in experiment.variants:
        if experiment.config.skip_unavailable:
            variant = with_available_tasks(variant, folder, inputs)
        trials += trials_of(variant, folder, inputs)
    matrices: dict[Preprocessed, str] = {}
    names = [_matrix_names(trial, matrices) if with_features else {} for trial in trials]
    contents: dict[str, str | bytes] = {
        "splits.csv": _as_csv(trials, names),
        "splits.mat": _as_mat(trials, names),
    }
    if with_features:
        contents["features.mat"] = _mat({name: _by_row(*key) for key, name in matrices.items()})
    files = {out / f"{experiment.config.name}_{end}": each for end, each in contents.items()}
    check_not_inputs(files, experiment.paths({name for each in trials for name in each.files}))
    write_files(files)
    return list(files)


def _matrix_names(trial: Trial, matrices: dict[Preprocessed, str]) -> dict[str, str]:
    """Return the names of a trial's two matrices, and add those that `matrices` lacks."""
    steps, unseen = tuple(trial.variant.spec.target.preprocess), tuple(trial.split.unseen.tolist())
    sides = {
        "source": (trial.source, trial.source_steps, ()),
        "target": (trial.target, steps, unseen),
    }
    return {side: matrices.setdefault(key, f"X{len(matrices) + 1}") for side, key in sides.items()}


def _by_row(domain: Domain, steps: tuple[str, ...], unseen: tuple[int, ...]) -> Floats:
    """The features as a method gets them, each at its row's number. The file's others are NaN."""
    X = preprocessed(domain, steps, unseen)
    whole = np.full((domain.rows[-1], X.shape[1]), np.nan)
    whole[domain.rows - 1] = X
    return whole


def _as_csv(trials: Sequence[Trial], matrices: Sequence[dict[str, str]]) -> str:
    """One line for each row of each role. Only the rows that a method learns from have a label."""
    parts = []
    for trial, names in zip(trials, matrices, strict=True):
        for role, positions in trial.split._asdict().items():
            domain = trial.source if role == "source" else trial.target
            labels = domain.y[positions].astype(str)
            # A spreadsheet would run a label such as =A1, and the column is only a check.
            has_formula = any(inert(label) != label for label in set(labels))
            shown = role in ("source", "labeled") and not has_formula
            columns = {
                "role": role,
                "row": domain.rows[positions],
                "label": labels if shown else "",
            }
            if names:
                columns["matrix"] = names["source" if role == "source" else "target"]
            parts.append(pd.DataFrame(_names(trial) | columns))
    return pd.concat(parts).to_csv(index=False, lineterminator="\n")


def _as_mat(trials: Sequence[Trial], matrices: Sequence[dict[str, str]]) -> bytes:
    """A struct array `splits`, with an element for each trial."""
    fields = [*_names(trials[0]), *(f"{role}_rows" for role in Split._fields)]
    fields += [f"{side}_matrix" for side in matrices[0]]
    entries = np.empty(len(trials), [(name, object) for name in fields])
    for index, trial in enumerate(trials):
        names = matrices[index].values()
        domains = trial.source, trial.target, trial.target, trial.target
        rows = (
            domain.rows[at].astype(float) for domain, at in zip(domains, trial.split, strict=True)
        )
        entries[index] = (*trial.task, trial.variant.label, float(trial.number), *rows, *names)
    return _mat({"splits": entries})


def _mat(variables: dict[str, Any]) -> bytes:
    savemat(file := BytesIO(), variables, oned_as="column", do_compression=True)
    return file.getvalue()


def _names(trial: Trial) -> dict[str, object]:
    return {**trial.task._asdict(), "variant": trial.variant.label, "trial": trial.number}
