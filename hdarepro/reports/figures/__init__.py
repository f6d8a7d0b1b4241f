"""Figures. Only the kinds import matplotlib, as that is slow."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hdarepro.analysis.narrowing import narrowed
from hdarepro.config.experiment import Experiment, FigureSpec
from hdarepro.errors import InputError, check_known
from hdarepro.papers.library import plotted_points
from hdarepro.reports.figures.brief import Brief, Refit, method_looks
from hdarepro.results.manifest import StoredFigure
from hdarepro.results.stored import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hdarepro.reports.figures.canvas import Drawing

log = logging.getLogger(__name__)


class Kind(NamedTuple):
    """A kind of figure. Both its functions raise InputError for a figure that cannot be drawn."""

    draw: Callable[[Brief], "Figure"]
    check: Callable[[Experiment], None] = lambda experiment: None  # before any work
    shows_published: bool = False
    refits: bool = False


def kinds() -> dict[str, Kind]:
    """Return the kinds of figure, by name."""
    from hdarepro.reports.figures import confusion, curves, grids, ranks, time, tsne

    return {
        "sweep": Kind(curves.draw_sweep, curves.check_sweep, shows_published=True),
        "rounds": Kind(curves.draw_rounds, shows_published=True),
        "grid": Kind(grids.draw_grid, grids.check_grid),
        "heatmap": Kind(grids.draw_heatmap, grids.check_heatmap),
        "confusion": Kind(confusion.draw),
        "ranks": Kind(ranks.draw, ranks.check),
        "time": Kind(time.draw),
        "tsne": Kind(tsne.draw, refits=True),
    }


def check_figure(experiment: Experiment, spec: FigureSpec) -> None:
    """Refuse a config's figure that its experiment could not give."""
    _kind(spec.kind, spec.published).check(experiment)


def draw_figures(result: Result, refit: Refit | None = None) -> Iterator["Drawing"]:
    """The figures that the result's config asks for. One that cannot be drawn costs a note."""
    for spec in result.manifest.config.figures:
        try:
            if refit is None and _kind(spec.kind).refits:
                yield from _as_stored(result, spec)
            else:
                yield draw_figure([result], _within(result, spec), refit)
        except InputError as error:
            log.warning("figure %s: %s", spec.name, error)


def draw_figure(
    results: Sequence[Result], spec: StoredFigure, refit: Refit | None = None
) -> "Drawing":
    """Draw one figure. `refit` is needed only by a kind that fits a trial again."""
    from hdarepro.reports.figures.canvas import Drawing, relabel, styled, wrap_labels

    kind = _kind(spec.kind, spec.published)
    shown = narrowed(results, spec.methods, spec.tasks, spec.variants)
    _check_not_quoted(results, spec.methods or [])
    brief = Brief(shown, spec, refit, method_looks(results))
    with styled(for_print=spec.width is not None):
        figure = kind.draw(brief)
        for axis, label in (("x", spec.xlabel), ("y", spec.ylabel)):
            if label is not None:
                relabel(figure, axis, label)
        wrap_labels(figure)
        return Drawing.of(figure, f"figure_{spec.name}", brief.title)


def _check_not_quoted(results: Sequence[Result], methods: list[str]) -> None:
    computed = {name for result in results for name in result.trials.method.unique()}
    if quoted := [name for name in methods if name not in computed]:
        raise InputError(f"'{quoted[0]}' is quoted, so it has no trials to draw; leave it out")


def _kind(name: str, published: str | None = None) -> Kind:
    kind = kinds()[check_known("kind", name, kinds())]
    if published is not None:
        if not kind.shows_published:
            raise InputError(f"a {name} figure cannot show `published` points")
        plotted_points(published)
    return kind


def _within(result: Result, spec: StoredFigure) -> StoredFigure:
    """The figure less the methods and tasks that a flag kept out of the run."""
    specs = [variant.spec for variant in result.manifest.variants]
    methods = [name for name in spec.methods or () if any(name in s.methods for s in specs)]
    tasks = [task for task in spec.tasks or () if any(task in s.tasks for s in specs)]
    return spec.model_copy(
        update={"methods": methods or spec.methods, "tasks": tasks or spec.tasks}
    )


def _as_stored(result: Result, spec: StoredFigure) -> Iterator["Drawing"]:
    """A figure that needs a fit is taken from the files that `run` wrote."""
    from hdarepro.reports.figures.canvas import FORMS, Drawing

    stem = f"figure_{spec.name}"
    paths = {form: result.folder / f"{stem}.{form}" for form in FORMS} if result.folder else {}
    if paths and all(path.is_file() for path in paths.values()):
        files = {form: path.read_bytes() for form, path in paths.items()}
        yield Drawing(stem, spec.title or result.manifest.title, files)
