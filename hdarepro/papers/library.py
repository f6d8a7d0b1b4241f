"""All the papers: the shipped ones, and those in the folders that HDAREPRO_PAPERS names."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Protocol

from hdarepro.errors import InputError, check_known, located
from hdarepro.papers.folder import Block, Paper, Points, read_paper


class BlockName(Protocol):
    """A spec's `reproduces`."""

    @property
    def paper(self) -> str: ...
    @property
    def table(self) -> int | str: ...
    @property
    def block(self) -> str | None: ...


class HasPublishedName(Protocol):
    """A column of a config, or of a stored result."""

    @property
    def published_as(self) -> str | None: ...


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


def published_id(name: str, column: HasPublishedName) -> str:
    """The published column that our column of this name is compared with."""
    return column.published_as or name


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
