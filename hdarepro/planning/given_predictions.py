"""A column whose predictions were made by another program."""

from pathlib import Path

import numpy as np

from hdarepro.config.spec import CsvFile
from hdarepro.datasets.files.labels import as_labels
from hdarepro.datasets.files.text import read_columns
from hdarepro.errors import InputError
from hdarepro.planning.fixed_splits import numbered_rows
from hdarepro.planning.trials import Trial
from hdarepro.protocol.job import Outcome
from hdarepro.protocol.scores import classification_scores
from hdarepro.protocol.trial import Measurement
from hdarepro.storage import checksum


class GivenPredictions:
    """A file of predictions, with a line for each test row of each trial."""

    def __init__(self, given: str | CsvFile, folder: Path) -> None:
        file = CsvFile(path=given) if isinstance(given, str) else given
        self._path = folder / Path(file.path).expanduser()
        required = "source", "target", "trial", "row", "prediction"
        table = read_columns(self._path, required, ("variant",), file)
        table["prediction"] = as_labels(
            table.prediction.to_numpy(), lambda at: f"{self._path}, line {table.index[at]}"
        ).astype(str)
        self._trials = numbered_rows(table, self._path)
        self.files = {file.path: checksum(self._path)}

    def outcome(self, trial: Trial) -> Outcome:
        """Score a trial. The file must have one known label for each test row, and no other."""
        name = f"trial {trial.number} of {trial.task}"
        listed = self._trials.get((trial.variant.label, trial.task, trial.number))
        if listed is None:
            variant = f" with the variant '{trial.variant.label}'" if trial.variant.label else ""
            raise InputError(f"{self._path} has no predictions for {name}{variant}")
        test_rows, truth = trial.target.rows[trial.split.test], trial.target.y[trial.split.test]
        known = {str(label): label for label in np.union1d(trial.source.y, trial.target.y).tolist()}
        faults = {
            "is listed twice": listed.row.duplicated(),
            "is not a test row (rows count from 1, as `hdarepro splits` writes them)": (
                ~listed.row.isin(test_rows)
            ),
            f"has a prediction that is not one of the labels {list(known.values())[:10]}": (
                ~listed.prediction.isin(known)
            ),
        }
        for fault, lines in faults.items():
            if lines.any():
                line, row = next(iter(listed.row[lines].items()))
                raise InputError(f"{self._path}, line {line}: row {row} of {name} {fault}")
        if len(absent := np.setdiff1d(test_rows, listed.row)):
            raise InputError(f"{self._path} has no prediction for test row {absent[0]} of {name}")
        by_row = dict(zip(listed.row, listed.prediction, strict=True))
        predictions = [known[by_row[row]] for row in test_rows]
        scores = classification_scores(truth, np.array(predictions))
        return Outcome("ok", found=Measurement(predictions, scores))
