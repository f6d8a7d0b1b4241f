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
from hdarepro.reports.figures._canvas import BLUE, VERMILION, panels, series_styles
from hdarepro.reports.figures._request import EmbeddedRows, Request

REFITS = True
MAX_ROWS = 400  # of each domain
MAX_METHODS = 4
MAX_NAMED_CLASSES = 12

_DOMAINS: dict[str, dict[str, Any]] = {
    "Source": {"color": BLUE, "marker": "o", "fillstyle": "none"},
    "Target": {"color": VERMILION, "marker": "x"},
}


class View(NamedTuple):
    title: str
    domains: dict[str, Floats]  # the rows of Source, Target or both, in one space


def draw(request: Request) -> Figure:
    assert request.refit
    jobs = request.jobs().query("trial == 1")
    first = jobs.iloc[0]
    jobs = jobs[(jobs.task == first.task) & (jobs.variant == first.variant)]
    variant, task = request.variants[first.variant], Task(first.source, first.target)
    embeddings: dict[str, EmbeddedRows] = {}
    for method, name in zip(jobs.method, jobs.series, strict=True):
        if len(embeddings) == MAX_METHODS and not request.spec.methods:
            break
        if found := request.refit(variant, task, method):
            embeddings[name] = found
        elif request.spec.methods:
            raise InputError(f"{name} has no `embed`, so it has no space to show")
    if not embeddings:
        raise InputError("none of its methods has `embed`, so there is no space to show")

    is_one_type = variant.spec.source.features == variant.spec.target.features
    views = list(_views(embeddings, is_one_type))
    labels = dict(zip(_DOMAINS, next(iter(embeddings.values())).labels, strict=True))
    place = ", ".join(filter(None, [first.task, first.variant]))
    words = (
        f"t-SNE of the first trial of {place}: the source rows and the test rows, at most "
        f"{MAX_ROWS} of each. Above by domain, and below by true class, with the source hollow. "
        "Distances between clusters mean little."
    )
    note = request.note(words, shown=jobs)
    size = {"width": max(2.4, 6.5 / len(views)), "height": 2.3}
    figure, axes = panels(2 * len(views), request.title, note, columns=len(views), **size)
    _draw_views(axes, views, labels)
    return figure


def _views(embeddings: dict[str, EmbeddedRows], is_one_type: bool) -> Iterator[View]:
    source, target = next(iter(embeddings.values())).before
    if is_one_type and source.shape[1] == target.shape[1]:
        yield View("Before", {"Source": source, "Target": target})
    else:  # the domains have no space in common
        yield View("Source, before", {"Source": source})
        yield View("Target, before", {"Target": target})
    for name, embedding in embeddings.items():
        count = len(embedding.after)
        title = f"After {name}" if count == 1 else f"After {name} (space 1 of {count})"
        yield View(title, dict(zip(_DOMAINS, embedding.after[0], strict=True)))


def _draw_views(axes: list[Axes], views: list[View], labels: dict[str, Labels]) -> None:
    rng = np.random.default_rng(0)
    rows = {domain: rng.permutation(len(y))[:MAX_ROWS] for domain, y in labels.items()}
    classes = np.unique(np.concatenate(list(labels.values())))
    looks = dict(zip(classes.tolist(), series_styles(), strict=False))
    dots: dict[str, Any] = {"linestyle": "", "markersize": 3, "markeredgewidth": 0.6}
    for view, above, below in zip(views, axes[: len(views)], axes[len(views) :], strict=True):
        planes = _in_a_plane([X[rows[domain]] for domain, X in view.domains.items()])
        for domain, points in zip(view.domains, planes, strict=True):
            above.plot(*points.T, **dots, **_DOMAINS[domain])
            fill: Any = "none" if domain == "Source" else "full"
            for label, look in looks.items():
                own = points[labels[domain][rows[domain]] == label]
                below.plot(*own.T, fillstyle=fill, **dots, **look)
        above.set_title(view.title)
    for ax in axes:
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color="#BBBBBB")
    _add_key(axes[len(views) - 1], _DOMAINS)
    if len(looks) <= MAX_NAMED_CLASSES:
        _add_key(axes[-1], looks)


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


def _add_key(ax: Axes, looks: dict[Any, dict[str, Any]]) -> None:
    handles = [Line2D([], [], linestyle="", markersize=5, **look) for look in looks.values()]
    beside: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
    ax.legend(handles, list(map(str, looks)), fontsize=8, labelspacing=0.25, **beside)
