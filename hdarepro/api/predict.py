"""From a labeled source and a barely labeled target to predictions."""

import logging
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hdarepro.errors import InputError
from hdarepro.methods.base.leaks import LeakWarning
from hdarepro.planning.pairs import label_leak, row_leak
from hdarepro.prediction.fitting import Fitting, OnStep
from hdarepro.prediction.model import Model
from hdarepro.prediction.request import FitRequest, from_config, from_two_domains
from hdarepro.storage import write_files

log = logging.getLogger(__name__)


def fit(
    source: Any,
    target: Any = None,
    *,
    method: Any = None,
    label: str | int | None = None,
    task: str | None = None,
    seed: int | None = None,
    scores: bool = False,
    on_step: OnStep = lambda total: None,
) -> Model:
    """Fit a model that labels raw target rows. `model.predictions` has those of `target`.

    With labeled target rows, cross-validation on them picks the method. Without any, it is `vote`.

    Parameters
    ----------
    source : a pair (X, y), a file, or a DataFrame with the column `label`. Given alone, a config.
    target : the same. Its y holds None or NaN for an unlabeled row, or is None.
    method : a built-in id, a column of the config, an estimator, or a column's keys as a dict.
    label : the column of labels in files and DataFrames.
    task : which of a config's tasks.
    seed : the root of every random choice. Default: the config's, or 0.
    scores : add each class's probability or score to `model.predictions`.
    """
    return fit_request(read(source, target, label, task), method, seed, scores, on_step)


def read(source: Any, target: Any, label: str | int | None, task: str | None) -> FitRequest:
    if target is not None:
        if task is not None:
            raise InputError("a task picks two of a config's domains; here the two are given")
        return from_two_domains(source, target, label)
    request = from_config(source, task)
    if label is not None:
        raise InputError("in a config, each domain has its own key `label`")
    return request


def fit_request(
    request: FitRequest, method: Any, seed: int | None, scores: bool, on_step: OnStep
) -> Model:
    data = request.data
    for note in dict.fromkeys(data.source.notes + data.target.notes):
        log.warning("%s", note)
    fitting = Fitting(request, request.seed if seed is None else seed, on_step)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore", LeakWarning)  # it is looked for below, by name
        if column := request.column(method):
            model = fitting.named(*column)
        else:
            model = fitting.chosen() if data.labeled.any() else fitting.voted()
        model.predictions = _predictions(model, request, scores)
    leaks = (
        label_leak("source", data.source),
        label_leak("target", data.target, data.labeled),
        row_leak(("source", "target"), data.source, data.target),
    )
    texts = *data.source.warnings, *data.target.warnings, *leaks, *(str(w.message) for w in caught)
    for text in dict.fromkeys(filter(None, texts)):
        log.warning("warning: %s", text)
    return model


def _predictions(model: Model, request: FitRequest, with_scores: bool) -> pd.DataFrame:
    data = request.data
    table = pd.DataFrame(
        {"row": data.target.rows, "prediction": model.predict_coded(data.target.X)}
    )
    if data.labeled.any():
        given = np.full(len(table), None)
        given[data.labeled] = model.spelled(data.target.y)
        table["given_label"] = pd.Series(given, dtype=object)
    if with_scores:
        scores = model.class_scores(data.target.X)
        if scores is None:
            raise InputError(f"{model.name} gives no class scores")
        table = table.join(scores)
    ids = data.ids.reset_index(drop=True)
    ids.columns = [f"{name}_in_file" if name in table else name for name in ids.columns]
    return pd.concat([table, ids], axis=1)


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
