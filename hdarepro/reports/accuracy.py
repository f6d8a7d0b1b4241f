"""A result's tables, in the papers' layout."""

from collections.abc import Iterator, Sequence

from hdarepro.analysis.headings import headings
from hdarepro.analysis.summary import Scores
from hdarepro.config.fields import Task
from hdarepro.errors import InputError
from hdarepro.reports.table import FALLBACK, ORACLE, Table, Value
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro-F1",
    "divergence": "HΔH",
}
_CONTROLS = {
    "noise_source": "its source features are synthetic Gaussian noise",
    "shuffled_labels": "its source labels are shuffled",
}


def result_tables(result: Result, metric: str | None = None) -> list[Table]:
    """One table for each variant, or fewer where variants fit in rows or columns."""
    variants = result.manifest.variants
    if metric == "divergence" and any(variant.spec.metric != metric for variant in variants):
        raise InputError(f"{result.folder} was not run with `metric: divergence`")
    layout, tasks = _Layout(result, metric), variants[0].spec.tasks
    alike = len(variants) > 1 and all(
        (variant.spec.tasks, variant.spec.metric) == (tasks, variants[0].spec.metric)
        for variant in variants
    )
    if not alike:
        return [layout.by_task([variant]) for variant in variants]
    if len(layout.headings) == 1:
        return [layout.by_task(variants)]
    details = [layout.by_task([variant]) for variant in variants if len(tasks) > 1]
    return [layout.by_variant(variants), *details]


class _Layout:
    def __init__(self, result: Result, metric: str | None) -> None:
        self.result, self.metric, self.headings = result, metric, headings(result.manifest)
        self.scores = {
            variant.label: Scores(result.jobs(variant), metric or variant.spec.metric)
            for variant in result.manifest.variants
        }

    def by_task(self, variants: Sequence[StoredVariant]) -> Table:
        """A row for each task. The columns are one variant's methods, or one method's variants."""
        columns = [(variant, method) for variant in variants for method in variant.spec.methods]
        tasks, title = variants[0].spec.tasks, self.result.manifest.title
        if len(variants) > 1:
            names, title = [v.label for v in variants], f"{title}: {self.headings[columns[0][1]]}"
        else:
            names = [self.headings[method] for _, method in columns]
            title = ": ".join(filter(None, [title, variants[0].label]))
        header = [name + ORACLE * _is_oracle(*at) for name, at in zip(names, columns, strict=True)]
        rows = [self._row(str(task), columns, [task]) for task in tasks]
        if len(tasks) > 1:
            rows.append(self._row("Average", columns, tasks, spread=False))
        legend, footnotes = self._legend(variants), list(self._footnotes(variants))
        return Table(title, ["S → T", *header], rows, legend, footnotes, len(tasks) > 1)

    def by_variant(self, variants: Sequence[StoredVariant]) -> Table:
        """A row for each variant, averaged over the tasks."""
        tasks, rows = variants[0].spec.tasks, []
        for variant in variants:
            columns = [(variant, method) for method in self.headings]
            name, *values = self._row(variant.label, columns, tasks)
            for at, column in enumerate(columns):
                values[at] = values[at]._replace(
                    text=values[at].text + ORACLE * _is_oracle(*column)
                )
            rows.append([name, *values])
        subject = str(tasks[0]) if len(tasks) == 1 else f"average of {len(tasks)} tasks"
        return Table(
            f"{self.result.manifest.title}: {subject}",
            ["Variant", *self.headings.values()],
            rows,
            self._legend(variants),
            list(self._footnotes(variants)),
        )

    def _row(
        self,
        name: str,
        columns: Sequence[tuple[StoredVariant, str]],
        tasks: Sequence[Task],
        spread: bool = True,
    ) -> list[Value]:
        values, contenders = [], {}
        for at, (variant, method) in enumerate(columns):
            scores = self.scores[variant.label]
            if (summary := scores.summary(method, tasks)) is None:
                values.append(Value(scores.why_missing(method, tasks)))
                continue
            summary = summary if spread else summary._replace(std=None)
            values.append(value := Value.of(summary, self.result.manifest.config.decimals))
            if not _is_oracle(variant, method):
                contenders[at] = float(value.number or 0)
        pick = min if self._metric(columns[0][0]) == "divergence" else max
        for at, number in contenders.items():
            values[at] = values[at]._replace(
                best=len(columns) > 1 and number == pick(contenders.values())
            )
        fallback = any(self.scores[v.label].fallback_tasks.intersection(tasks) for v, _ in columns)
        return [Value(name + FALLBACK * fallback), *values]

    def _metric(self, variant: StoredVariant) -> str:
        return self.metric or variant.spec.metric

    def _legend(self, variants: Sequence[StoredVariant]) -> str:
        counts = sorted({variant.spec.trials for variant in variants})
        over = f"mean ± sample standard deviation over {' or '.join(map(str, counts))} trials"
        metric = self._metric(variants[0])
        legend = f"{METRIC_NAMES[metric]} (%), {'one run' if counts == [1] else over}."
        return legend + " Lower is better; 50 is chance." * (metric == "divergence")

    def _footnotes(self, variants: Sequence[StoredVariant]) -> Iterator[str]:
        notes = []
        for variant in variants:
            spec, statuses = variant.spec, set(self.result.jobs(variant).status)
            if self.scores[variant.label].fallback_tasks:
                stand_ins = " and ".join(
                    {s.fallback: 0 for s in (spec.source, spec.target) if s.fallback}
                )
                notes.append(
                    f"{FALLBACK} Computed with the fallback data {stand_ins}, since the full file "
                    "could not be had. Not comparable with results from the full file."
                )
            for method, column in spec.methods.items():
                if column.is_oracle:
                    notes.append(
                        f"{ORACLE} Oracle: parameters chosen on the test labels. An optimistic "
                        "bound, never marked best."
                    )
                if column.control:
                    notes.append(
                        f"{self.headings[method]} is a control: {_CONTROLS[column.control]}."
                    )
                if column.predictions:
                    notes.append(f"{self.headings[method]} is scored from a file of predictions.")
            if "not_applicable" in statuses:
                notes.append("n/a: the method ignores what the control changes.")
            if "failed" in statuses:
                notes.append("A mean with a failed cell is withheld; trials.csv gives the cause.")
        return iter(dict.fromkeys(notes))


def _is_oracle(variant: StoredVariant, method: str) -> bool:
    return method in variant.spec.methods and variant.spec.methods[method].is_oracle
