"""The table of predictions, and the file formats that it can be written in."""

import bz2
import gzip
import logging
import lzma
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdarepro.arrays import Labels
from hdarepro.datasets.files.opening import plain_suffix
from hdarepro.datasets.own.domains import SourceAndTarget
from hdarepro.errors import InputError
from hdarepro.prediction.model import Model

log = logging.getLogger(__name__)

# A suffix that is in none of these names no format, and gets CSV.
TABS = (".tsv", ".tab")
LIBRARIES = {".xlsx": "openpyxl", ".parquet": "pyarrow", ".pq": "pyarrow"}
UNWRITTEN = (
    *(".arff", ".db", ".feather", ".h5", ".hdf5", ".html", ".jsonl", ".libsvm", ".mat", ".npy"),
    *(".npz", ".ods", ".pdf", ".pickle", ".pkl", ".py", ".rds", ".sqlite", ".tar", ".xls"),
    *(".xlsm", ".xml", ".yaml", ".yml", ".zip", ".zst"),
)
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, mtime=0),
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
}
LABEL_COLUMNS = ["prediction", "given_label"]


def predictions_table(
    model: Model, data: SourceAndTarget, labels: Labels, with_scores: bool
) -> pd.DataFrame:
    """A row for each of the target's: its number, label, given label, scores and ids."""
    table = pd.DataFrame({"row": data.target.rows, "prediction": model.spelled(labels)})
    if data.labeled.any():
        given = np.full(len(table), None)
        given[data.labeled] = model.spelled(data.target.y)
        table["given_label"] = pd.Series(given, dtype=object)
    if with_scores:
        scores = model.class_scores(data.target.X)
        if scores is None:
            raise InputError(f"{model.name} gives no class scores; leave out --scores")
        table = table.join(scores)
    ids = data.ids.rename(columns=lambda name: f"{name}_in_file" if name in table else name)
    table = pd.concat([table, ids.reset_index(drop=True)], axis=1)
    return table if data.index is None else table.set_axis(data.index)


def check_format(path: Path) -> None:
    """Refuse a suffix that names a format which cannot be written."""
    if library := LIBRARIES.get(path.suffix.lower()):
        if not find_spec(library):
            raise InputError(f"writing {path} needs {library}; run: pip install {library}")
    elif plain_suffix(path.name) in (*UNWRITTEN, *LIBRARIES):
        raise InputError(
            f"cannot write the format of {path}; end --out in .csv, .tsv, .json, .xlsx or "
            ".parquet. The first three may be followed by .gz, .bz2 or .xz"
        )


def file_contents(model: Model, path: Path, inert: Callable[[Any], Any]) -> bytes:
    """The predictions in the format that the path's suffix names. See `as_text` for `inert`."""
    suffix = plain_suffix(path.name)
    if suffix == ".xlsx":
        return _workbook(model.predictions)
    if suffix in LIBRARIES:
        return model.predictions.to_parquet(index=False)
    if suffix == ".json":
        text = model.predictions.to_json(orient="records", double_precision=15, date_format="iso")
    else:
        text = as_text(model, inert, "\t" if suffix in TABS else ",")
    compress = COMPRESSORS.get(path.suffix.lower(), bytes)
    return compress(text.encode(errors="backslashreplace"))


def as_text(model: Model, inert: Callable[[Any], Any], separator: str = ",") -> str:
    """The predictions as CSV, spelled as in the user's files. Every cell goes through `inert`."""
    table = model.predictions.astype(object)
    for name in table.columns.intersection(LABEL_COLUMNS):
        table[name] = [model.written.get(label, label) for label in table[name]]
    safe = table.map(inert).rename(columns=inert)
    if safe.to_csv() != table.to_csv():
        log.warning("text that a spreadsheet would take for a formula has a ' in front")
    return safe.to_csv(index=False, sep=separator, lineterminator="\n")


def _workbook(table: pd.DataFrame) -> bytes:
    from openpyxl.utils.exceptions import IllegalCharacterError

    file = BytesIO()
    try:
        with pd.ExcelWriter(file, engine="openpyxl") as writer:
            sheet = writer.book.create_sheet("predictions")
            table.to_excel(writer, sheet_name=sheet.title, index=False)
            for row in sheet.iter_rows():
                for cell in row:
                    if cell.data_type in ("f", "e"):  # text that openpyxl took for a formula
                        cell.data_type = "s"
    except (IllegalCharacterError, ValueError) as error:
        raise InputError(f"a workbook cannot hold this ({error}); end --out in .csv") from None
    return file.getvalue()
