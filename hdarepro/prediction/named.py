"""A method that the user names, checked and tuned as `run` would check and tune it."""

from dataclasses import replace
from functools import partial
from typing import Any

from hdarepro.arrays import Floats
from hdarepro.config.columns import check_column, check_suitability
from hdarepro.config.spec import Column
from hdarepro.datasets.preprocess import OWN_AXES, has_pca, standard_steps
from hdarepro.errors import InputError, located, option
from hdarepro.methods import METHODS
from hdarepro.methods.base import Linear, Setting, Sizes
from hdarepro.prediction import notes
from hdarepro.prediction.model import Fitted, OnStep
from hdarepro.prediction.preparation import prepare_rows, takes_source_scale
from hdarepro.prediction.request import Request
from hdarepro.protocol.draws import derive_seed, generator
from hdarepro.protocol.selection import Training, fit_selected
from hdarepro.usercode.adapters import checked_predictions
from hdarepro.usercode.factory import users_code


def fit_named(request: Request, name: str, column: Column, on_step: OnStep) -> Fitted:
    """Prepare the rows that the method takes, refuse it if they do not suit it, and fit it."""
    _check_is_plain(name, column)
    with located(name):
        checked = check_column(name, column, request.folder)
    specimen, data = checked.model, request.data

    needs_one_space = "equal_widths" in getattr(specimen, "requires", ())
    shared_only = bool(data.columns.in_source) and (needs_one_space or not data.labeled.any())
    rows = prepare_rows(request, shared_only=shared_only)
    on_source_scale = takes_source_scale(request, rows)
    width = min(rows.X_source.shape[1], rows.X_target.shape[1])
    steps = () if request.has_steps else _further_steps(specimen, column, width)
    source_scale = rows.source_scale.then(*steps)
    target_scale = rows.target_scale(on_source_scale).then(*steps)
    X_source, X_target = source_scale(rows.X_source), target_scale(rows.X_target)
    training = _shuffled(request, X_source, X_target)

    counts = len(X_source), len(training.X_labeled), len(training.X_unlabeled)
    sizes = Sizes(*counts, X_source.shape[1], X_target.shape[1], len(rows.classes))
    recipe = checked.recipe_for(sizes)
    two_spaces = None if rows.n_shared else "no column is shared"
    try:
        two_spaces = OWN_AXES if has_pca(request.all_steps) else two_spaces
        check_suitability(recipe, specimen, sizes, two_spaces, "label some target rows")
    except InputError as error:
        raise InputError(" ".join([f"{name}: {error}.", *notes.other_pairing(data)])) from None

    on_step(1)
    # scikit-learn takes seeds of 32 bits.
    seed = request.seed if request.seed < 2**32 else derive_seed(request.seed)
    with users_code(recipe.factory):
        make = partial(recipe.make, seed=seed)
        chosen, method = fit_selected(make, recipe.search, training, request.metric)
        labels = checked_predictions(method.predict(X_target.copy()), len(X_target), rows.classes)

    heading = column.label or getattr(method, "heading", "") or type(method).__name__
    tuning = f", with {chosen} by {recipe.search.by}" if recipe.search else ""
    remarks = [f"Method: {heading}, as asked{tuning}.", getattr(method, "note_", "")]
    if on_source_scale and not getattr(method, "scales_each_domain", False):
        remarks.append(notes.on_source_scale(request))
    elif shared_only and request.scale == "auto" and not on_source_scale and not request.has_steps:
        remarks.append(notes.on_own_scale())
    if request.metric != "accuracy" and not recipe.search:
        remarks.append(f"The metric {request.metric} has no effect, since nothing is tuned.")
    remarks.append(notes.not_the_default() if data.labeled.any() else notes.NO_LABELS)
    preparation = replace(rows.preparation, scale=target_scale)
    return Fitted(heading, method, preparation, labels, remarks)


def _check_is_plain(name: str, column: Column) -> None:
    if column.is_oracle:
        fault = "uses the test labels"
    elif column.control:
        fault = "spoils the source on purpose"
    elif column.predictions or column.quoted:
        fault = "holds results that were made elsewhere"
    else:
        return
    raise InputError(
        f"column '{name}' {fault}, so it cannot label new data; give {option('method')} one of: "
        f"auto, {', '.join(METHODS)}"
    )


def _further_steps(method: Any, column: Column, width: int) -> tuple[str, ...]:
    """What follows the z-scoring, so that the rows suit the method.

    Centred rows need a constant beside them if it has no intercept, or makes unit rows itself.
    """
    if column.train_on:
        return ()
    if getattr(method, "setting", None) == Setting.HOMOGENEOUS:
        return ("bias",)
    return (*standard_steps(width)[1:], *(["bias"] if isinstance(method, Linear) else []))


def _shuffled(request: Request, X_source: Floats, X_target: Floats) -> Training:
    """The rows in a random order, or the folds would follow that of the files."""
    data, rng = request.data, generator(request.seed, "row order")
    source_order = rng.permutation(len(data.source.y))
    labeled_order = rng.permutation(len(data.target.y))
    return Training(
        X_source[source_order],
        data.source.y[source_order],
        X_target[~data.labeled],
        X_target[data.labeled][labeled_order],
        data.target.y[labeled_order],
        (request.groups.source[source_order], request.groups.target[labeled_order]),
    )
