"""The schema of a result's CSV files."""

import base64
from collections.abc import Iterable, Mapping
from io import StringIO
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hdarepro.names import METRICS

TASK: dict[str, type] = {"source": str, "target": str, "variant": str}
TRIAL = TASK | {"trial": int}
JOB = TASK | {"method": str, "trial": int}

MAX_CONFUSION_CLASSES = 50

COLUMNS: dict[str, dict[str, type]] = {
    "trials.csv": JOB
    | dict.fromkeys(METRICS, float)
    | {"status": str, "fallback": bool, "n_test": int}
    | dict.fromkeys(("selected", "searched", "message"), str),
    "diagnostics.csv": JOB | {"step": int, "metric": str, "value": float},
    # `same_as` is the task's first trial with the same rows. `class_sizes` is a JSON list of the
    # number of test rows in each class.
    "splits.csv": TRIAL | {"same_as": int, "class_sizes": str},
    # Which test rows were right, class by class, where all of a task's trials hold the same rows.
    "hits.csv": JOB | {"hits": str},
    # JSON: the labels, and the counts by true and then predicted label, summed over the trials.
    "confusions.csv": TASK | {"method": str, "labels": str, "counts": str},
}


def frame(name: str, rows: Iterable[Mapping[Any, Any]] = ()) -> pd.DataFrame:
    """Return these rows as the table of this file name, with its columns and their types."""
    return pd.DataFrame(list(rows), columns=list(COLUMNS[name])).astype(COLUMNS[name])


def as_text(table: pd.DataFrame) -> str:
    return table.to_csv(index=False, float_format="%.8g", lineterminator="\n")


def from_text(name: str, text: str) -> pd.DataFrame:
    blanks = {column: ["", "nan"] for column, kind in COLUMNS[name].items() if kind is float}
    # A domain may be called NA.
    options: dict[str, Any] = {"keep_default_na": False, "na_values": blanks}
    return pd.read_csv(StringIO(text), dtype=COLUMNS[name], **options)


def pack_hits(hits: NDArray[np.bool_]) -> str:
    """Return a bit for each row as base-32 text, which a spreadsheet never takes for a formula."""
    return base64.b32encode(np.packbits(hits).tobytes()).decode()


def unpack_hits(text: str, n_test: int) -> NDArray[np.bool_]:
    bits = np.frombuffer(base64.b32decode(text), np.uint8)
    return np.unpackbits(bits, count=n_test).astype(bool)
