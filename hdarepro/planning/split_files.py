"""The exact splits, for programs in other languages."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import savemat

from hdarepro.config.experiment import Experiment
from hdarepro.planning.inputs import Inputs
from hdarepro.planning.trials import Trial, trials_of
from hdarepro.protocol.splits import Split
from hdarepro.storage import write_files


def write_split_files(experiment: Experiment, out: Path) -> list[Path]:
    """Write <name>_splits.csv and .mat."""
    inputs, name = Inputs(), experiment.config.name
    folder = experiment.folder
    trials = [
        each for variant in experiment.variants for each in trials_of(variant, folder, inputs)
    ]
    files: dict[Path, bytes | str] = {
        out / f"{name}_splits.csv": _as_csv(trials),
        out / f"{name}_splits.mat": _as_mat(trials),
    }
    write_files(files)
    return list(files)


def _as_csv(trials: Sequence[Trial]) -> str:
    """One line for each row of each role. Only the rows that a method learns from have a label."""
    parts = []
    for trial in trials:
        for role, positions in trial.split._asdict().items():
            domain = trial.source if role == "source" else trial.target
            labels = domain.y[positions].astype(str)
            # A spreadsheet would run a label such as =A1, and the column is only a check.
            shown = role in ("source", "labeled") and not any(map(_is_formula, set(labels)))
            columns = {
                "role": role,
                "row": domain.rows[positions],
                "label": labels if shown else "",
            }
            parts.append(pd.DataFrame(_names(trial) | columns))
    return pd.concat(parts).to_csv(index=False, lineterminator="\n")


def _as_mat(trials: Sequence[Trial]) -> bytes:
    """A struct array `splits`, with an element for each trial."""
    fields = [*_names(trials[0]), *(f"{role}_rows" for role in Split._fields)]
    entries = np.empty(len(trials), [(name, object) for name in fields])
    for index, trial in enumerate(trials):
        domains = trial.source, trial.target, trial.target, trial.target
        rows = (
            domain.rows[at].astype(float) for domain, at in zip(domains, trial.split, strict=True)
        )
        entries[index] = (*trial.task, trial.variant.label, float(trial.number), *rows)
    savemat(file := BytesIO(), {"splits": entries}, oned_as="column", do_compression=True)
    return file.getvalue()


def _names(trial: Trial) -> dict[str, object]:
    return {**trial.task._asdict(), "variant": trial.variant.label, "trial": trial.number}


def _is_formula(label: str) -> bool:
    return label.startswith(("=", "+", "-", "@")) and not label[1:].isdigit()
