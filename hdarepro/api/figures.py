"""Figures from results."""

import json
import logging
import random
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hdarepro.analysis.narrowing import narrowed
from hdarepro.api.results import GivenResults, Names, gather, listed, listed_tasks
from hdarepro.config.fields import Task
from hdarepro.errors import InputError
from hdarepro.planning.columns import users_code
from hdarepro.planning.plan import Plan
from hdarepro.protocol.job import Job, training_of
from hdarepro.protocol.seeds import generator, seed_global_generators
from hdarepro.reports.figures import EmbeddedRows, Refit, draw_figure
from hdarepro.reports.figures._canvas import FORMS, Drawing
from hdarepro.results.manifest import StoredFigure, StoredVariant
from hdarepro.results.stored import JOB, Result
from hdarepro.storage import write_files
from hdarepro.usercode.output_checks import checked_embeddings


def figure(
    results: GivenResults,
    kind: str,
    *,
    out: str | PathLike[str] | None = None,
    title: str | None = None,
    metric: str | None = None,
    methods: Names = None,
    tasks: Names = None,
    variants: str | Sequence[str] | None = None,
    published: str | None = None,
    supporting: bool = False,
    config_folder: str | PathLike[str] = ".",
) -> Drawing:
    """Draw a figure. It shows itself in a notebook, and its `figure` is matplotlib's.

    Parameters
    ----------
    results : a result or its folder; for `ranks` and `time`, also several.
    kind : such as ranks, time, heatmap, confusion, tsne, sweep, rounds or grid.
    out : a .pdf or .png file to write. A name with neither ending gets both.
    title : the heading; "" for none. Default: the experiment's.
    metric : a score, or a diagnostic such as epsilon. Default: the experiment's own.
    methods, tasks, variants : draw only these.
    published : a paper's plotted points to draw beside ours, such as yan2017/2a.
    supporting : also take a folder's supporting runs.
    config_folder : where the config's relative paths start, for a figure that fits a trial again.
    """
    paths = {} if out is None else file_names(out)
    found, _ = gather(results, supporting)
    spec = StoredFigure(
        name=kind,
        kind=kind,
        title=title,
        metric=metric,
        methods=listed(methods),
        tasks=listed_tasks(tasks),
        published=published,
    )
    found = narrowed(found, variants=[variants] if isinstance(variants, str) else variants)
    drawing = draw_figure(found, spec, _refit_of(found[0], Path(config_folder)))
    write_files({path: drawing.files[form] for form, path in paths.items()})
    return drawing


def file_names(out: str | PathLike[str]) -> dict[str, Path]:
    """The files that `out` stands for, by form."""
    path = Path(out).expanduser()
    ending = path.suffix.lower().removeprefix(".")
    if ending in FORMS:
        return {ending: path}
    if path.is_dir() or ending.isalpha():
        raise InputError(f"cannot write a figure to {out}; name a .pdf or .png file")
    return {form: path.with_name(f"{path.name}.{form}") for form in FORMS}


def _refit_of(result: Result, config_folder: Path) -> Refit:
    """The data and the methods are loaded only if a figure asks for a fit."""

    def refit_one(variant: StoredVariant, task: Task, method: str) -> EmbeddedRows | None:
        from hdarepro.api.figures import refit
        from hdarepro.planning.replan import plan_again

        (part,) = narrowed([result], [method], [task], [variant.label] if variant.label else None)
        return refit(result, plan_again(part, config_folder), variant, task, method)

    return refit_one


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
