"""A method that the user names, checked and tuned as `run` would check and tune it."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any

from hdarepro.arrays import Floats
from hdarepro.config.spec import Column
from hdarepro.errors import InputError, located
from hdarepro.methods import METHODS, Vote
from hdarepro.methods.base import Setting, Sizes
from hdarepro.planning.columns import check_column
from hdarepro.planning.suitability import check_suitability
from hdarepro.prediction import notes
from hdarepro.prediction.model import Fitted, OnStep
from hdarepro.prediction.preparation import Rows, Scale, prepare_rows, takes_source_scale
from hdarepro.prediction.request import Request
from hdarepro.protocol.seeds import derive_seed, generator
from hdarepro.protocol.selection import fit_selected
from hdarepro.protocol.training import Training
from hdarepro.usercode.factory import users_code
from hdarepro.usercode.output_checks import checked_embeddings, checked_predictions


def fit_named(request: Request, name: str, column: Column, on_step: OnStep) -> Fitted:
    """Prepare the rows that the method takes, refuse it if they do not suit it, and fit it."""
    _check_is_plain(name, column)
    with located(name):
        checked = check_column(name, column, request.folder)
    specimen, data = checked.model, request.data

    needs_one_space = "equal_widths" in getattr(specimen, "requires", ())
    shared_only = bool(data.columns.shared) and (needs_one_space or not data.labeled.any())
    rows = prepare_rows(request, shared_only=shared_only)
    source_scale, target_scale, on_source_scale = _scales(request, rows, specimen, column)
    X_source, X_target = source_scale(rows.X_source), target_scale(rows.X_target)
    training = _shuffled(request, X_source, X_target)

    counts = len(X_source), len(training.X_labeled), len(training.X_unlabeled)
    sizes = Sizes(*counts, X_source.shape[1], X_target.shape[1], len(rows.classes))
    recipe = checked.recipe_for(sizes)
    try:
        check_suitability(recipe, specimen, sizes, request.all_steps, "label some target rows")
    except InputError as error:
        raise InputError(" ".join([f"{name}: {error}.", *notes.other_pairing(data)])) from None
    if needs_one_space and not data.columns.shared:
        warnings.warn(f"no column is shared, so {name} pairs them by position", stacklevel=1)

    on_step(1)
    # scikit-learn takes seeds of 32 bits.
    seed = request.seed if request.seed < 2**32 else derive_seed(request.seed)
    with users_code(recipe.factory):
        make = partial(recipe.make, seed=seed)
        chosen, method = fit_selected(make, recipe.search, training, request.metric)
        labels = checked_predictions(method.predict(X_target.copy()), len(X_target), rows.classes)
        embedding = []
        if hasattr(method, "embed"):
            pairs = method.embed(X_source, X_target)
            embedding = checked_embeddings(pairs, len(X_source), len(X_target))

    heading = column.label or getattr(method, "heading", "") or type(method).__name__
    tuning = f", with {chosen} by {recipe.search.by}" if recipe.search else ""
    remarks = [f"Method: {heading}, as asked{tuning}.", getattr(method, "note_", "")]
    if on_source_scale:
        remarks.append(notes.on_source_scale(request))
    elif shared_only and request.scale == "auto" and not request.has_steps:
        remarks.append(notes.OWN_SCALE_OF_VOTE if isinstance(method, Vote) else notes.OWN_SCALE)
    if request.metric != "accuracy" and not recipe.search:
        remarks.append(f"The metric {request.metric} has no effect, since nothing is tuned.")
    remarks.append(notes.NOT_THE_DEFAULT if data.labeled.any() else notes.NO_LABELS)
    preparation = replace(rows.preparation, scale=target_scale)
    return Fitted(heading, method, preparation, labels, remarks, embedding=embedding)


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
        f"column '{name}' {fault}, so it cannot label new data; pass --method with one of: "
        f"auto, {', '.join(METHODS)}"
    )


def _scales(request: Request, rows: Rows, method: Any, column: Column) -> tuple[Scale, Scale, bool]:
    """The source's scale, the target's, and whether the target's follows the source's."""
    if isinstance(method, Vote) and request.scale == "source":
        raise InputError("the vote always z-scores each domain by itself; leave out --scale source")
    on_source = takes_source_scale(request, rows) and not isinstance(method, Vote)
    source, target = rows.source_scale, rows.target_scale(on_source)
    if getattr(method, "setting", None) == Setting.HOMOGENEOUS or column.train_on:
        return source, target, on_source
    # The penalties of the methods across feature types suit rows of length 1.
    return source.with_unit_rows(), target.with_unit_rows(), on_source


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
    )
