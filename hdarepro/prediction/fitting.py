"""`fit` and `predict`: from a labeled source and a barely labeled target to predictions."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hdarepro.datasets.files.spec import PairBy
from hdarepro.errors import InputError, option
from hdarepro.names import listing
from hdarepro.prediction import notes, output
from hdarepro.prediction.model import Fitted, Model, OnStep
from hdarepro.prediction.named import fit_named
from hdarepro.prediction.request import Reading, Request, read_request, with_choices
from hdarepro.prediction.with_labels import fit_with_labels
from hdarepro.prediction.without_labels import fit_without_labels
from hdarepro.protocol.draws import seeded_globals
from hdarepro.storage import check_not_inputs

log = logging.getLogger(__name__)


def fit(
    source: Any,
    target: Any = None,
    *,
    shares: Mapping[Any, float] | str | None = None,
    method: Any = None,
    label: str | int | None = None,
    task: str | None = None,
    seed: int | None = None,
    scores: bool = False,
    scale: str = "auto",
    metric: str | None = None,
    group: str | int | None = None,
    ignore: Sequence[str | int] = (),
    keep: Sequence[str | int] = (),
    categorical: Sequence[str | int] = (),
    pair_by: PairBy = "auto",
    header: bool | None = None,
    encoding: str | None = None,
    out: str | Path | None = None,
    on_step: OnStep = lambda total: None,
) -> Model:
    """Fit a model that labels a target's rows, from a labeled source and few target labels or none.

    By default it blends several classifiers. If some target rows have labels, it weighs them by
    cross-validation and estimates its accuracy.

    Parameters
    ----------
    source : path, DataFrame or (X, y)
        The labeled rows. A dict with `path` or `data` gives them a domain's other keys. Given
        alone, it is a config: a YAML file or a dict.
    target : path, DataFrame, (X, y) or X, optional
        The rows to label, in the same forms. An unlabeled row has an empty label, None or NaN.
    shares : dict, optional
        For a target without labels, its classes' rough shares, such as {"ill": 0.1}. The classes
        that are left out divide the rest as they do in the source.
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
        "auto" means "own", or "source" for a target of fewer than 30 rows. Without labels and a
        `method` it hedges between them, and refuses if many labels would rest on that guess.
    metric : {"accuracy", "balanced_accuracy", "macro_f1"}, optional
        What a method's `tune` maximises. With "balanced_accuracy" the default treats the classes
        as equally common, and with "macro_f1" it reports that too. Default: the config's.
    group : str or int, optional
        The column of subjects or sites. It is no feature, and a group's rows are held out
        together. Default: every id that repeats.
    ignore, keep, categorical : sequence of str or int, default=()
        Columns of either domain: those that are no features, those that are features though they
        would be left out, and those of categories that look like numbers.
    pair_by : {"auto", "name", "position", "none"}, default="auto"
        Which columns are the same feature in both domains. "auto" goes by name, or by position
        where there are no names, and distrusts names such as x0, x1 in tables of unequal width.
    header : bool, optional
        False for files whose first line is data.
    encoding : str, optional
        The text files' encoding, such as "cp1252". Default: UTF-8, or what a byte-order mark says.
    out : str or Path, optional
        A file to write the predictions to, as `predict` describes.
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
    path = None if out is None else Path(out).expanduser()
    if path:
        output.check_out(path)
    flags = {"group": group, "ignore": ignore, "keep": keep, "categorical": categorical}
    reading = Reading({"label": label, "header": header, "encoding": encoding}, flags, pair_by)
    request = read_request(source, target, method, task, reading)
    request = with_choices(request, scale, shares, metric, seed)
    if path:
        check_not_inputs([path], request.data.files)
    model = _model(request, scores, on_step)
    if path:
        output.write(model, request.data, path)
    return model


def predict(
    source: Any, target: Any = None, *, out: str | Path | None = None, **options: Any
) -> Model:
    """Fit a model as `fit` does, and write its predictions to a file.

    Parameters
    ----------
    source, target : path, DataFrame or (X, y)
        As for `fit`.
    out : str or Path, optional
        The file to write, in the format of its suffix: .csv, .tsv, .json, .xlsx or .parquet. The
        first three may be followed by .gz, .bz2 or .xz. A file that is in the way is moved aside,
        unless it holds the same target's earlier predictions, unedited. An input is refused.
    **options
        Any other argument of `fit`.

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
    return fit(source, target, out=out, **options)


def _model(request: Request, with_scores: bool, on_step: OnStep) -> Model:
    """Fit in one of three ways, and put the outcome in the user's terms."""
    data = request.data
    if len(data.spellings) < 2:
        raise InputError(
            f"every label is {listing(list(data.written.values()))}, and there must be two "
            f"classes or more; is {option('label')} the right column?"
        )
    with seeded_globals(request.seed), warnings.catch_warnings(record=True) as caught:
        fitted = _fit(request, on_step)
        sentences = [*notes.what_was_read(request, fitted.preparation), *fitted.notes]
        model = Model(
            fitted.name,
            fitted.method,
            data.coding.needing_only(fitted.preparation.columns),
            fitted.preparation,
            data.spellings,
            notes=[sentence for sentence in sentences if sentence],
            validation=fitted.validation,
            written={data.spellings[label]: text for label, text in data.written.items()},
        )
        model.predictions = output.predictions_table(model, data, fitted.labels, with_scores)

    raised = [str(warning.message).partition("\n")[0].rstrip(":") for warning in caught]
    if len(fitted.labels) > 1 and len(np.unique(fitted.labels)) == 1:
        raised.append(f"every row got the class {listing([data.written[fitted.labels[0].item()]])}")
    for text in dict.fromkeys(raised):
        log.warning("warning: %s", text)
    return model


def _fit(request: Request, on_step: OnStep) -> Fitted:
    if request.method:
        return fit_named(request, *request.method, on_step)
    if np.any(request.data.labeled):
        return fit_with_labels(request, on_step)
    return fit_without_labels(request, on_step)
