"""Finding a data set, and one of its domains, by name."""

import os
from functools import cache
from pathlib import Path

from hdarepro.datasets.catalogue.dataset import Dataset, Role
from hdarepro.datasets.domain import Domain
from hdarepro.documents import read_document, validated
from hdarepro.errors import InputError, check_known, located

SHIPPED = Path(__file__).parent
# Those of the two papers.
_LISTED_FIRST = ("office-caltech10", "mnist-usps", "wifi", "bing-caltech")


def dataset_files() -> dict[str, Path]:
    """Return every data set's file by name: the shipped ones, then those of HDAREPRO_CATALOGUE."""
    paths = {name: SHIPPED / f"{name}.yaml" for name in _LISTED_FIRST}
    for folder in (SHIPPED, *_own_folders()):
        for path in sorted([*folder.glob("[!.]*.yaml"), *folder.glob("[!.]*.yml")]):
            if not paths.setdefault(path.stem, path).samefile(path):
                raise InputError(f"{path} has the name of {paths[path.stem]}; rename it")
    return paths


def find_dataset(name: str) -> Dataset:
    """Return the data set of this name, or refuse an unknown one."""
    paths = dataset_files()
    path = paths[check_known("data set", name, paths)]
    return _read(path, path.stat().st_mtime_ns)


def catalogue_domain(
    dataset: str, domain: str, features: str | None = None, role: Role = "source"
) -> Domain:
    """Load one domain, downloading it if need be. `features` is needed if it has several types."""
    loaders = find_dataset(dataset).features
    check_known("domain", domain, dict.fromkeys(name for of in loaders.values() for name in of))
    types = [kind for kind, of in loaders.items() if domain in of]
    if features is None and len(types) > 1:
        raise InputError(f"{dataset} needs `features`; choose from: {', '.join(types)}")
    with located(f"{domain} of {dataset}"):
        load = loaders[check_known("feature type", features or types[0], types)][domain]
    return load(role)


def _own_folders() -> list[Path]:
    names = os.environ.get("HDAREPRO_CATALOGUE", "").split(os.pathsep)
    folders = [Path(name).expanduser() for name in names if name]
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"HDAREPRO_CATALOGUE names {folder}, which is not a folder")
    return folders


@cache
def _read(path: Path, modified: int) -> Dataset:
    with located(path):
        dataset = validated(Dataset, read_document(path, key="domains"))
    dataset._is_shipped = path.parent == SHIPPED
    return dataset
