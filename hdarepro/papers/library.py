"""All the papers: the shipped ones, and those in the folders that HDAREPRO_PAPERS names.

A paper's folder has paper.yaml, tables.csv and, if it has plots, plots.csv.
"""

import csv
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from math import sqrt
from pathlib import Path
from typing import NamedTuple, Protocol

from hdarepro.config.fields import Task
from hdarepro.documents import read_document, validated
from hdarepro.errors import InputError, check_known, located
from hdarepro.papers.schema import BlockKeys, PaperKeys

_TABLE_COLUMNS = "table", "block", "source", "target", "method", "mean", "std"
_PLOT_COLUMNS = "figure", "source", "target", "x", "value"

Points = dict[Task, dict[float, float]]  # for each task, the value at each x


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


class BlockName(Protocol):
    """A spec's `reproduces`."""

    @property
    def paper(self) -> str: ...
    @property
    def table(self) -> int | str: ...
    @property
    def block(self) -> str | None: ...


def papers() -> dict[str, Paper]:
    """Every paper by its id, with the main papers first."""
    return _papers(os.environ.get("HDAREPRO_PAPERS", ""))


def all_blocks() -> list[Block]:
    return [block for paper in papers().values() for block in paper.blocks]


def find_block(name: BlockName) -> Block:
    """The block of this name. An unknown paper, table or block raises InputError."""
    blocks = papers()[check_known("paper", name.paper, papers())].blocks
    table = check_known("table", str(name.table), [block.keys.table for block in blocks])
    parts = {block.keys.block: block for block in blocks if block.keys.table == table}
    return parts[check_known("block", name.block or "", parts)]


def block_of(name: BlockName | None) -> Block | None:
    """The block that a stored result names. None if it names none, or its paper is not here."""
    papers()  # A damaged paper's folder does raise.
    with suppress(InputError):
        return find_block(name) if name else None
    return None


def host_of(block: Block) -> Block:
    """The block whose configs this one goes by: the one that `same_run_as` names, or itself."""
    return next(each for each in all_blocks() if each.id == (block.keys.same_run_as or block.id))


def guests_of(block: Block) -> list[Block]:
    """The other papers' blocks that are compared with this one's runs."""
    return [each for each in all_blocks() if each.keys.same_run_as == block.id]


def plotted_points(name: str) -> tuple[Paper, Points]:
    """The points of a paper's plot, which is named like yan2017/2a."""
    paper_id, _, plot = name.partition("/")
    paper = papers()[check_known("paper", paper_id, papers())]
    return paper, paper.plots[check_known("figure", plot, paper.plots)]


@cache
def _papers(further: str) -> dict[str, Paper]:
    found: dict[str, Paper] = {}
    for root in [Path(__file__).parent, *map(_root, filter(None, further.split(os.pathsep)))]:
        for file in [*root.glob("paper.yaml"), *root.glob("*/paper.yaml")]:
            if file.parent.name in found:
                raise InputError(f"{file.parent}: there is already a paper of this name; rename it")
            found[file.parent.name] = read_paper(file.parent)
    blocks = [block for paper in found.values() for block in paper.blocks]
    for block in blocks:
        with located(block.paper.folder / "paper.yaml"):
            if block.keys.same_run_as:
                hosts = [each.id for each in blocks if each.keys.config]
                check_known("block", block.keys.same_run_as, hosts)
            if block.keys.later:
                check_known("paper", block.keys.later, found)
    ordered = sorted(found.values(), key=lambda p: (not p.keys.main, p.keys.order, p.id))
    return {paper.id: paper for paper in ordered}


def _root(text: str) -> Path:
    folder = Path(text).expanduser().resolve()
    if not folder.is_dir():
        raise InputError(f"HDAREPRO_PAPERS names {text}, which is not a folder")
    return folder
