"""The rows of a result's tables."""

from collections.abc import Sequence
from functools import cache, partial
from math import floor, log10
from statistics import fmean

from hdarepro.analysis.pairing import differences
from hdarepro.analysis.statistics import LEVEL, cell_verdict
from hdarepro.analysis.summary import Scores, Summary, headings, quotation, quoted_summary
from hdarepro.config.fields import Task, shown
from hdarepro.errors import InputError
from hdarepro.papers.library import Block
from hdarepro.reports.formats.latex import latex_with_maths
from hdarepro.reports.tables.notes import stale_columns
from hdarepro.reports.tables.table import (
    ABSENT,
    FALLBACK,
    HIGHER,
    LOWER,
    ORACLE,
    QUOTED,
    STALE,
    Value,
    marked,
    with_podium,
)
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

Columns = Sequence[tuple[StoredVariant, str]]  # each with its method's id


class ScoreRows:
    """Makes the rows of one result's tables.

    With `against`, a column's id or a variant's label, scores that differ significantly get a sign.
    """

    def __init__(self, result: Result, metric: str | None, against: str | None = None) -> None:
        variants = result.manifest.variants
        if metric == "divergence" and any(variant.spec.metric != metric for variant in variants):
            raise InputError(
                f"{result.folder or result.name} was not run with `metric: divergence`"
            )
        self.result, self.against, self._metric = result, against, metric
        stale = stale_columns(result, variants)
        self.headings = {
            method: marked(heading, STALE, method in stale)
            for method, heading in headings(result.manifest).items()
        }
        self._tests_used: dict[str, None] = {}
        self._untested: dict[str, None] = {}
        self._differences = cache(partial(differences, result))
        self._scores = {v.label: Scores(result.jobs(v), self.metric(v)) for v in variants}

    def metric(self, variant: StoredVariant) -> str:
        return self._metric or variant.spec.metric

    def raw_headings(self) -> dict[str, str]:
        """The LaTeX that the config gives for a heading, or for a swept key as an axis's label."""
        manifest, found = self.result.manifest, {}
        for variant in manifest.variants:
            for method, column in variant.spec.methods.items():
                if column.latex:
                    found[self.headings[method].removesuffix(STALE)] = column.latex
            for figure in manifest.config.figures:
                is_drawn = not figure.variants or variant.named in figure.variants
                if (
                    figure.kind == "sweep"
                    and figure.xlabel
                    and is_drawn
                    and len(variant.point) == 1
                ):
                    (value,) = variant.point.values()
                    named = "" if figure.variants else variant.named
                    parts = filter(None, [named, f"{figure.xlabel} = {shown(value)}"])
                    found[variant.label] = latex_with_maths(", ".join(parts))
        return found

    def row(
        self, name: str, columns: Columns, tasks: Sequence[Task], spread: bool = True
    ) -> list[Value]:
        """The name, then each column's mean over these tasks."""
        values = [self._value(variant, method, tasks, spread) for variant, method in columns]
        contenders = [at for at, column in enumerate(columns) if not column_mark(*column)]
        values = with_podium(values, contenders, self.metric(columns[0][0]) == "divergence")
        if self.against:
            signs = (self._sign(variant, method, tuple(tasks)) for variant, method in columns)
            values = [value._replace(sign=sign) for value, sign in zip(values, signs, strict=True)]
        on_fallback = any(self._scores[v.label].fallback_tasks & set(tasks) for v, _ in columns)
        return [Value(marked(name, FALLBACK, on_fallback)), *values]

    def variant_row(self, name: str, variant: StoredVariant, spread: bool = True) -> list[Value]:
        """Each of the result's methods, averaged over this variant's tasks."""
        columns = [(variant, method) for method in self.headings]
        row = self.row(name, columns, variant.spec.tasks, spread)
        for at, column in enumerate(columns, 1):
            row[at] = row[at]._replace(text=row[at].text + column_mark(*column))
        return row

    def published_rows(self, variant: StoredVariant, block: Block) -> list[list[Value]]:
        """The paper's mean over the same tasks, and how many of our cells agree with its own.

        A column has neither under another protocol, and no count with other trials.
        """
        spec, scores, means, counts = variant.spec, self._scores[variant.label], [], []
        for method, column in spec.methods.items():
            changed = self.result.manifest.changed_keys(variant.label, [method]) - {"tasks"}
            printed = {
                task: block.values.get((task, column.published_as or method)) for task in spec.tasks
            }
            known = {task: value for task, value in printed.items() if value}
            if column.quoted or changed - {"trials"} or self.metric(variant) != spec.metric:
                known = {}
            mean = (
                Summary(fmean(value.mean for value in known.values()), None, 0) if known else None
            )
            decimals = self.result.manifest.config.decimals
            means.append(Value.of(mean, decimals) if mean and known == printed else Value(ABSENT))
            verdicts = [
                cell_verdict(scores.summary(method, [task]), value)
                for task, value in known.items()
                if not changed and task not in scores.fallback_tasks
            ]
            agreeing = f"{verdicts.count('agrees')} of {len(verdicts)}"
            counts.append(Value(agreeing if verdicts else ABSENT))
        rows = {"Published": means, "Cells that agree": counts}
        return [[Value(name), *row] for name, row in rows.items() if set(row) != {Value(ABSENT)}]

    def take_notes(self) -> list[str]:
        """The footnote on the signs of the rows that were made since the last call."""
        tests, untested, self._tests_used, self._untested = self._tests_used, self._untested, {}, {}
        if self.against is None:
            return []
        name = self.headings.get(self.against, self.against).removesuffix(STALE)
        if not tests:
            is_itself = not untested and len(self.result.manifest.variants) > 1
            return [] if is_itself else [f"Nothing here could be tested against {name}."]
        across = "methods" if self._is_against_a_column else "variants"
        return [
            f"{HIGHER} and {LOWER}: significantly higher and lower than {name} at {LEVEL:.0%}, by "
            f"the {' or '.join(tests)}, with Holm's correction across the {across}."
        ] + [f"Some scores of {', '.join(untested)} could not be tested."] * bool(untested)

    @property
    def _is_against_a_column(self) -> bool:
        return self.against in self.headings and len(self.headings) > 1

    def _sign(self, variant: StoredVariant, method: str, tasks: tuple[Task, ...]) -> str:
        """Compare a score with another column's in its variant, or its own in another variant."""
        if self._is_against_a_column:
            reference = variant.label, str(self.against)
            family = [(variant.label, name) for name in variant.spec.methods]
        else:
            reference = str(self.against), method
            family = [(each.label, method) for each in self.result.manifest.variants]
        tests = self._differences(reference, tuple(family), tasks, self.metric(variant))
        if (test := tests.get((variant.label, method))) is None:
            column = variant.spec.methods.get(method)
            if column and not column.quoted and (variant.label, method) != reference:
                name = self.headings[method] if self._is_against_a_column else variant.label
                self._untested[name] = None
            return ""
        self._tests_used[test.name] = None
        if test.p >= LEVEL:
            return ""
        return HIGHER if test.mean > 0 else LOWER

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
