"""`fit` and `predict`: from a labeled source and a barely labeled target to predictions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hdarepro.prediction.fitting import fit_model
from hdarepro.prediction.model import Model, OnStep
from hdarepro.prediction.output import as_text, check_format, file_contents
from hdarepro.prediction.request import read_request
from hdarepro.reports.formats.spreadsheet import inert
from hdarepro.storage import check_not_inputs, write_files

__all__ = ["Model", "as_csv", "fit", "predict"]


def fit(
    source: Any,
    target: Any = None,
    *,
    method: Any = None,
    label: str | int | None = None,
    task: str | None = None,
    seed: int | None = None,
    scores: bool = False,
    scale: str = "auto",
    metric: str | None = None,
    group: str | int | None = None,
    ignore: Sequence[str | int] = (),
    pair_by: str = "auto",
    header: bool | None = None,
    on_step: OnStep = lambda total: None,
) -> Model:
    """Fit a model that labels a target's rows, from a labeled source and few target labels or none.

    By default it blends several classifiers. If some target rows have labels, it weighs them by
    cross-validation and estimates its accuracy. Each flag that a message names is an argument here.

    Parameters
    ----------
    source : path, DataFrame or (X, y)
        The labeled rows. Given alone, it is a config: a YAML file or a dict.
    target : path, DataFrame, (X, y) or X, optional
        The rows to label. An unlabeled row has an empty label, None or NaN.
    method : str, estimator or dict, optional
        In place of the default: a built-in method's id, a column of the config, an estimator, or
        a column's keys. Its accuracy is not estimated.
    label : str or int, optional
        The column of labels, by name or by number from 1. Default: label, labels or class.
    task : str, optional
        Which of a config's tasks, as "source:target".
    seed : int, optional
        The root of every random choice. Default: the config's, or 0.
    scores : bool, default=False
        Add each class's probability or score to `model.predictions`.
    scale : {"auto", "source", "own"}, default="auto"
        Whose mean and deviation z-score the target's shared columns. "source" suits a target
        that is measured as the source is, and "own" one with similar shares of the classes.
        Without labels and a `method`, "auto" hedges between them. Otherwise it means "own", or
        "source" for a target of fewer than 30 rows.
    metric : {"accuracy", "balanced_accuracy", "macro_f1"}, optional
        What a method's `tune` maximises. With "balanced_accuracy" the default treats the classes
        as equally common, and with "macro_f1" it reports that too. Default: the config's.
    group : str or int, optional
        The target's column of subjects or sites. It is no feature, and the estimate holds out a
        group's rows together.
    ignore : sequence of str or int, default=()
        Columns that are no features, in whichever domain has them.
    pair_by : {"auto", "name", "position", "none"}, default="auto"
        Which columns are the same feature in both domains. "auto" goes by name, or by position
        where there are no names, and distrusts names such as x0, x1 in tables of unequal width.
    header : bool, optional
        False for files whose first line is data.
    on_step : callable, optional
        Called with the number of steps as each one starts, for a progress bar.

    Returns
    -------
    Model
        Its `predictions` are those for `target`, and its `predict` takes new raw rows.

    Examples
    --------
    >>> import hdarepro
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = hdarepro.fit((X[::2], y[::2]), X[1::2], scale="source")
    >>> model.predictions.head(2)
       row  prediction
    0    1           0
    1    2           0
    """
    return predict(
        source,
        target,
        method=method,
        label=label,
        task=task,
        seed=seed,
        scores=scores,
        scale=scale,
        metric=metric,
        group=group,
        ignore=ignore,
        pair_by=pair_by,
        header=header,
        on_step=on_step,
    )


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
    scale: str = "auto",
    metric: str | None = None,
    group: str | int | None = None,
    ignore: Sequence[str | int] = (),
    pair_by: str = "auto",
    header: bool | None = None,
    on_step: OnStep = lambda total: None,
) -> Model:
    """Fit a model as `fit` does, and write its predictions to a file.

    Parameters
    ----------
    source, target : path, DataFrame or (X, y)
        As for `fit`.
    out : str or Path, optional
        The file to write, in the format of its suffix: .csv, .tsv, .json, .xlsx or .parquet. The
        first three may be followed by .gz, .bz2 or .xz. A file that is in the way is moved aside,
        unless it holds earlier predictions as they were written. An input is refused.
    method, label, task, seed, scores, scale, metric, group, ignore, pair_by, header, on_step
        As for `fit`.

    Returns
    -------
    Model
        The fitted model. Its `predictions` are what was written.

    Examples
    --------
    >>> from pathlib import Path
    >>> import hdarepro
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = hdarepro.predict((X[::2], y[::2]), X[1::2], method="nn", out="irises.csv")
    >>> Path("irises.csv").read_text().splitlines()[:2]
    ['row,prediction', '1,0']
    """
    path = None if out is None else Path(out).expanduser()
    if path:
        check_format(path)
    request = read_request(
        source,
        target,
        method=method,
        task=task,
        scale=scale,
        metric=metric,
        seed=seed,
        label=label,
        header=header,
        group=group,
        ignore=ignore,
        pair_by=pair_by,
    )
    if path:
        check_not_inputs([path], request.data.files)
    model = fit_model(request, scores, on_step)
    if path:
        write_files({path: file_contents(model, path, inert)})
    return model


def as_csv(model: Model) -> str:
    """The text that `predict` writes to a .csv file."""
    return as_text(model, inert)
