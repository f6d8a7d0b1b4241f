"""Quoted columns: scores that a paper printed, or that a CSV file lists.

They are stored in the manifest and make no jobs, so no test, claim or rank can read them.
"""

from pathlib import Path

import pandas as pd

from hdarepro.config.experiment import Variant
from hdarepro.config.fields import Task
from hdarepro.config.spec import CsvFile, Reproduces
from hdarepro.datasets.files.text import read_columns
from hdarepro.errors import InputError, check_known
from hdarepro.papers.folder import Block
from hdarepro.papers.library import all_blocks, find_block, published_id
from hdarepro.planning.changes import protocol_changes
from hdarepro.results.manifest import Quotation, QuotedScore


def quotation(variant: Variant, name: str, folder: Path) -> Quotation:
    """Return all the scores that the column `name` quotes, also for tasks that are not run."""
    column = variant.spec.methods[name]
    if file := column.quoted_file:
        return _from_file(file, folder, published_id(name, column), variant.label)
    return _from_paper(_block(str(column.quoted)), published_id(name, column), variant)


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
