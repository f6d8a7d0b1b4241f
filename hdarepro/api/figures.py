"""Figures from results."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from hdarepro.analysis.narrowing import narrowed
from hdarepro.api.loading import GivenResults, Names, gather, listed, listed_tasks
from hdarepro.config.fields import Task
from hdarepro.errors import InputError
from hdarepro.reports.canvas import FORMS, Drawing
from hdarepro.reports.figures import EmbeddedRows, Refit, draw_figure
from hdarepro.results.manifest import StoredFigure, StoredVariant
from hdarepro.results.stored import Result
from hdarepro.storage import write_files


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
        from hdarepro.api.refitting import refit
        from hdarepro.planning.stored import plan_again

        (part,) = narrowed([result], [method], [task], [variant.label] if variant.label else None)
        return refit(result, plan_again(part, config_folder), variant, task, method)

    return refit_one
