"""Drawing figures from results, and fitting a trial again for a figure that needs its model."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hdarepro.analysis.narrowing import narrowed
from hdarepro.api.results import (
    GivenResults,
    Names,
    gather,
    listed,
    listed_tasks,
    listed_variants,
)
from hdarepro.config.experiment import inches
from hdarepro.config.fields import Task
from hdarepro.errors import InputError, located
from hdarepro.reports.figures import draw_figure
from hdarepro.reports.figures.brief import EmbeddedRows
from hdarepro.reports.figures.canvas import FORMS, Drawing
from hdarepro.results.manifest import StoredFigure, StoredVariant
from hdarepro.results.stored import Result
from hdarepro.results.tables import JOB
from hdarepro.storage import write_files

if TYPE_CHECKING:
    from hdarepro.planning.plan import Plan

log = logging.getLogger(__name__)

TOLERANCE = 1.0  # points of accuracy, as in `verify`


def figure(
    results: GivenResults,
    kind: str,
    *,
    out: str | PathLike[str] | None = None,
    title: str | None = None,
    width: float | str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    class_names: Mapping[Any, str] | str | None = None,
    metric: str | None = None,
    methods: Names = None,
    tasks: Names = None,
    variants: str | Sequence[str] | None = None,
    published: str | None = None,
    supporting: bool = False,
    mean: bool = False,
    config_folder: str | Path | None = None,
) -> Drawing:
    """Draw a figure from stored results.

    Parameters
    ----------
    results : RunResult, path, or list of these
        One result or its folder. `ranks` and `time` also take several.
    kind : {"sweep", "rounds", "grid", "heatmap", "confusion", "ranks", "time", "tsne"}
        What to draw; docs/tables-and-figures.md says what each shows and needs.
    out : str or path, default=None
        A .pdf or .png file to write. A name with neither ending gets both.
    title : str, default=None
        The heading; by default the experiment's. With "", neither it nor the caption is drawn.
    width : {"column", "page"}, str or float, default=None
        One column of a two-column paper (3.3 inches), both (6.9), a length such as "12cm", or
        inches. The text then has the size for print. By default, as wide as the panels need.
    xlabel, ylabel : str, default=None
        Other labels for the axes, in which $...$ is maths.
    class_names : dict or str, default=None
        For `confusion` and `tsne`, such as {1: "cat", 2: "dog"} or "1=cat,2=dog".
    metric : str, default=None
        A score, or a diagnostic such as epsilon. By default the experiment's own.
    methods, tasks, variants : str or list of str, default=None
        Draw only these. The methods are drawn in the order given.
    published : str, default=None
        A paper's plotted points to draw beside ours, such as "yan2017/2a".
    supporting : bool, default=False
        Also take a folder's supporting runs.
    mean : bool, default=False
        In `sweep` and `rounds`, draw the mean over the tasks, in place of a panel for each.
    config_folder : str or path, default=None
        Where the config's relative paths start, if it has moved. `tsne` fits a trial again.

    Returns
    -------
    Drawing
        It shows itself in a notebook. Its `figure` is matplotlib's, and its `caption` and
        `latex_caption` say what is shown.

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", trials=1, methods=["svm", "softmax"], jobs=1)
    >>> drawing = hdarepro.figure(result, "ranks", title="", width="column", out="ranks.pdf")
    >>> print(drawing.caption)
    Mean ranks by accuracy. A bar joins methods that are not told apart. ...
    """
    paths = {} if out is None else file_names(out)
    if width is not None:
        with located("width", ValueError):
            inches(width)
    spec = StoredFigure(
        name=kind,
        kind=kind,
        title=title,
        width=width,
        xlabel=xlabel,
        ylabel=ylabel,
        class_names=_class_names(class_names),
        metric=metric,
        methods=listed(methods),
        tasks=listed_tasks(tasks),
        published=published,
        mean=mean,
        variants=listed_variants(variants),
    )
    found, _ = gather(results, supporting)
    drawing = draw_figure(found, spec, partial(_refit_stored, found[0], config_folder))
    write_files({path: drawing.files[form] for form, path in paths.items()})
    return drawing


def file_names(out: str | PathLike[str]) -> dict[str, Path]:
    """Return the files that `out` stands for, by form."""
    path = Path(out).expanduser()
    ending = path.suffix.lower().removeprefix(".")
    if ending in FORMS:
        return {ending: path}
    if path.is_dir() or ending.isalpha():
        raise InputError(f"cannot write a figure to {out}; name a .pdf or .png file")
    return {form: path.with_name(f"{path.name}.{form}") for form in FORMS}


def _class_names(given: Mapping[Any, str] | str | None) -> dict[str, str] | None:
    if given is None:
        return None
    if isinstance(given, Mapping):
        return {str(label): str(name) for label, name in given.items()}
    pairs = [text.partition("=") for text in listed(given) or ()]
    if not all(name for _, _, name in pairs):
        raise InputError(f"write the classes' names as 1=cat,2=dog, not as '{given}'")
    return {label.strip(): name.strip() for label, _, name in pairs}


def _refit_stored(
    result: Result,
    config_folder: str | Path | None,
    variant: StoredVariant,
    task: Task,
    method: str,
) -> EmbeddedRows | None:
    """Load the data and the code of one stored cell, and `refit` it."""
    from hdarepro.planning.plan import plan_again  # the methods are slow to import

    (part,) = narrowed([result], [method], [task], [variant.label] if variant.label else None)
    return refit(result, plan_again(part, config_folder), variant, task, method)


def refit(
    result: Result, plan: "Plan", variant: StoredVariant, task: Task, method: str
) -> EmbeddedRows | None:
    """Run a task's first trial again, and return its rows before and after the method's `embed`."""
    from hdarepro.protocol.job import Job, measure, training_of  # the methods are slow to import
    from hdarepro.usercode.adapters import checked_embeddings
    from hdarepro.usercode.factory import users_code

    name = (*task, variant.label, method, 1)
    line = next(line for line in plan.lines if tuple(line.name.values()) == name)
    job, domains, fits = line.work, (line.trial.source, line.trial.target), []
    if not isinstance(job, Job):  # a file of predictions
        return None
    with users_code(job.recipe.factory), warnings.catch_warnings(action="ignore"):
        if not hasattr(job.recipe.first_candidate(), "embed"):
            return None
        found = measure(job, *domains, on_fit=lambda *fit: fits.append(fit))
        ((model, data),), (_, X_test, y_test) = fits, training_of(job, *domains)
        returned = model.embed(data.X_source.copy(), X_test.copy())
        spaces = checked_embeddings(returned, len(data.X_source), len(X_test))
    scores = found.scores["accuracy"], result.trials.set_index(list(JOB)).accuracy[name]
    if abs(scores[0] - scores[1]) > TOLERANCE:
        log.warning("warning: fitted again, %s scores %.1f, not the stored %.1f", line, *scores)
    return EmbeddedRows((data.X_source, X_test), spaces, (data.y_source, y_test))
