"""Finding a data set, and one of its domains, by name."""

import os
from functools import cache
from pathlib import Path

import yaml
from pydantic import ValidationError

from hdarepro.datasets.catalogue.dataset import Dataset, Role
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.files.opening import read_lines
from hdarepro.errors import InputError, check_known, located

SHIPPED = Path(__file__).parent
# Those of the two papers.
_LISTED_FIRST = ("office-caltech10", "mnist-usps", "wifi", "bing-caltech")


def catalogue() -> dict[str, Dataset]:
    """Return every data set by name: the shipped ones, then those of HDAREPRO_CATALOGUE."""
    datasets = dict(_shipped(SHIPPED))
    paths = {name: SHIPPED / f"{name}.yaml" for name in datasets}
    for folder in _own_folders():
        for path in sorted([*folder.glob("[!.]*.yaml"), *folder.glob("[!.]*.yml")]):
            if not paths.setdefault(path.stem, path).samefile(path):
                raise InputError(f"{path} has the name of {paths[path.stem]}; rename it")
            text = "".join(read_lines(path, "utf-8-sig"))
            with located(path):
                datasets[path.stem] = _parsed(text)
    return datasets


def catalogue_domain(
    dataset: str, domain: str, features: str | None = None, role: Role = "source"
) -> Domain:
    """Load one domain, downloading it if need be. `features` is needed if it has several types."""
    datasets = catalogue()
    loaders = datasets[check_known("data set", dataset, datasets)].features
    check_known("domain", domain, dict.fromkeys(name for of in loaders.values() for name in of))
    types = [kind for kind, of in loaders.items() if domain in of]
    if features is None and len(types) > 1:
        raise InputError(f"{dataset} needs `features`; choose from: {', '.join(types)}")
    with located(f"{domain} of {dataset}"):
        load = loaders[check_known("feature type", features or types[0], types)][domain]
    return load(role)


@cache
def _shipped(folder: Path) -> dict[str, Dataset]:
    """Read the shipped data sets once, with the C parser if there is one: every run needs them."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    names = [*_LISTED_FIRST, *sorted(path.stem for path in folder.glob("[!.]*.yaml"))]
    return {
        name: Dataset.model_validate(yaml.load((folder / f"{name}.yaml").read_bytes(), loader))
        for name in dict.fromkeys(names)
    }


def _own_folders() -> list[Path]:
    names = os.environ.get("HDAREPRO_CATALOGUE", "").split(os.pathsep)
    folders = [Path(name).expanduser() for name in names if name]
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"HDAREPRO_CATALOGUE names {folder}, which is not a folder")
    return folders


@cache
def _parsed(text: str) -> Dataset:
    try:
        return Dataset.model_validate(yaml.safe_load(text))
    except yaml.YAMLError as error:
        raise InputError(f"is not valid YAML ({' '.join(str(error).split())[:200]})") from None
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"])) or "the file"
        raise InputError(f"{key}: {fault['msg'].removeprefix('Value error, ')}") from None
