"""Each command, and `run` and `fit` from Python, at a usual size and at ten times it."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
import yaml

from benchmarks.measure import markdown


class Size(NamedTuple):
    target_rows: int = 2000
    columns: int = 50
    classes: int = 20
    domains: int = 3
    source_rows: int = 2000


class Cost(NamedTuple):
    seconds: float  # of processor time, with the workers'
    megabytes: float  # of the largest process


_READ = "import hdarepro; from pandas import read_csv"
CALLS = {  # as arguments of Python
    "init": "-m hdarepro init new source.csv target.csv",
    "run": "-m hdarepro run study.yaml",
    "table": "-m hdarepro table results --against softmax",
    "compare": "-m hdarepro compare results",
    "figure": "-m hdarepro figure ranks results",
    "report": "-m hdarepro report results",
    "splits": "-m hdarepro splits study.yaml",
    "verify": "-m hdarepro verify results",
    "predict": "-m hdarepro predict source.csv few.csv",
    "hdarepro.run": f"""-c '{_READ}; hdarepro.run("study.yaml", cache=False)'""",
    "hdarepro.fit": f"""-c '{_READ}; hdarepro.fit(read_csv("source.csv"), read_csv("few.csv"))'""",
}
# A small process starts each call, since a child's peak memory is at least its parent's.
_STARTER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def report() -> str:
    _costs(Size(200, 5, 3, 2, 200))  # Numba compiles on the first call.
    usual = _costs(Size())
    larger = {
        name.replace("_", " "): _costs(Size()._replace(**{name: 10 * number}))
        for name, number in Size()._asdict().items()
    }
    rows = [
        [
            f"`{call}`",
            f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB",
            *(_ratios(costs[call], cost) for costs in larger.values()),
        ]
        for call, cost in usual.items()
    ]
    table = markdown(["Call", "Usual", *(f"10 x {name}" for name in larger)], rows)
    return (
        f"{table}\n\nRatios of processor time and of peak memory to the usual, synthetic {Size()}."
    )


def _ratios(cost: Cost, usual: Cost) -> str:
    return f"{cost.seconds / usual.seconds:.1f}, {cost.megabytes / usual.megabytes:.1f}"


def _costs(size: Size) -> dict[str, Cost]:
    with TemporaryDirectory() as folder:
        write_problem(size, Path(folder))
        return {name: _cost(arguments, Path(folder)) for name, arguments in CALLS.items()}


def write_problem(size: Size, folder: Path) -> None:
    """Write a source, a file of several targets, one of them with few labels, and a config."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(size.classes, size.columns)) * 3 / np.sqrt(size.columns)

    def table(n_rows: int) -> pd.DataFrame:
        y = rng.permutation(n_rows) % size.classes
        X = centres[y] + rng.normal(size=(n_rows, size.columns)) + rng.normal(size=size.columns) / 4
        return pd.DataFrame(X.round(4)).add_prefix("x").assign(label=[f"c{code}" for code in y])

    targets = {f"site{number}": table(size.target_rows) for number in range(size.domains)}
    first = targets["site0"]
    few = first.assign(label=first.label.where(first.groupby("label").cumcount() < 3))
    files = {
        "source": table(size.source_rows),
        "target": first,
        "few": few,
        "sites": pd.concat(each.assign(site=name) for name, each in targets.items()),
    }
    for name, content in files.items():
        content.to_csv(folder / f"{name}.csv", index=False)
    domains = {name: {"path": "sites.csv", "where": {"site": name}} for name in targets}
    config = {
        "dataset": {"domains": {"source": "source.csv", **domains}},
        "source": {"preprocess": ["zscore"]},
        "target": {"labeled_per_class": 3, "preprocess": ["zscore"]},
        "tasks": [f"source -> {name}" for name in targets],
        "trials": 3,
        "methods": ["softmax", "cca_softmax", "cdspp"],
        "claims": [{"method": "cdspp", "beats": ["softmax"]}],
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(config))


def _cost(arguments: str, folder: Path) -> Cost:
    command = [sys.executable, "-c", _STARTER, sys.executable, *shlex.split(arguments)]
    environment = os.environ | {"HDAREPRO_CACHE": str(folder / "cache")}
    ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if ended.returncode:
        raise RuntimeError(f"{arguments} failed:\n{ended.stderr}")
    return Cost(*map(float, ended.stdout.split()))
