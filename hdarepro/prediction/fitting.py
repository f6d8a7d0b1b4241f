"""From a request to a model: choose one of three ways to fit, and put it in the user's terms."""

import logging
import warnings

import numpy as np

from hdarepro.errors import InputError
from hdarepro.methods.base.leaks import LeakWarning
from hdarepro.names import listing
from hdarepro.prediction import notes
from hdarepro.prediction.model import Fitted, Model, OnStep
from hdarepro.prediction.named import fit_named
from hdarepro.prediction.output import predictions_table
from hdarepro.prediction.request import Request
from hdarepro.prediction.with_labels import fit_with_labels
from hdarepro.prediction.without_labels import fit_without_labels
from hdarepro.protocol.seeds import seeded_globals

log = logging.getLogger(__name__)


def fit_model(request: Request, with_scores: bool, on_step: OnStep) -> Model:
    """Fit a model, label the target's rows with it, and log whatever looks wrong."""
    data = request.data
    for note in dict.fromkeys(data.source.notes + data.target.notes):
        log.warning("%s", note)
    if len(data.spellings) < 2:
        raise InputError(
            f"every label is {listing(list(data.written.values()))}, and there must be two "
            "classes or more; is --label the right column?"
        )

    with seeded_globals(request.seed), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore", LeakWarning)  # `notes.doubts` names the column
        fitted = _fit(request, on_step)
        model = _model(request, fitted)
        model.predictions = predictions_table(model, data, fitted.labels, with_scores)

    raised = [str(warning.message).partition("\n")[0].rstrip(":") for warning in caught]
    for text in dict.fromkeys([*notes.doubts(data, fitted), *raised]):
        log.warning("warning: %s", text)
    return model


def _fit(request: Request, on_step: OnStep) -> Fitted:
    if request.method:
        return fit_named(request, *request.method, on_step)
    if np.any(request.data.labeled):
        return fit_with_labels(request, on_step)
    return fit_without_labels(request, on_step)


def _model(request: Request, fitted: Fitted) -> Model:
    data, preparation = request.data, fitted.preparation
    sentences = [*fitted.first_notes, *notes.what_was_read(request, preparation), *fitted.notes]
    return Model(
        fitted.name,
        fitted.method,
        data.coding.needing_only(preparation.columns),
        preparation,
        data.spellings,
        notes=[sentence for sentence in sentences if sentence],
        validation=fitted.validation,
        embedding=fitted.embedding,
        written={data.spellings[label]: text for label, text in data.written.items()},
    )
