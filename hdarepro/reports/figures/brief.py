"""What a kind of figure is given: the results, what was asked, and each method's look."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from typing import Any, NamedTuple

import pandas as pd

from hdarepro.analysis.summary import headings, shown_task
from hdarepro.arrays import Floats, Labels
from hdarepro.config.experiment import inches
from hdarepro.config.fields import Task
from hdarepro.datasets.catalogue import dataset_files, find_dataset
from hdarepro.errors import InputError, check_known
from hdarepro.reports.tables.notes import METRIC_NAMES, marks_of
from hdarepro.reports.tables.table import FALLBACK, ORACLE, RECOVERED, marked
from hdarepro.results.manifest import StoredFigure, StoredVariant
from hdarepro.results.stored import Result

Look = dict[str, Any]  # keyword arguments of matplotlib's `plot`

# Ten colours that colour-blind readers can tell apart (Petroff 2021). Each series has its own
# marker too, for print in grey.
_COLOURS = (
    *("#3F90DA", "#FFA90E", "#BD1F01", "#94A4A2", "#832DB6"),
    *("#A96B59", "#E76300", "#B9AC70", "#717581", "#92DADD"),
)
_MARKERS = "os^Dv<>pdhH"  # eleven, so that a colour comes round with another marker

# Methods that are often drawn together are less than ten places apart, and so differ in colour.
_BUILT_IN = (
    *("dca", "cdspp", "ddacl", "softmax", "kpgrl", "svm", "cdls", "cca_softmax", "poisson", "shfa"),
    *("jcsl", "sa", "gfk", "na", "tca", "sstca", "tsl", "pca_t", "nn", "coral"),
    *("jda", "jgsa", "meda", "easytl", "spl", "vote", "stn", "gjda", "mmdt", "hfa"),
    "self_training",
)
# Any other column has a colour and a marker that no built-in method has.
_OWN_LOOKS = list(product(("#000000", "#007A3D", "#D81B8C", "#1B2A80", "#00A79D"), "*PX"))
_CONTROL_LINES = {"noise_source": "--", "shuffled_labels": ":"}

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


def series_looks() -> Iterator[Look]:
    """Yield looks for classes or benchmarks. The first ten differ in both colour and marker."""
    for colour, marker in zip(cycle(_COLOURS), cycle(_MARKERS)):
        yield {"color": colour, "marker": marker}


def method_looks(results: Sequence[Result]) -> dict[str, Look]:
    """Return each column's look, by its id.

    A look follows from the id, so that it is the same in every figure of every result. A control
    has the look of its method, hollow and on a broken line. Only where two columns of these results
    would look the same does the later one take another look.
    """
    built_in = dict(zip(_BUILT_IN, series_looks(), strict=False))
    specs = [variant.spec for result in results for variant in result.manifest.variants]
    columns = {name: column for spec in specs for name, column in spec.methods.items()}
    looks: dict[str, Look] = {}
    for name, column in columns.items():
        method = column.use if column.control and column.use in built_in else name
        options = [built_in[method]] if method in built_in else []
        options += _own_looks(name)
        if column.control:
            broken = {"linestyle": _CONTROL_LINES[column.control], "fillstyle": "none"}
            options = [look | broken for look in options]
        looks[name] = next((look for look in options if look not in looks.values()), options[0])
    return looks


def _own_looks(name: str) -> list[Look]:
    """Return all the looks for a user's column, starting at the one that its id picks."""
    start = zlib.crc32(name.encode()) % len(_OWN_LOOKS)
    pairs = _OWN_LOOKS[start:] + _OWN_LOOKS[:start]
    return [{"color": colour, "marker": marker} for colour, marker in pairs]


class EmbeddedRows(NamedTuple):
    """The source rows and the test rows of one trial. Each pair is (source, target)."""

    before: tuple[Floats, Floats]
    after: list[tuple[Floats, Floats]]  # some methods have several spaces
    labels: tuple[Labels, Labels]


# Fits a method on the first trial of a task. None: the method has no space of its own to show.
Refit = Callable[[StoredVariant, Task, str], EmbeddedRows | None]


@dataclass(frozen=True)
class Brief:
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
            task = marked(
                str(shown_task(spec, Task(job["source"], job["target"]))), FALLBACK, job["fallback"]
            )
            tasks.append(marked(task, f" {RECOVERED}", bool(spec.reading)))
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
            marks = [mark for mark in marks if not mark.startswith(FALLBACK)]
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
