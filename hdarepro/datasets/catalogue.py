"""The named data sets."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from hdarepro.arrays import Ints
from hdarepro.datasets.domain import Domain, file_checksum, whole_file
from hdarepro.datasets.download import data_directory, fetch
from hdarepro.datasets.files.domain import read_domain
from hdarepro.datasets.files.mat import read_mat
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import UnavailableError

Role = Literal["source", "target"]
Loader = Callable[[Role], Domain]

BING_PAGE = "https://vlg.cs.dartmouth.edu/projects/domainadapt"


@dataclass(frozen=True)
class Dataset:
    credit: str
    features: dict[str, dict[str, Loader]]  # by feature type, then by domain
    folder: str | None = None  # of its downloadable files


def _read(name: str, path: Path, x: str, y: str, samples: Literal["rows", "columns"]) -> Domain:
    file = read_domain(path, DataFile(path=name, x=x, y=y, samples=samples))
    return whole_file(file.X, file.y, {name: path})


def _mat(name: str, x: str, y: str, samples: Literal["rows", "columns"] = "rows") -> Loader:
    return lambda _: _read(name, fetch(name), x, y, samples)


def _amazon_sample(role: Role) -> Domain:
    domain = _mat("office-caltech10/amazon_DeCAF_dslr_SURF.mat", "S", "S_Label")(role)
    if role == "source":
        return domain
    # Two rows are duplicated. As a target, one copy could be labeled and the other tested.
    kept = sorted({row.tobytes(): at for at, row in reversed(list(enumerate(domain.X)))}.values())
    return replace(domain, X=domain.X[kept], y=domain.y[kept], rows=domain.rows[kept])


def _wifi(x: str, y: str, _: Role) -> Domain:
    name = "wifi/wifi_icdm2007_tr_99.mat"
    fields = read_mat(path := fetch(name))["dataset"]
    places = np.unique(fields["src_labels"], axis=0)  # a class is an (x, y) position
    labels = (fields[y][:, None] == places).all(axis=2).argmax(axis=1) + 1
    return whole_file(fields[x].T, labels, {name: path})


def _bing(domain: str, role: Role) -> Domain:
    name = f"bing-caltech/{domain}.mat"
    if not (path := data_directory() / name).exists():
        raise UnavailableError(
            f"{name} is missing, and has no stable download; get the Classemes features from "
            f"{BING_PAGE} and save the {domain} file as {path.absolute()}"
        )
    x, y = ("fstar", "tr_label") if role == "source" else ("fstar_test", "te_label")
    return _read(name, path, x, y, "columns")


def _digits(half: int, profiles: bool, _: Role) -> Domain:
    from sklearn.datasets import load_digits

    digits = load_digits()
    images, y = (np.array_split(part, 2)[half] for part in (digits.images, digits.target))
    if not profiles:
        return whole_file(images.reshape(len(y), -1), y, {})
    views = images, images[:, ::-1]
    diagonals = [np.trace(view, offset, 1, 2) for view in views for offset in range(-7, 8)]
    return whole_file(np.column_stack([images.sum(axis=1), images.sum(axis=2), *diagonals]), y, {})


_OFFICE = {"amazon": "amazon", "caltech": "Caltech10", "dslr": "dslr", "webcam": "webcam"}
_HALVES = "first", "second"

CATALOGUE = {
    "office-caltech10": Dataset(
        "Saenko et al. 2010; Griffin et al. 2007; Gong et al. 2012; Donahue et al. 2014",
        {
            "surf": {
                domain: _mat(f"office-caltech10/{stem}_SURF_L10.mat", "fts", "labels")
                for domain, stem in _OFFICE.items()
            },
            "decaf6": {
                domain: _mat(f"office-caltech10/{domain}_decaf.mat", "feas", "labels")
                for domain in _OFFICE
            },
            "decaf6-sample": {"amazon": _amazon_sample},
        },
        "office-caltech10",
    ),
    "office31": Dataset(
        "Saenko et al. 2010; Li et al. 2014",
        {
            "surf": {
                "amazon": _mat("office31-shfa/data_amazon.mat", "features", "labels"),
                "dslr": _mat("office31-shfa/data_dslr_600.mat", "features", "labels"),
            }
        },
        "office31-shfa",
    ),
    "mnist-usps": Dataset(
        "Long et al. 2013",
        {
            "pixels": {
                "mnist": _mat("mnist-usps/MNIST_vs_USPS.mat", "X_src", "Y_src", "columns"),
                "usps": _mat("mnist-usps/MNIST_vs_USPS.mat", "X_tar", "Y_tar", "columns"),
            }
        },
        "mnist-usps",
    ),
    "wifi": Dataset(
        "Yang, Pan and Zheng 2008; Xu et al. 2017 (scientific, non-commercial use only)",
        {
            "signal": {
                "period_a": partial(_wifi, "src_X", "src_labels"),
                "period_b": partial(_wifi, "tar_test_X", "tar_test_labels"),
            }
        },
        "wifi",
    ),
    "bing-caltech": Dataset(
        f"Bergamo and Torresani 2010 (get it yourself: {BING_PAGE})",
        {"classemes": {domain: partial(_bing, domain) for domain in ("bing", "caltech")}},
    ),
    "digits": Dataset(
        "Alpaydin and Kaynak 1998 (ships with scikit-learn)",
        {
            features: {
                domain: partial(_digits, half, features == "profiles")
                for half, domain in enumerate(_HALVES)
            }
            for features in ("pixels", "profiles")
        },
    ),
}


def hoffman_splits(source: str, target: str) -> tuple[list[dict[str, Ints]], dict[str, str]]:
    """The row numbers of Hoffman et al. (2013) for each trial and role, and the file's checksum."""
    name = f"office-caltech10/splits/SameCategory_{source}-{target}_20RandomTrials_10Categories.mat"
    file = read_mat(path := fetch(name))
    cells = file["train"]["source"], file["train"]["target"], file["test"]["target"]
    trials = [
        {
            role: rows.ravel().astype(int)
            for role, rows in zip(("source", "labeled", "test"), trial, strict=True)
        }
        for trial in zip(*(cell.ravel() for cell in cells), strict=True)
    ]
    return trials, {name: file_checksum(path)}
