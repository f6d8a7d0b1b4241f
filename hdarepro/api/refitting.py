"""Fitting one stored trial again, to see the space that its method learns."""

import json
import logging
import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from hdarepro.config.fields import Task
from hdarepro.errors import InputError
from hdarepro.planning.columns import users_code
from hdarepro.planning.plan import Plan
from hdarepro.protocol.job import Job, training_of
from hdarepro.protocol.returns import checked_embeddings
from hdarepro.protocol.seeds import generator, seed_global_generators
from hdarepro.reports.figures import EmbeddedRows
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import JOB, Result

log = logging.getLogger(__name__)

TOLERANCE = 1.0  # points of accuracy, as in `verify`


def refit(
    result: Result, plan: Plan, variant: StoredVariant, task: Task, method: str
) -> EmbeddedRows | None:
    """The first trial, with the parameters that were chosen then. None without `embed`."""
    name = (*task, variant.label, method, 1)
    line = next(line for line in plan.lines if tuple(line.name.values()) == name)
    if not isinstance(job := line.work, Job):
        return None
    stored = result.trials.set_index(list(JOB)).loc[[name]].iloc[0]
    data, X_test, y_test = training_of(job, line.trial.source, line.trial.target)
    data = data.under_control(job.recipe.control, generator(job.seed, "control"))
    # The fit's warnings are already stored with the trial.
    with users_code(job.recipe.factory), warnings.catch_warnings(action="ignore"), _own_draws():
        model = job.recipe.make(_chosen(job, stored.selected), job.seed)
        if not hasattr(model, "embed"):
            return None
        seed_global_generators(job.seed)
        data.call(model.fit)
        returned = model.embed(data.X_source.copy(), X_test.copy())
        spaces = checked_embeddings(returned, len(data.X_source), len(X_test))
        accuracy = 100 * np.mean(np.asarray(model.predict(X_test.copy())) == y_test)
    if abs(accuracy - stored.accuracy) > TOLERANCE:
        scores = accuracy, stored.accuracy
        log.warning("warning: fitted again, %s scores %.1f, not the stored %.1f", line, *scores)
    return EmbeddedRows((data.X_source, X_test), spaces, (data.y_source, y_test))


@contextmanager
def _own_draws() -> Iterator[None]:
    """This is the user's process, so its global generators are put back as they were."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def _chosen(job: Job, selected: str) -> dict[str, Any]:
    """The grid's own values, of which trials.csv has only the JSON."""
    grid, chosen = job.recipe.search.grid if job.recipe.search else {}, {}
    for name, stored in json.loads(selected or "{}").items():
        by_json = {json.dumps(value, default=repr): value for value in grid.get(name, ())}
        if json.dumps(stored) not in by_json:
            raise InputError(f"the stored {name} = {stored} is no longer in the method's grid")
        chosen[name] = by_json[json.dumps(stored)]
    return chosen
