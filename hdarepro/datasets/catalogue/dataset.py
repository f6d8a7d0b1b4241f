"""What a data set's YAML file says, how it is found by name, and how it becomes a domain."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from hdarepro.datasets.catalogue.layouts import LAYOUTS
from hdarepro.datasets.domain import Domain, half_of_each_class
from hdarepro.datasets.download import RemoteFile, data_directory, fetch
from hdarepro.datasets.files.spec import DataFile
from hdarepro.documents import read_document, validated
from hdarepro.errors import InputError, UnavailableError, check_known, located

Role = Literal["source", "target"]
Loader = Callable[[Role], Domain]

SHIPPED = Path(__file__).parent
# Those of the two papers.
_LISTED_FIRST = ("office-caltech10", "mnist-usps", "wifi", "bing-caltech")


class CatalogueFile(DataFile):
    """The keys of a user's own file, with paths below the data directory, and a few more."""

    path: str = ""
    layout: str | None = None  # a reader of layouts.py, where no keys can describe the files
    target_x: str | None = None  # in place of `x` and `y`, when the domain is the target
    target_y: str | None = None
    distinct_as_target: bool = False  # or one copy of a row could be labeled and another tested

    @model_validator(mode="after")
    def _has_a_reader(self) -> Self:
        if self.layout:
            check_known("layout", self.layout, LAYOUTS)
        elif not self.path:
            raise ValueError("`path` is required")
        return self


Domains = Annotated[dict[str, CatalogueFile], Field(min_length=1)]


class Dataset(BaseModel):
    """One data set: its credit, its files, and the domains of each feature type."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    credit: str
    about: str = ""
    bibtex: str = ""
    cited_only_for: dict[str, list[str]] = {}  # by BibTeX key: the feature types or named splits
    classes: dict[int | str, str] = {}  # the name of each label, where it does not speak for itself
    page: str = ""  # where to get the files that have no address
    files: dict[str, RemoteFile] = {}  # by their path below the data directory
    domains: dict[str, Domains] = Field(alias="features", min_length=1)  # by feature type
    _is_shipped: bool = False

    @model_validator(mode="after")
    def _files_are_safe_to_download(self) -> Self:
        for name, remote in self.files.items():
            if not (remote.sha256 or remote.git_blob_sha1):
                raise ValueError(f"{name} needs `sha256`")
            # Windows' rules take both kinds of slash.
            if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
                raise ValueError(f"{name} must be a path below the data directory")
        return self

    @property
    def features(self) -> dict[str, dict[str, Loader]]:
        """A loader for each feature type and domain."""
        return {
            kind: {name: partial(self._load, file) for name, file in domains.items()}
            for kind, domains in self.domains.items()
        }

    def fetch(self, name: str) -> Path:
        """Where a file of this data set is, once it is there and checked."""
        if name in self.files:
            return fetch(name, self.files[name])
        if not (path := data_directory() / name).exists():
            raise UnavailableError(
                f"{name} is missing, and has no stable download; get it from "
                f"{self.page or 'its makers'} and save it as {path.absolute()}"
            )
        return path

    def _load(self, file: CatalogueFile, role: Role) -> Domain:
        from hdarepro.datasets.own import domains  # listing data sets needs no reader

        if role == "target":
            file = file.model_copy(
                update={"x": file.target_x or file.x, "y": file.target_y or file.y}
            )
        if file.layout:
            domain = LAYOUTS[file.layout](file, self.fetch)
            if file.half:
                domain = domain.take(half_of_each_class(domain.y, file.half))
        else:
            for name in filter(None, (file.path, file.label_file)):
                self.fetch(name)
            domain = domains.file_domain(file, data_directory(), is_screened=not self._is_shipped)
        if role == "target" and file.distinct_as_target:
            domain = domain.take(np.sort(np.unique(domain.row_hashes, return_index=True)[1]))
        return replace(domain, is_published=self._is_shipped)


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
