"""The exact splits, for programs in other languages."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import savemat

from hdarepro.config.experiment import Experiment
from hdarepro.planning.inputs import Inputs
from hdarepro.planning.trials import Trial, trials_of, with_available_tasks
from hdarepro.protocol.draws import Split
from hdarepro.storage import check_not_inputs, inert, write_files


def write_split_files(experiment: Experiment, out: Path) -> list[Path]:
    """Write NAME_splits.csv and NAME_splits.mat into the folder `out`, and return their paths."""
    inputs, folder, trials = Inputs(), experiment.folder, list[Trial]()
    for variant in experiment.variants:
        if experiment.config.skip_unavailable:
            variant = with_available_tasks(variant, folder, inputs)
        trials += trials_of(variant, folder, inputs)
    csv, mat = (out / f"{experiment.config.name}_splits.{suffix}" for suffix in ("csv", "mat"))
    check_not_inputs([csv, mat], experiment.paths({name for each in trials for name in each.files}))
    write_files({csv: _as_csv(trials), mat: _as_mat(trials)})
    return [csv, mat]


def _as_csv(trials: Sequence[Trial]) -> str:
    """One line for each row of each role. Only the rows that a method learns from have a label."""
    parts = []
    for trial in trials:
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
