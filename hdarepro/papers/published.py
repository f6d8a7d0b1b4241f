"""The figures that the two papers print. Nothing that runs a method reads them."""

import csv
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from hdarepro.config.fields import Task
from hdarepro.errors import check_known

TRIALS = 10

CITATIONS = {"yan2017": "Yan et al. 2017", "fernando2015": "Fernando et al. 2015"}
CAVEATS = {
    "yan2017": "Yan et al. report each baseline's best result over an unstated grid. Here the "
    "baselines keep their released defaults, and are not tuned.",
    "fernando2015": "Fernando et al. do not state the number of trials behind their Office+Caltech "
    f"spreads. It is taken to be {TRIALS}.",
}


class Published(NamedTuple):
    mean: float
    std: float | None


Block = dict[tuple[Task, str], Published]


def published_block(reproduces: Any) -> Block:
    tables = _papers()[check_known("paper", reproduces.paper, _papers())]
    blocks = tables[check_known("table", str(reproduces.table), tables)]
    return blocks[check_known("block", reproduces.block or "", blocks)]


def published_id(name: str, column: Any) -> str:
    return column.published_as or name


@cache
def _papers() -> dict[str, dict[str, dict[str, Block]]]:
    papers: dict[str, dict[str, dict[str, Block]]] = {}
    for name in ("accuracy.csv", "divergence.csv"):
        with (Path(__file__).parent / name).open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                blocks = papers.setdefault(row["paper"], {}).setdefault(row["table"], {})
                method = row.get("method") or row["space"].replace("original", "na")
                std = float(row["std"]) if row.get("std") else None
                value = Published(float(row.get("mean") or row["value"]), std)
                task = Task(row["source"], row["target"])
                blocks.setdefault(row.get("block", ""), {})[task, method] = value
    return papers
