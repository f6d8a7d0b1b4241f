"""The stored format: trials.csv, diagnostics.csv and manifest.json in one folder."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel, Field

from hdarepro.config.experiment import Experiment, Variant
from hdarepro.config.validation import validated
from hdarepro.errors import InputError, located
from hdarepro.storage import write_files

FORMAT = 1

CELL: dict[str, type] = {"source": str, "target": str, "variant": str, "method": str, "trial": int}
METRICS = ("accuracy", "balanced_accuracy", "macro_f1", "divergence")
COLUMNS: dict[str, dict[str, type]] = {
    "trials.csv": CELL
    | dict.fromkeys(METRICS, float)
    | {"status": str, "fallback": bool, "n_test": int}
    | dict.fromkeys(("selected", "searched", "message"), str),
    "diagnostics.csv": CELL | {"step": int, "metric": str, "value": float},
}


class Departure(BaseModel):
    """A key that differs from the shipped config of the published block."""

    variant: str
    method: str | None = None  # None: it concerns every method
    key: str


class Manifest(Experiment):
    format: int = FORMAT
    parameters: dict[str, dict[str, dict[str, Any]]]  # by variant and method, with the defaults
    departures: list[Departure]
    data: dict[str, str]  # the SHA-256 of each file read
    versions: dict[str, str]
    seconds: dict[str, float]  # by method: the time of its cells when they were computed
    checksums: dict[str, str] = Field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """One experiment. `trials` has a row for each cell, and `diagnostics` one for each value."""

    folder: Path
    manifest: Manifest
    trials: pd.DataFrame
    diagnostics: pd.DataFrame

    def cells(self, variant: Variant) -> pd.DataFrame:
        return self.trials[self.trials.variant == variant.label]

    def final_values(self, metric: str) -> pd.DataFrame:
        """The rows of `diagnostics` that hold each cell's last value of a metric."""
        rows = self.diagnostics[self.diagnostics.metric == metric]
        return rows.sort_values("step", kind="stable").groupby(list(CELL)).tail(1).sort_index()


def frame(name: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(COLUMNS[name])).astype(COLUMNS[name])


def save_result(result: Result, predictions: bytes) -> None:
    texts = {
        name: table.to_csv(index=False, float_format="%.8g", lineterminator="\n")
        for name, table in zip(COLUMNS, (result.trials, result.diagnostics), strict=True)
    }
    checksums = {name: _checksum(text) for name, text in texts.items()}
    manifest = result.manifest.model_copy(update={"checksums": checksums})
    described = {"format": FORMAT, **manifest.model_dump(mode="json", exclude_none=True)}
    files: dict[str, bytes | str] = {
        **texts,
        "predictions.npz": predictions,
        "manifest.json": json.dumps(described, indent=1, ensure_ascii=False) + "\n",
    }
    write_files({result.folder / name: content for name, content in files.items()})


def load_results(path: Path | str) -> list[Result]:
    """The experiment in this folder, or those in its subfolders."""
    path = Path(path)
    if not path.is_dir():
        raise InputError(f"{path} is not a folder of results; `hdarepro run` writes one")
    for folders in ([path], sorted(path.iterdir())):
        if found := [folder for folder in folders if holds_result(folder)]:
            return list(map(load_result, found))
    raise InputError(f"{path} holds no results; `hdarepro run` writes them")


def holds_result(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("manifest.json", "trials.csv"))


def load_result(folder: Path) -> Result:
    damaged = "is damaged or was edited; restore it, or run the experiment again"
    path = folder / "manifest.json"
    with located(f"{path} {damaged}", ValueError):
        document = json.loads(_read(path))
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path} has format {version}, which needs a newer hdarepro")
    with located(f"{path} {damaged}"):
        manifest = validated(Manifest, document)
    tables = []
    for name, columns in COLUMNS.items():
        with located(f"{folder / name} {damaged}", ValueError):
            text = _read(folder / name)
            if _checksum(text) != manifest.checksums.get(name):
                raise InputError("it fails the manifest's checksum")
        blanks = {column: ["", "nan"] for column, kind in columns.items() if kind is float}
        # A domain may be called NA.
        options: dict[str, Any] = {"dtype": columns, "keep_default_na": False, "na_values": blanks}
        tables.append(pd.read_csv(StringIO(text), **options))
    return Result(folder, manifest, *tables)


def _read(path: Path) -> str:
    """Text mode undoes the CRLF of a checkout on Windows."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(str(error.strerror)) from None


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
