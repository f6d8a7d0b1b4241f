"""Predictions as a file."""

import logging
import re
from pathlib import Path
from typing import Any

import pandas as pd

from hdarepro.api.fitting import fit_request, read
from hdarepro.errors import InputError
from hdarepro.execution.fitting import OnStep
from hdarepro.protocol.model import Model
from hdarepro.storage import write_files

log = logging.getLogger(__name__)

# Labels such as -1, + and -ve compute nothing in a spreadsheet, and keep their spelling.
_FORMULA = re.compile(r"[=@].|[+-].*([(|!*/^&]|[^eE][+-])", re.DOTALL)


def predict(
    source: Any,
    target: Any = None,
    *,
    out: str | Path | None = None,
    method: Any = None,
    label: str | int | None = None,
    task: str | None = None,
    seed: int | None = None,
    scores: bool = False,
    on_step: OnStep = lambda total: None,
) -> Model:
    """`fit`, and write `model.predictions` to the CSV file `out`."""
    request = read(source, target, label, task)
    path = None if out is None else Path(out).expanduser()
    if path and path.exists():
        _check_replaceable(path, request.files)
    model = fit_request(request, method, seed, scores, on_step)
    if path:
        write_files({path: as_csv(model.predictions)})
    return model


def as_csv(predictions: pd.DataFrame) -> str:
    """Text that a spreadsheet would run gets an apostrophe in front."""
    inert = predictions.astype(object).map(_inert).rename(columns=_inert)
    if inert.to_csv() != predictions.astype(object).to_csv():
        log.warning("text that a spreadsheet would take for a formula has a ' in front")
    return inert.to_csv(index=False, lineterminator="\n")


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _check_replaceable(path: Path, inputs: tuple[Path, ...]) -> None:
    if not path.is_file() or any(file.exists() and path.samefile(file) for file in inputs):
        raise InputError(f"{path} is an input, or not a plain file; give another --out")
    with path.open("rb") as file:
        start = file.read(len(b"row,prediction"))
    if start not in (b"", b"row,prediction"):
        raise InputError(f"{path} holds something other than predictions; give another --out")
