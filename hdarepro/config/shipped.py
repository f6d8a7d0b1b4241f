"""The configs that come with the package: finding one by its name, and what each is for."""

import csv
from pathlib import Path
from typing import NamedTuple

from hdarepro.errors import InputError, suggest

# Of configs and of results. The two papers' own lie above them.
SUBFOLDERS = "checks", "field"


class IndexEntry(NamedTuple):
    name: str
    minutes: str  # of processor time, roughly; empty if it has never been run
    purpose: str


def shipped_configs() -> dict[str, Path]:
    """Each shipped config's file, by name."""
    return {path.stem: path for path in sorted(_folder().rglob("*.yaml"))}


def find_config(name: str | Path, folder: Path = Path()) -> Path:
    """A path from `folder`, or else a shipped config: quickstart, or configs/quickstart.yaml."""
    path, shipped = Path(name).expanduser(), shipped_configs()
    if (folder / path).is_file():
        return folder / path
    if path.stem in shipped and path.parts[0] in (path.name, "configs"):
        return shipped[path.stem]
    raise InputError(f"{name} is not a file or a shipped config; {suggest(path.stem, shipped)}")


def is_shipped(path: Path) -> bool:
    return path.stem in shipped_configs() and path.samefile(shipped_configs()[path.stem])


def config_index() -> dict[str, list[IndexEntry]]:
    """The shipped configs of each folder, the top one first, in the order of index.csv."""
    groups: dict[str, list[IndexEntry]] = {name: [] for name in (_folder().name, *SUBFOLDERS)}
    paths = shipped_configs()
    with (_folder() / "index.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            groups[paths[row["name"]].parent.name].append(IndexEntry(**row))
    return groups


def _folder() -> Path:
    """A wheel has the configs inside the package, and a clone beside it."""
    package = Path(__file__).parents[1]
    return package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
