"""Both domains before and after adaptation, by t-SNE. It fits the first trial again."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from hdarepro.arrays import Floats, Labels
from hdarepro.config.fields import Task
from hdarepro.errors import InputError
from hdarepro.reports.figures.brief import Brief, EmbeddedRows, Look, series_looks
from hdarepro.reports.figures.canvas import GREEN, add_legend, panels
from hdarepro.reports.tables.table import MARKS

MAX_ROWS = 400  # of each domain
MAX_METHODS = 4
MAX_NAMED_CLASSES = 20
_NARROWEST = 1.3  # inches of a panel

_DOMAINS: dict[str, dict[str, Any]] = {
    "Source": {"color": "black", "marker": "o", "fillstyle": "none"},
    "Target": {"color": GREEN, "marker": "x"},
}


class View(NamedTuple):
    """One space, which is drawn twice: by domain, and by class."""

    title: str
    domains: dict[str, Floats]  # the rows of Source, Target or both, in one space


def draw(brief: Brief) -> Figure:
    """Draw the first task's rows as they were given, and in each method's space."""
    assert brief.refit
    jobs = brief.jobs().query("trial == 1")
    columns = zip(jobs.variant, jobs.method, strict=True)
    jobs = jobs[[not brief.variants[v].spec.methods[name].control for v, name in columns]]
    if jobs.empty:
        raise InputError("a control has a spoiled source, so it has no space to show")
    first = jobs.iloc[0]
    jobs = jobs[(jobs.task == first.task) & (jobs.variant == first.variant)]
    variant, task = brief.variants[first.variant], Task(first.source, first.target)
    embeddings: dict[str, EmbeddedRows] = {}
    for method, name in zip(jobs.method, jobs.series, strict=True):
        if len(embeddings) == MAX_METHODS and not brief.spec.methods:
            break
        if found := brief.refit(variant, task, method):
            embeddings[name] = found
        elif brief.spec.methods:
            raise InputError(f"{name} has no `embed`, so it has no space to show")
    if not embeddings:
        raise InputError("none of its methods has `embed`, so there is no space to show")

    is_one_type = variant.spec.source.features == variant.spec.target.features
    views = list(_views(embeddings, is_one_type))
    labels = dict(zip(_DOMAINS, next(iter(embeddings.values())).labels, strict=True))
    place = ", ".join(filter(None, [first.task, first.variant]))
    words = (
        f"t-SNE of the first trial of {place}: the source rows and the test rows, at most "
        f"{MAX_ROWS} of each. Each space is shown by domain, and by true class with the source "
        "hollow. Distances between clusters mean little."
    )
    note = brief.note(words, shown=jobs)
    figure, pairs = _paired_panels(brief, len(views), note)

    classes = np.unique(np.concatenate(list(labels.values()))).tolist()
    looks = dict(zip(classes, series_looks(), strict=False))
    _draw_views(pairs, views, labels, looks)
    marks = first.task.removeprefix(first.task.rstrip(MARKS + " "))
    for (by_domain, _), view in zip(pairs, views, strict=True):
        by_domain.set_title(view.title + marks)
    key = dict(_DOMAINS)
    if len(classes) <= MAX_NAMED_CLASSES:
        for name, look in zip(
            brief.class_names(first.variant, classes), looks.values(), strict=True
        ):
            key[f"{name} (class)" if name in key else name] = look
    handles = {name: Line2D([], [], ls="", markersize=4.5, **look) for name, look in key.items()}
    add_legend(figure, handles)
    return figure


def _paired_panels(brief: Brief, n_views: int, note: str) -> tuple[Figure, list[tuple[Axes, Axes]]]:
    """Return two panels for each view: one above the other or, if narrow, side by side."""
    total = brief.width or max(2.4 * n_views, 6.5)
    is_wide = total >= _NARROWEST * n_views
    columns = n_views if is_wide else 2
    size = {"width": total / columns, "height": min(total / columns, 2.3)}
    figure, axes = panels(2 * n_views, brief.title, note, columns=columns, **size)
    halves = (axes[:n_views], axes[n_views:]) if is_wide else (axes[::2], axes[1::2])
    return figure, list(zip(*halves, strict=True))


def _views(embeddings: dict[str, EmbeddedRows], is_one_type: bool) -> Iterator[View]:
    source, target = next(iter(embeddings.values())).before
    if is_one_type and source.shape[1] == target.shape[1]:
        yield View("Before", {"Source": source, "Target": target})
    else:  # the domains have no space in common
        yield View("Source, before", {"Source": source})
        yield View("Target, before", {"Target": target})
    for name, embedding in embeddings.items():
        count = len(embedding.after)
        title = f"After {name}" if count == 1 else f"After {name} (1 of {count})"
        yield View(title, dict(zip(_DOMAINS, embedding.after[0], strict=True)))


def _draw_views(
    pairs: list[tuple[Axes, Axes]],
    views: list[View],
    labels: dict[str, Labels],
    looks: dict[Any, Look],
) -> None:
    rng = np.random.default_rng(0)
    rows = {domain: rng.permutation(len(y))[:MAX_ROWS] for domain, y in labels.items()}
    dots: dict[str, Any] = {"linestyle": "", "markersize": 2.6, "markeredgewidth": 0.5}
    for view, (by_domain, by_class) in zip(views, pairs, strict=True):
        planes = _in_a_plane([X[rows[domain]] for domain, X in view.domains.items()])
        for domain, points in zip(view.domains, planes, strict=True):
            by_domain.plot(*points.T, **dots, **_DOMAINS[domain])
            fill: Any = "none" if domain == "Source" else "full"
            for label, look in looks.items():
                own = points[labels[domain][rows[domain]] == label]
                by_class.plot(*own.T, fillstyle=fill, **dots, **look)
        for ax in (by_domain, by_class):
            ax.set(xticks=[], yticks=[])
            ax.spines[:].set(visible=True, color="#BBBBBB")


def _in_a_plane(parts: list[Floats]) -> list[Floats]:
    """One t-SNE of all the parts' rows."""
    from sklearn.manifold import TSNE  # slow to import

    X = np.vstack(parts)
    if len(X) < 4 or not np.ptp(X, axis=0).any():
        plane = np.zeros((len(X), 2))
    else:
        start = "pca" if X.shape[1] > 1 else "random"
        tsne = TSNE(perplexity=min(30, (len(X) - 1) / 3), init=start, random_state=0)
        plane = tsne.fit_transform(X / np.abs(X).max())  # it works in single precision
    return np.split(plane, np.cumsum([len(part) for part in parts])[:-1])
