"""What a kind of figure is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from hdarepro.analysis.headings import headings
from hdarepro.arrays import Floats, Labels
from hdarepro.config.fields import Task
from hdarepro.errors import InputError
from hdarepro.reports.tables.notes import METRIC_NAMES, marks_of
from hdarepro.reports.tables.table import FALLBACK, ORACLE, READING, marked
from hdarepro.results.manifest import StoredFigure, StoredVariant
from hdarepro.results.stored import Result

MAX_PANELS = 24

_AXIS_NAMES = {metric: f"{name} (%)" for metric, name in METRIC_NAMES.items()} | {
    "epsilon": "Relative residual ε",
    "rho": "ρ",
    "classes": "Classes",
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
    results: list[Result]  # already cut down to the figure's methods and tasks
    spec: StoredFigure
    refit: Refit | None

    @property
    def result(self) -> Result:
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
        return self.result.manifest.title if len(self.results) == 1 else ""

    @property
    def metric(self) -> str:
        return self.spec.metric or self.result.manifest.variants[0].spec.metric

    def jobs(self) -> pd.DataFrame:
        """The rows of `trials` with a score, each with the names of its `task` and `series`.

        As in a table, one failed trial withholds the others of its cell.
        """
        result = self.result
        cells = result.trials.groupby(["source", "target", "variant", "method"]).status
        jobs = result.trials[cells.transform(lambda statuses: statuses.eq("ok").all()).astype(bool)]
        if jobs.empty:
            raise InputError("no method has a score in all the trials of a task")
        names, variants = headings(result.manifest), self.variants
        tasks, series = [], []
        for job in jobs.to_dict("records"):
            is_oracle = variants[job["variant"]].spec.methods[job["method"]].is_oracle
            tasks.append(marked(str(Task(job["source"], job["target"])), FALLBACK, job["fallback"]))
            series.append(marked(names[job["method"]], ORACLE, is_oracle))
        return jobs.assign(task=tasks, series=series)

    @property
    def variants(self) -> dict[str, StoredVariant]:
        return {variant.label: variant for variant in self.result.manifest.variants}

    def note(self, *sentences: str, shown: pd.DataFrame | None = None) -> str:
        """The words under the figure, with what the marks mean on the jobs that are `shown`."""
        marks = marks_of(self.results)
        if shown is not None:
            marks = [mark for mark in marks if mark.startswith(READING)]
            if shown.fallback.any():
                marks.append(f"{FALLBACK} Fallback data.")
            if shown.series.str.endswith(ORACLE).any():
                marks.append(f"{ORACLE} Tuned on the test labels.")
            if (self.result.trials.status == "failed").any():
                marks.append("A mean with a failed trial is left out.")
        return " ".join(filter(None, [*sentences, *marks]))


def axis_name(key: str) -> str:
    return _AXIS_NAMES.get(key, key)


def check_panels(count: int) -> None:
    if count > MAX_PANELS:
        raise InputError(
            f"its {count} panels are over the limit of {MAX_PANELS}; choose methods or tasks"
        )
