"""A user's files as domains that agree with each other on labels and features."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import get_args

import numpy as np

from hdarepro.datasets.files.delimited import read_delimited
from hdarepro.datasets.files.libsvm import read_libsvm
from hdarepro.datasets.files.mat import read_mat
from hdarepro.datasets.files.npz import read_npz
from hdarepro.datasets.files.samples import DomainFile
from hdarepro.datasets.files.spec import DataFile, Format
from hdarepro.datasets.files.text import fold
from hdarepro.datasets.files.variables import from_variables
from hdarepro.errors import InputError

__all__ = ["DomainFile", "in_agreement", "read_domain", "read_domains"]

Files = Mapping[str, tuple[Path, DataFile]]

_SUFFIXES: dict[str, Format] = {f".{name}": name for name in get_args(Format)} | {
    ".svm": "libsvm",
    ".svmlight": "libsvm",
}
_FORMATS_OF_KEY = {
    **dict.fromkeys(("label", "separator", "decimal", "header"), ("csv", "tsv")),
    **dict.fromkeys(("x", "y", "samples"), ("npz", "mat")),
    **dict.fromkeys(("width", "first_index"), ("libsvm",)),
    "encoding": ("csv", "tsv", "libsvm"),
}


def read_domain(path: Path, spec: DataFile) -> DomainFile:
    """Read one file. `path` is where `spec.path` leads."""
    kind = _format(path, spec)
    for key, formats in _FORMATS_OF_KEY.items():
        if kind not in formats and getattr(spec, key) != DataFile.model_fields[key].default:
            usable = [f"`{other}`" for other, of in _FORMATS_OF_KEY.items() if kind in of]
            raise InputError(
                f"{path}: `{key}` does not apply to {kind} files, which take {', '.join(usable)}"
            )
    match kind:
        case "csv" | "tsv":
            return read_delimited(path, spec)
        case "npz":
            return from_variables(path, read_npz(path), spec)
        case "mat":
            return from_variables(path, read_mat(path), spec)
        case "libsvm":
            return read_libsvm(path, spec)


def read_domains(files: Files) -> dict[str, DomainFile]:
    """Read each domain's file, so that a label or a feature's position means the same in all."""
    return in_agreement(files, {name: read_domain(*file) for name, file in files.items()})


def in_agreement(files: Files, domains: dict[str, DomainFile]) -> dict[str, DomainFile]:
    for a, b in combinations(files, 2):
        if _format(*files[a]) == _format(*files[b]) == "libsvm":
            _check_libsvm(files, domains, a, b)
        domains[b] = _aligned(domains[b], domains[a])
    for a, b in combinations(files, 2):
        _check_positions(files, domains, a, b)
    _check_spellings(files, domains)
    if any(domain.y.dtype.kind == "U" for domain in domains.values()):
        return {name: replace(domain, y=domain.y.astype(str)) for name, domain in domains.items()}
    return domains


def _format(path: Path, spec: DataFile) -> Format:
    kind = spec.format or _SUFFIXES.get(Path(spec.path).suffix.lower())
    if kind is None:
        raise InputError(
            f"{path}: its suffix names no known format; set `format` to one of "
            f"{', '.join(get_args(Format))}, or save it as one"
        )
    return kind


def _aligned(domain: DomainFile, model: DomainFile) -> DomainFile:
    """The domain with its features in the model's order, if the two have the same names."""
    ours, theirs = domain.columns, model.columns
    if not ours or not theirs or sorted(map(fold, ours)) != sorted(map(fold, theirs)):
        return domain
    order = np.empty(len(ours), dtype=int)
    order[_alphabetical(theirs)] = _alphabetical(ours)
    return DomainFile(domain.X.take(order, axis=1), domain.y, tuple(ours[at] for at in order))


def _alphabetical(names: tuple[str, ...]) -> list[int]:
    return sorted(range(len(names)), key=lambda at: (fold(names[at]), names[at]))


def _check_positions(files: Files, domains: Mapping[str, DomainFile], a: str, b: str) -> None:
    """Methods pair the features of equally wide domains by position, so names must not object."""
    ours, theirs = ([fold(name) for name in domains[key].columns or ()] for key in (a, b))
    if len(ours) != len(theirs):
        return
    shared = set(ours) & set(theirs)
    for name, other in zip(ours, theirs, strict=True):
        if name != other and name in shared:
            odd = sorted(set(ours) ^ set(theirs))[:4]
            raise InputError(
                f"{files[a][0]} and {files[b][0]} have {name!r} in different places, and cannot "
                f"be aligned by name because {odd} are in only one; give the same features the "
                "same names, and different features different ones"
            )


def _check_spellings(files: Files, domains: Mapping[str, DomainFile]) -> None:
    """'Setosa' beside 'setosa' is usually a slip, but 'A' beside 'a' may be two letters."""
    seen: dict[str, tuple[str, Path]] = {}
    for name, (path, spec) in files.items():
        if spec.exact_labels:
            continue
        for label in np.unique(domains[name].y).astype(str).tolist():
            plain = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
            twin, twin_path = seen.setdefault(plain, (label, path))
            if twin != label:
                raise InputError(
                    f"{path} has the label {label!r}, and {twin_path} has {twin!r}; spell them "
                    "alike, or set `exact_labels: true` if they are different classes"
                )


def _check_libsvm(files: Files, domains: Mapping[str, DomainFile], a: str, b: str) -> None:
    """Zeros are not written, so a file shows neither its first feature nor its last."""
    (path_a, spec_a), (path_b, spec_b) = files[a], files[b]
    if {spec_a.first_index, spec_b.first_index} == {0, None}:
        raise InputError(
            f"only one of {path_a} and {path_b} has `first_index: 0`; set `first_index` for both"
        )
    width_a, width_b = (domains[key].X.shape[1] + len(set(files[key][1].ignore)) for key in (a, b))
    if width_a != width_b and not (spec_a.width and spec_b.width):
        raise InputError(
            f"{path_a} reaches feature {width_a} and {path_b} feature {width_b}; set `width` for "
            f"both: {max(width_a, width_b)} if they share their features, else each file's own"
        )
