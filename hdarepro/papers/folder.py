"""Reads one paper's folder: paper.yaml, tables.csv and, if it has plots, plots.csv."""

import csv
from collections import defaultdict
from dataclasses import dataclass, field
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from hdarepro.config.fields import Task
from hdarepro.documents import read_document, validated
from hdarepro.errors import InputError, check_known, located
from hdarepro.papers.schema import BlockKeys, PaperKeys

_TABLE_COLUMNS = "table", "block", "source", "target", "method", "mean", "std"
_PLOT_COLUMNS = "figure", "source", "target", "x", "value"


class Published(NamedTuple):
    """One value of a published table."""

    mean: float
    std: float | None  # as printed
    trials: int
    is_standard_error: bool = False

    @property
    def deviation(self) -> float | None:
        """The standard deviation of one trial."""
        if self.std is not None and self.is_standard_error:
            return self.std * sqrt(self.trials)
        return self.std


Points = dict[Task, dict[float, float]]  # for each task, the value at each x


@dataclass(frozen=True, eq=False)
class Block:
    """A published table, or the part of one that a config computes."""

    paper: "Paper" = field(repr=False)
    keys: BlockKeys
    values: dict[tuple[Task, str], Published] = field(repr=False)  # by task and column

    @property
    def id(self) -> str:
        return "/".join(filter(None, [self.paper.id, self.keys.table, self.keys.block]))

    @property
    def table_name(self) -> str:
        """Table 1 or Table II; any other name, such as README, stands alone."""
        table = self.keys.table
        return f"Table {table}" if set(table) <= set("0123456789IVX") else table

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.table_name, self.keys.title or self.keys.block]))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for _, column in self.values))

    def doubts(self, task: Task, column: str) -> list[str]:
        """The kinds of mark on a published value, each once."""
        kinds = (mark.kind for mark in self.keys.marks if mark.concerns(task, column))
        return list(dict.fromkeys(kinds))


@dataclass(frozen=True, eq=False)
class Paper:
    """A paper's citation, its published tables and the points of its plots."""

    folder: Path
    keys: PaperKeys = field(repr=False)
    blocks: list[Block] = field(repr=False)
    plots: dict[str, Points] = field(repr=False)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def is_shipped(self) -> bool:
        return self.folder.parent == Path(__file__).parent

    @property
    def name(self) -> str:
        keys = self.keys
        return f"{keys.subject} ({keys.citation})" if keys.subject else keys.citation


def read_paper(folder: Path) -> Paper:
    """Read a paper, and refuse any name in paper.yaml that tables.csv lacks."""
    with located(folder / "paper.yaml"):
        keys = validated(PaperKeys, read_document(folder / "paper.yaml"))
    paper = Paper(folder, keys, [], _plots(folder / "plots.csv"))
    rows = _rows(folder / "tables.csv", _TABLE_COLUMNS)
    for number, block_keys in enumerate(keys.blocks, 1):
        with located(folder / "tables.csv", ValueError):
            block = Block(paper, block_keys, _values(rows, block_keys))
        with located(f"{folder / 'paper.yaml'}: blocks[{number}]"):
            _check_names(block)
        paper.blocks.append(block)
    return paper


def _values(rows: list[dict[str, str]], keys: BlockKeys) -> dict[tuple[Task, str], Published]:
    values = {}
    for row in rows:
        if (row["table"], row["block"]) == (keys.table, keys.block):
            task, column = Task(row["source"], row["target"]), row["method"]
            if (task, column) in values:
                raise InputError(f"{column} on {task} is listed twice in table {keys.table}")
            std = float(row["std"]) if row["std"] else None
            is_standard_error = keys.spread == "standard_error"
            values[task, column] = Published(
                float(row["mean"]), std, keys.trials, is_standard_error
            )
    return values


def _check_names(block: Block) -> None:
    keys, tasks = block.keys, [str(task) for task, _ in block.values]
    if not block.values:
        raise InputError("tables.csv has no row with this `table` and `block`")
    for column in (keys.columns or {}).values():
        check_known("published column", column, block.columns)
    for mark in keys.marks:
        for column in mark.columns or []:
            check_known("published column", column, block.columns)
        for task in mark.tasks or []:
            check_known("task", str(task), tasks)
    for cause in keys.causes:
        for column in cause.columns or []:
            check_known("published column", column, block.columns)
        for task in (*cause.rows, *cause.rows.values()):
            check_known("task", str(task), tasks)


def _plots(path: Path) -> dict[str, Points]:
    plots: dict[str, Points] = defaultdict(dict)
    for row in _rows(path, _PLOT_COLUMNS) if path.exists() else []:
        points = plots[row["figure"]].setdefault(Task(row["source"], row["target"]), {})
        with located(path, ValueError):
            points[float(row["x"])] = float(row["value"])
    return dict(plots)


def _rows(path: Path, columns: tuple[str, ...]) -> list[dict[str, str]]:
    with located(path, ValueError):
        try:
            text = path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None
        reader = csv.DictReader(text.splitlines(), restval="")
        if not set(columns) <= set(reader.fieldnames or ()):
            raise InputError(f"its first line should be {','.join(columns)}")
        return [{column: row[column].strip() for column in columns} for row in reader]
