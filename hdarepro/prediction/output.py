"""The table of predictions, and the file formats that it can be written in."""

import json
import logging
from datetime import date, time, timedelta
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdarepro.arrays import Labels
from hdarepro.datasets.files.opening import COMPRESSIONS, plain_suffix
from hdarepro.datasets.own.domains import SourceAndTarget
from hdarepro.errors import InputError, option
from hdarepro.prediction.model import Model
from hdarepro.storage import check_writable, checksum, inert, write_files

log = logging.getLogger(__name__)

SEPARATORS = {"": ",", ".csv": ",", ".txt": ",", ".tsv": "\t", ".tab": "\t"}
LIBRARIES = {".xlsx": "openpyxl", ".parquet": "pyarrow", ".pq": "pyarrow"}
LABEL_COLUMNS = ["prediction", "given_label"]
WORKBOOK_DIGITS = 15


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
            raise InputError(f"{model.name} gives no class scores; leave out {option('scores')}")
        table = table.join(scores)
    ids = data.ids.rename(columns=lambda name: f"{name}_in_file" if name in table else name)
    table = pd.concat([table, ids.reset_index(drop=True)], axis=1)
    return table if data.index is None else table.set_axis(data.index)


def check_out(path: Path) -> None:
    """Refuse a file that could not be written, or whose suffix names no format that can."""
    if library := LIBRARIES.get(path.suffix.lower()):
        if not find_spec(library):
            raise InputError(f"writing {path} needs {library}; run: pip install {library}")
    elif plain_suffix(path.name) not in (*SEPARATORS, ".json"):
        raise InputError(
            f"cannot write the format of {path}; end {option('out')} in .csv, .tsv, .json, .xlsx "
            "or .parquet. The first three may be followed by .gz, .bz2 or .xz"
        )
    check_writable(path)


def write(model: Model, data: SourceAndTarget, path: Path) -> None:
    """Write the predictions in the format of the path's suffix, and keep another target's."""
    suffix = plain_suffix(path.name)
    if suffix in SEPARATORS:
        content = as_text(model, SEPARATORS[suffix]).encode(errors="backslashreplace")
    else:
        writer = {".xlsx": _workbook, ".json": _json}.get(suffix, _parquet)
        content = writer(_with_every_digit(model))
    if compression := COMPRESSIONS.get(path.suffix.lower()):
        content = compression.compress(content)
    target = checksum(data.target.X.tobytes(), data.ids.to_csv())
    write_files({path: content}, subject=target[:16])


def as_text(model: Model, separator: str = ",") -> str:
    """The predictions as CSV, with the classes spelled as in the user's files."""
    table = _as_written(model)
    safe = table.apply(lambda column: pd.Series(map(inert, column), column.index, object))
    safe = safe.rename(columns=inert)
    if safe.to_csv() != table.to_csv():
        log.warning("text that a spreadsheet would take for a formula has a ' in front")
    return safe.to_csv(index=False, sep=separator, lineterminator="\n")


def _as_written(model: Model) -> pd.DataFrame:
    table = model.predictions.astype(object)
    for name in table.columns.intersection(LABEL_COLUMNS):
        table[name] = [model.written.get(label, label) for label in table[name]]
    return table


def _with_every_digit(model: Model) -> pd.DataFrame:
    """The predictions as Python's own values. Classes such as 01 are text, since 1 is another."""
    is_exact = all(
        isinstance(value, bool) or str(value) == text for value, text in model.written.items()
    )
    table = model.predictions.astype(object) if is_exact else _as_written(model)
    return table.apply(lambda column: pd.Series(map(_plain, column), column.index, object))


def _plain(value: Any) -> Any:
    if pd.isna(value) is True:
        return None
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float | date | time | timedelta) else str(value)


def _as_texts(column: pd.Series) -> pd.Series:
    return column.where(column.isna(), column.map(str))


def _json(table: pd.DataFrame) -> bytes:
    def written(value: Any) -> str:
        return value.isoformat() if isinstance(value, date | time) else str(value)

    return json.dumps(table.to_dict("records"), default=written, separators=(",", ":")).encode()


def _parquet(table: pd.DataFrame) -> bytes:
    """A column has one type there, so one that mixes numbers and words becomes text."""
    for name, column in table.items():
        is_huge = any(type(value) is int and abs(value) >= 2**63 for value in column)
        if is_huge or pd.api.types.infer_dtype(column).startswith("mixed"):
            table[name] = _as_texts(column)
    return table.to_parquet(index=False)


def _workbook(table: pd.DataFrame) -> bytes:
    """A column becomes text if Excel would round its numbers, or lose their time zone."""
    from openpyxl.utils.exceptions import IllegalCharacterError

    for name, column in table.items():
        is_long = any(type(value) is int and abs(value) >= 10**WORKBOOK_DIGITS for value in column)
        if is_long or any(getattr(value, "tzinfo", None) for value in column):
            table[name] = _as_texts(column)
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
        raise InputError(
            f"a workbook cannot hold this ({error}); end {option('out')} in .csv"
        ) from None
    return file.getvalue()
