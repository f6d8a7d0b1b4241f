"""The rows of a result's tables."""

from collections.abc import Sequence
from math import floor, log10

from hdarepro.analysis.pairing import PairedTest, differences
from hdarepro.analysis.statistics import LEVEL
from hdarepro.analysis.summary import Scores, Summary, headings, quotation, quoted_summary
from hdarepro.config.fields import Task
from hdarepro.errors import InputError
from hdarepro.reports.tables.table import (
    ABSENT,
    FALLBACK,
    HIGHER,
    LOWER,
    ORACLE,
    QUOTED,
    Value,
    marked,
    with_podium,
)
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

Columns = Sequence[tuple[StoredVariant, str]]  # each with its method's id


class ScoreRows:
    """Makes the rows of one result's tables.

    With `against`, a column's id, the scores that differ significantly from that column get a sign.
    """

    def __init__(self, result: Result, metric: str | None, against: str | None = None) -> None:
        variants = result.manifest.variants
        if metric == "divergence" and any(variant.spec.metric != metric for variant in variants):
            raise InputError(
                f"{result.folder or result.name} was not run with `metric: divergence`"
            )
        self.result, self.against, self._metric = result, against, metric
        self.headings = headings(result.manifest)
        self._tests_used: dict[str, None] = {}
        self._was_compared = False
        self._scores = {v.label: Scores(result.jobs(v), self.metric(v)) for v in variants}

    def metric(self, variant: StoredVariant) -> str:
        return self._metric or variant.spec.metric

    def raw_headings(self) -> dict[str, str]:
        """The LaTeX that the config gives for a heading."""
        return {
            self.headings[method]: column.latex
            for variant in self.result.manifest.variants
            for method, column in variant.spec.methods.items()
            if column.latex
        }

    def row(
        self, name: str, columns: Columns, tasks: Sequence[Task], spread: bool = True
    ) -> list[Value]:
        """The name, then each column's mean over these tasks."""
        values = [self._value(variant, method, tasks, spread) for variant, method in columns]
        contenders = [at for at, column in enumerate(columns) if not column_mark(*column)]
        values = with_podium(values, contenders, self.metric(columns[0][0]) == "divergence")
        variant = columns[0][0]
        if self.against in variant.spec.methods and all(v is variant for v, _ in columns):
            found = differences(self.result, variant, self.metric(variant), self.against, tasks)
            self._was_compared = True
            self._tests_used |= dict.fromkeys(each.name for each in found.values())
            for at, (_, method) in enumerate(columns):
                values[at] = values[at]._replace(sign=_sign(found.get(method)))
        on_fallback = any(self._scores[v.label].fallback_tasks & set(tasks) for v, _ in columns)
        return [Value(marked(name, FALLBACK, on_fallback)), *values]

    def variant_row(self, name: str, variant: StoredVariant, spread: bool = True) -> list[Value]:
        """Each of the result's methods, averaged over this variant's tasks."""
        columns = [(variant, method) for method in self.headings]
        row = self.row(name, columns, variant.spec.tasks, spread)
        for at, column in enumerate(columns, 1):
            row[at] = row[at]._replace(text=row[at].text + column_mark(*column))
        return row

    def take_notes(self) -> list[str]:
        """The footnote on the signs of the rows that were made since the last call."""
        tests, self._tests_used = self._tests_used, {}
        if self.against is None or not self._was_compared:
            return []
        self._was_compared, name = False, self.headings[self.against]
        if not tests:
            return [f"No difference from {name} could be tested."]
        return [
            f"{HIGHER} and {LOWER}: significantly higher and lower than {name} at {LEVEL:.0%}, by "
            f"the {' or '.join(tests)}, with Holm's correction across the methods."
        ]

    def chance(self, variants: Sequence[StoredVariant], tasks: Sequence[Task]) -> Value:
        """The HΔH of always naming the larger domain; each level, if the variants differ in it."""
        decimals, rows = self.result.manifest.config.decimals, self.result.final_values("chance")
        rows = rows[rows.set_index(["source", "target"]).index.isin(list(map(tuple, tasks)))]
        levels = []
        for variant in variants:
            own = rows[rows.variant == variant.label].groupby(["source", "target"]).value.mean()
            if variant.spec.divergence_sizes == "equal":
                levels.append(Value.of(Summary(50.0, None, 1), decimals))
            elif len(own) == len(tasks):
                levels.append(Value.of(Summary(float(own.mean()), None, 1), decimals))
        if len(set(levels)) == 1:
            return levels[0]
        return Value(" / ".join(level.text for level in levels) or ABSENT)

    def _value(
        self, variant: StoredVariant, method: str, tasks: Sequence[Task], spread: bool
    ) -> Value:
        scores = self._scores[variant.label]
        summary = scores.summary(method, tasks)
        quoted = quotation(self.result, variant, method)
        if quoted and self.metric(variant) == variant.spec.metric:  # it has no other metric
            summary = quoted_summary(quoted, tasks)
        if summary is None:
            return Value(scores.why_missing(method, tasks))
        decimals = self.result.manifest.config.decimals
        return Value.of(summary if spread else summary._replace(std=None), decimals)


def column_mark(variant: StoredVariant, method: str) -> str:
    """Return the mark of a column that cannot be the best: an oracle, or a quoted one."""
    if (column := variant.spec.methods.get(method)) is None:
        return ""
    if column.quoted:
        return QUOTED
    return ORACLE if column.is_oracle else ""


def seconds_value(seconds: float | None) -> Value:
    """Return a time with two significant digits, since a time does not repeat to more."""
    if seconds is None:
        return Value(ABSENT)
    if seconds < 0.001:
        return Value("<0.001", round(seconds, 4))
    rounded = float(f"{seconds:.2g}")
    decimals = max(1 - floor(log10(rounded)), 0)
    return Value(f"{rounded:.{decimals}f}", rounded)


def _sign(difference: PairedTest | None) -> str:
    if difference is None or difference.p >= LEVEL:
        return ""
    return HIGHER if difference.mean > 0 else LOWER
