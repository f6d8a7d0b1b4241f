"""Columns that need no job: another program's predictions, and quoted scores.

Quoted scores are stored in the manifest and have no trials, so no test, claim or rank reads them.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from hdarepro.config.experiment import Variant
from hdarepro.config.fields import Task
from hdarepro.config.spec import CsvFile, Reproduces
from hdarepro.datasets.files.label_columns import as_labels
from hdarepro.datasets.files.text import read_columns
from hdarepro.errors import InputError, check_known
from hdarepro.papers.library import Block, all_blocks, find_block
from hdarepro.planning.changes import protocol_changes
from hdarepro.planning.fixed_splits import numbered_rows
from hdarepro.planning.trials import Trial
from hdarepro.protocol.job import Measurement, Outcome
from hdarepro.protocol.scores import classification_scores
from hdarepro.results.manifest import Quotation, QuotedScore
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


def quotation(variant: Variant, name: str, folder: Path) -> Quotation:
    """Return all the scores that the column `name` quotes, also for tasks that are not run."""
    column = variant.spec.methods[name]
    if file := column.quoted_file:
        return _from_file(file, folder, column.published_as or name, variant.label)
    return _from_paper(_block(str(column.quoted)), column.published_as or name, variant)


def _block(text: str) -> Block:
    """Return the block that paper/table/block names. A table's only block need not be named."""
    paper, _, rest = text.partition("/")
    table, _, part = rest.partition("/")
    if not table:
        raise InputError(
            f"write '{text}' as paper/table, such as yan2017/1, or as a file, such as scores.csv"
        )
    blocks = [each for each in all_blocks() if (each.paper.id, each.keys.table) == (paper, table)]
    if blocks and not part:
        if len(blocks) > 1:
            choices = ", ".join(block.id for block in blocks)
            raise InputError(f"{text} has several parts; write one of: {choices}")
        return blocks[0]
    return find_block(Reproduces(paper=paper, table=table, block=part))


def _from_paper(block: Block, column: str, variant: Variant) -> Quotation:
    if column not in block.columns:
        raise InputError(
            f"{block.id} has no column '{column}'; set `published_as` to one of: "
            f"{', '.join(block.columns)}"
        )
    changes = protocol_changes(variant.spec, block)
    if "metric" in changes:
        raise InputError(f"{block.id} does not report {variant.spec.metric}; change `metric`")
    scores = {
        task: QuotedScore(mean=published.mean, std=published.std)
        for (task, name), published in block.values.items()
        if name == column
    }
    tasks = variant.spec.tasks
    marks = [m for m in block.keys.marks if any(m.concerns(task, column) for task in tasks)]
    return Quotation(
        source=f"{block.paper.keys.citation}, {block.table_name}",
        paper=block.paper.id,
        spread=block.keys.spread,
        changes=changes,
        doubts=[mark.text for mark in marks],
        scores=scores,
    )


def _from_file(file: CsvFile, folder: Path, column: str, variant: str) -> Quotation:
    path = folder / Path(file.path).expanduser()
    table = read_columns(path, ("source", "target", "mean"), ("std", "method", "variant"), file)
    if "method" in table:
        try:
            check_known("method", column, table["method"].unique())
        except InputError as error:
            raise InputError(f"{path}: {error} (`published_as` names the one to quote)") from None
        table = table[table["method"] == column]
    if "variant" in table:
        table = table[table["variant"].isin(["", variant])]
    scores = {}
    for line, row in table.iterrows():
        place, task = f"{path}, line {line}", Task(row["source"], row["target"])
        if task in scores:
            raise InputError(
                f"{place}: {task} is listed twice; tell the lines apart with a column `method` "
                "or `variant`"
            )
        std = _percent(row, "std", place) if row.get("std") else None
        scores[task] = QuotedScore(mean=_percent(row, "mean", place), std=std)
    if scores and all(score.mean <= 1 for score in scores.values()):
        raise InputError(f"{path}: every mean is 1 or less; write them in percent, such as 87.5")
    return Quotation(source=path.name, scores=scores)


def _percent(row: "pd.Series[str]", name: str, place: str) -> float:
    number = pd.to_numeric(row[name].removesuffix("%"), errors="coerce")
    if not 0 <= number <= 100:
        raise InputError(f"{place}: {name} is {row[name]!r}, but must be a number from 0 to 100")
    return float(number)
