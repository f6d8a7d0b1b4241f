"""The named data sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from hdarepro.arrays import Floats, Labels
from hdarepro.datasets.catalogue import Dataset, catalogue, catalogue_domain
from hdarepro.datasets.download import data_directory
from hdarepro.errors import InputError, check_known

__all__ = [
    "FileCheck",
    "check_files",
    "cite_datasets",
    "data_directory",
    "list_datasets",
    "load_domain",
    "missing_files",
]


@dataclass(frozen=True)
class FileCheck:
    name: str
    status: Literal["ok", "missing", "failed"]
    cause: str = ""


def load_domain(dataset: str, domain: str, features: str | None = None) -> tuple[Floats, Labels]:
    """The rows and labels of one domain of a named data set, as stored: not preprocessed.

    `features` is the feature type, where the data set has several. A missing file is downloaded.
    """
    found = catalogue_domain(dataset, domain, features)
    return found.X, found.y


def list_datasets(names: Sequence[str] | None = None) -> dict[str, Dataset]:
    """These data sets, or all."""
    known = catalogue()
    return {name: known[check_known("data set", name, known)] for name in names or known}


def missing_files(dataset: Dataset) -> list[str]:
    return [name for name in dataset.files if not (data_directory() / name).exists()]


def check_files(names: Sequence[str] | None, download: bool) -> Iterator[FileCheck]:
    """Check each file of these data sets against its checksum, one at a time."""
    for dataset in list_datasets(names).values():
        missing = missing_files(dataset)
        for name in dataset.files:
            if name in missing and not download:
                yield FileCheck(name, "missing")
                continue
            try:
                dataset.fetch(name)
            except InputError as error:
                yield FileCheck(name, "failed", str(error))
            else:
                yield FileCheck(name, "ok")


def cite_datasets(names: Sequence[str] | None = None) -> str:
    """BibTeX for the makers of these data sets. An entry that several share comes once."""
    text = "".join(f"\n{dataset.bibtex}" for dataset in list_datasets(names).values())
    entries = dict.fromkeys(entry.strip() for entry in text.split("\n@")[1:])
    return "\n\n".join(f"@{entry}" for entry in entries)
