"""What a kind of figure is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from hdarepro.analysis.headings import headings
from hdarepro.arrays import Floats, Labels
from hdarepro.config.fields import Task
from hdarepro.config.figure import inches
from hdarepro.datasets.catalogue import dataset_files, find_dataset
from hdarepro.errors import InputError, check_known
from hdarepro.reports.figures._looks import Look
from hdarepro.reports.tables.notes import METRIC_NAMES, marks_of
from hdarepro.reports.tables.table import FALLBACK, ORACLE, READING, marked
from hdarepro.results.manifest import StoredFigure, StoredVariant
from hdarepro.results.stored import Result

MAX_PANELS = 24

_AXIS_NAMES = {metric: f"{name} (%)" for metric, name in METRIC_NAMES.items()} | {
    "epsilon": "Relative residual ε",
    "rho": "ρ",
    "round": "Round",
    "classes": "Classes",
    "labeled_per_class": "Target labels per class",
    "per_class": "Source rows per class",
    "subset": "Target rows",
}


class EmbeddedRows(NamedTuple):
    """The source rows and the test rows of one trial. Each pair is (source, target)."""

    before: tuple[Floats, Floats]
    after: list[tuple[Floats, Floats]]  # some methods have several spaces
    labels: tuple[Labels, Labels]


# Fits a method on the first trial of a task. None: the method has no space of its own to show.
Refit = Callable[[StoredVariant, Task, str], EmbeddedRows | None]


@dataclass(frozen=True)
class Request:
    """The results that a figure is drawn from, and what was asked of it."""

    results: list[Result]  # already cut down to the figure's methods and tasks
    spec: StoredFigure
    refit: Refit | None
    looks: dict[str, Look]  # by column

    @property
    def result(self) -> Result:
        """The one result of a kind of figure that cannot show several."""
        if len(self.results) > 1:
            raise InputError(
                f"a {self.spec.kind} figure shows one experiment; name its folder, "
                f"such as {self.results[0].folder or self.results[0].name}"
            )
        return self.results[0]

    @property
    def title(self) -> str:
        if self.spec.title is not None:
            return self.spec.title
        count = len(self.results)
        return self.result.manifest.title if count == 1 else f"{count} experiments"

    @property
    def width(self) -> float | None:
        """The whole figure's width in inches, if one was asked for."""
        return None if self.spec.width is None else inches(self.spec.width)

    @property
    def methods(self) -> list[str]:
        """The columns' ids, in the order in which they were asked for."""
        return self.spec.methods or list(headings(self.result.manifest))

    @property
    def metric(self) -> str:
        return self.spec.metric or self.result.manifest.variants[0].spec.metric

    def jobs(self) -> pd.DataFrame:
        """Return the rows of `trials` with a score, with the names of their `task` and `series`.

        The names carry their marks, and each task's methods come in the order of `methods`. As in a
        table, one failed trial withholds the others of its cell.
        """
        result = self.result
        trials = result.trials.assign(is_ok=result.trials.status == "ok")
        cells = trials.groupby(["source", "target", "variant", "method"]).is_ok
        jobs = result.trials[cells.transform("all")]
        if jobs.empty:
            raise InputError("no method has a score in all the trials of a task")
        names, variants = headings(result.manifest), self.variants
        tasks, series = [], []
        for job in jobs.to_dict("records"):
            spec = variants[job["variant"]].spec
            task = marked(str(Task(job["source"], job["target"])), FALLBACK, job["fallback"])
            tasks.append(marked(task, f" {READING}", bool(spec.reading)))
            is_oracle = spec.methods[job["method"]].is_oracle
            series.append(marked(names[job["method"]], ORACLE, is_oracle))
        jobs = jobs.assign(
            task=tasks,
            series=series,
            task_place=jobs.groupby(["variant", "source", "target"], sort=False).ngroup(),
            method_place=jobs.method.map(self.methods.index),
        )
        return jobs.sort_values(["task_place", "method_place"], kind="stable")

    def class_names(self, variant: str, labels: Iterable[Any]) -> list[str]:
        """Return each label's name: the one asked for, or the catalogue's, or the label itself."""
        dataset, names = self.variants[variant].spec.dataset, {}
        if isinstance(dataset, str) and dataset in dataset_files():
            names = {str(label): name for label, name in find_dataset(dataset).classes.items()}
        texts = list(map(str, labels))
        for label, name in (self.spec.class_names or {}).items():
            names[check_known("label", label, [*texts, *names])] = name
        return [names.get(text, text) for text in texts]

    @property
    def variants(self) -> dict[str, StoredVariant]:
        return {variant.label: variant for variant in self.result.manifest.variants}

    def note(self, *sentences: str, shown: pd.DataFrame | None = None) -> str:
        """Return the caption: these sentences, and what the marks on the `shown` jobs mean."""
        marks = marks_of(self.results)
        if shown is not None:
            marks = [mark for mark in marks if mark.startswith(READING)]
            if shown.fallback.any():
                marks.append(f"{FALLBACK} Stand-in data.")
            if shown.series.str.endswith(ORACLE).any():
                marks.append(f"{ORACLE} Tuned on the test labels.")
            if (self.result.trials.status == "failed").any():
                marks.append("A mean with a failed trial is left out.")
        return " ".join(filter(None, [*sentences, *marks]))


def axis_name(key: str) -> str:
    """Return the label of an axis that shows a metric or a swept key."""
    return _AXIS_NAMES.get(key, key)


def in_a_sentence(key: str) -> str:
    """Return `axis_name` as it stands within a sentence."""
    name = axis_name(key)
    return name[0].lower() + name[1:] if key in _AXIS_NAMES and key != "divergence" else name


def check_panels(count: int) -> None:
    """Refuse a figure with more panels than can be read."""
    if count > MAX_PANELS:
        raise InputError(
            f"its {count} panels are over the limit of {MAX_PANELS}; choose methods or tasks"
        )
