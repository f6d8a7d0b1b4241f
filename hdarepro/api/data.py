"""Listing, loading, checking and citing the named data sets."""

import re
from collections.abc import Iterator, Sequence

from hdarepro.arrays import Floats, Labels
from hdarepro.datasets.catalogue import Dataset, catalogue_domain, dataset_files, find_dataset
from hdarepro.datasets.download import data_directory
from hdarepro.errors import InputError


def load_domain(dataset: str, domain: str, features: str | None = None) -> tuple[Floats, Labels]:
    """Load one domain of a named data set, as stored: not preprocessed.

    A missing file is downloaded. `hdarepro data list` shows the names.

    Parameters
    ----------
    dataset : str
        The data set, such as "office-caltech10".
    domain : str
        One of its domains, such as "webcam".
    features : str, optional
        The feature type. It may be left out where the domain has only one.

    Returns
    -------
    X : ndarray, rows x features
    y : ndarray
        Each row's label.

    Examples
    --------
    >>> import hdarepro
    >>> X, y = hdarepro.load_domain("digits", "first", features="pixels")
    >>> X.shape, y[:3]
    ((899, 64), array([0, 1, 2]))
    """
    found = catalogue_domain(dataset, domain, features)
    return found.X, found.y


def list_datasets(names: Sequence[str] | None = None) -> dict[str, Dataset]:
    """Return these data sets by name, or all of them."""
    return {name: find_dataset(name) for name in names or dataset_files()}


def missing_files(dataset: Dataset) -> list[str]:
    """Return the data set's files that are not in the data directory."""
    return [name for name in dataset.files if not (data_directory() / name).exists()]


def check_files(names: Sequence[str] | None, download: bool) -> Iterator[tuple[str, str]]:
    """Check each file of these data sets: ok or missing with its name, or failed with the cause."""
    for dataset in list_datasets(names).values():
        missing = [] if download else missing_files(dataset)
        for name in dataset.files:
            try:
                if name not in missing:
                    dataset.fetch(name)
                yield "missing" if name in missing else "ok", name
            except InputError as error:
                yield "failed", str(error)


def cite_datasets(names: Sequence[str] | None = None) -> str:
    """Return BibTeX for the makers of these data sets. An entry that several share comes once."""
    text = "\n".join(dataset.bibtex for dataset in list_datasets(names).values())
    return "\n\n".join(bibtex_entries(text).values())


def bibtex_entries(text: str | None) -> dict[str, str]:
    """Split BibTeX text into its entries, by key. Each entry starts a line."""
    entries = re.finditer(r"^@\w+\s*\{\s*([^,\s]+)\s*,.*?(?=^@|\Z)", text or "", re.M | re.S)
    return {entry[1]: entry[0].strip() for entry in entries}
