"""The configs that come with the package: finding one by its name, and what each is for."""

import csv
from pathlib import Path
from typing import NamedTuple

from hdarepro.errors import InputError, suggest

# The groups of configs/index.csv, which the Makefile reads too.
GROUPS = {
    "start": "To start with",
    "tables": "The two papers' tables and figures (make reproduce-tables)",
    "as written": "The tables marked ⚠, as written (make reproduce-papers adds these)",
    "second seed": "The tables marked ⚠, on a second seed (make reproduce-papers adds these)",
    "checks": "Checks of the two papers (make reproduce-papers adds these)",
    "field": "Other papers' tables (make reproduce-all adds these)",
    "leaderboards": "Leaderboards (make reproduce-all adds these)",
}


class IndexEntry(NamedTuple):
    name: str
    minutes: str  # of processor time, roughly; empty if it has never been run
    purpose: str


def shipped_configs() -> dict[str, Path]:
    """Each shipped config's file, by name."""
    return {path.stem: path for path in sorted(_folder().glob("*.yaml"))}


def find_config(name: str | Path, folder: Path = Path()) -> Path:
    """A path from `folder`, or else a shipped config: quickstart, or configs/quickstart.yaml."""
    path, shipped = Path(name).expanduser(), shipped_configs()
    if (folder / path).is_file():
        return folder / path
    if path.stem in shipped and path.parent in (Path(), Path("configs")):
        return shipped[path.stem]
    raise InputError(f"{name} is not a file or a shipped config; {suggest(path.stem, shipped)}")


def config_index() -> dict[str, list[IndexEntry]]:
    """The shipped configs under the heading of each group, in the order in which they are run."""
    groups: dict[str, list[IndexEntry]] = {heading: [] for heading in GROUPS.values()}
    with (_folder() / "index.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            entry = IndexEntry(row["name"], row["minutes"], row["purpose"])
            groups[GROUPS[row["group"]]].append(entry)
    return groups


def _folder() -> Path:
    """A wheel has the configs inside the package, and a clone beside it."""
    package = Path(__file__).parents[1]
    return package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
