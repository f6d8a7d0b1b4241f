"""A result's tables, in the papers' layout."""

import json
from collections.abc import Sequence
from dataclasses import replace

from hdarepro.analysis.summary import job_seconds, shown_task
from hdarepro.papers.library import block_of
from hdarepro.reports.formats.latex import label_for
from hdarepro.reports.tables import notes
from hdarepro.reports.tables.leaderboard import leaderboard_table
from hdarepro.reports.tables.score_rows import ScoreRows, column_mark, seconds_value
from hdarepro.reports.tables.table import RECOVERED, Table, Value, marked
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

LEADERBOARD_DATA_SETS = 3


def result_tables(
    result: Result,
    metric: str | None = None,
    *,
    against: str | None = None,
    time: bool = False,
    form: str = "text",
    leaderboard: bool = True,
) -> list[Table]:
    """One table for each variant, or fewer where variants fit in rows or columns.

    `against` is a column or a variant to test the others against, and `time` adds a row of seconds.
    With `leaderboard`, a result that spans several data sets opens with one table of them all.
    CSV holds only our scores, and LaTeX only what a paper prints.
    """
    result = without_flags(result) if form == "latex" else result
    variants = result.manifest.variants
    layout = _Layout(ScoreRows(result, metric, against), time, form not in ("csv", "latex"))
    first = variants[0].spec
    one_metric = all(variant.spec.metric == first.metric for variant in variants)
    if len(variants) == 1 or not one_metric or any(v.spec.tasks != first.tasks for v in variants):
        tables = [layout.by_task([variant]) for variant in variants]
        spans_many = _n_data_sets(variants) >= LEADERBOARD_DATA_SETS
        if leaderboard and form != "csv" and one_metric and spans_many:
            tables.insert(0, leaderboard_table([result], metric, against))
        return tables
    if len(layout.rows.headings) == 1:
        return [layout.by_task(variants)]
    details = [layout.by_task([variant]) for variant in variants if len(first.tasks) > 1]
    return [layout.by_variant(variants), *details]


def without_flags(result: Result) -> Result:
    """Return the result under its config's own title."""
    return replace(result, manifest=result.manifest.under_its_own_title())


def _n_data_sets(variants: Sequence[StoredVariant]) -> int:
    return len({json.dumps(variant.spec.dataset, sort_keys=True) for variant in variants})


class _Layout:
    """Sets one result's rows out as tables."""

    def __init__(self, rows: ScoreRows, time: bool, published: bool) -> None:
        self.rows, self.result, self.time, self.published = rows, rows.result, time, published

    def by_task(self, variants: Sequence[StoredVariant]) -> Table:
        """A row for each task. The columns are one variant's methods, or one method's variants."""
        columns = [(variant, method) for variant in variants for method in variant.spec.methods]
        tasks, headings = variants[0].spec.tasks, self.rows.headings
        if len(variants) > 1:
            subject, names = headings[columns[0][1]], _variant_names(variants)
        else:
            subject, names = variants[0].label, [headings[method] for _, method in columns]
        header = [name + column_mark(*column) for name, column in zip(names, columns, strict=True)]
        lines = [(str(shown_task(variants[0].spec, task)), [task], True) for task in tasks]
        if len(tasks) > 1:
            lines.append(("Average", tasks, False))
        rows = [self.rows.row(name, columns, over, spread) for name, over, spread in lines]
        if self._shows_chance(variants):
            header.append("Chance")
            for row, (_, over, _) in zip(rows, lines, strict=True):
                row.append(self.rows.chance(variants, over))
        table = self._table(subject, ["S → T", *header], rows, variants)
        table.ends_in_average = len(tasks) > 1
        if self.published and len(variants) == 1:
            self._add_published(table, variants[0])
        if self.time:
            self._add_seconds(table, [([v], method) for v, method in columns])
        return table

    def by_variant(self, variants: Sequence[StoredVariant]) -> Table:
        """A row for each variant, averaged over the tasks."""
        tasks, headings, rows = variants[0].spec.tasks, self.rows.headings, []
        for variant, name in zip(variants, _variant_names(variants), strict=True):
            rows.append(self.rows.variant_row(name, variant))
            if self._shows_chance(variants):
                rows[-1].append(self.rows.chance([variant], tasks))
        header = ["Variant", *headings.values()]
        if self._shows_chance(variants):
            header.append("Chance")
        subject = str(shown_task(variants[0].spec, tasks[0]))
        subject = subject if len(tasks) == 1 else f"average of {len(tasks)} tasks"
        table = self._table(subject, header, rows, variants)
        if self.time:
            self._add_seconds(table, [(variants, method) for method in headings])
        return table

    def _table(
        self,
        subject: str,
        header: list[str],
        rows: list[list[Value]],
        variants: Sequence[StoredVariant],
    ) -> Table:
        title = ": ".join(filter(None, [self.result.manifest.title, subject]))
        return Table(
            marked(title, f" {RECOVERED}", all(variant.spec.reading for variant in variants)),
            header,
            rows,
            notes.legend(variants, self.rows.metric(variants[0])),
            [*self.rows.take_notes(), *notes.footnotes(self.result, variants)],
            label=label_for(self.result.name, variants[0].label if len(variants) == 1 else ""),
            warnings=notes.run_warnings(self.result, variants),
            latex=self.rows.raw_headings(),
        )

    def _shows_chance(self, variants: Sequence[StoredVariant]) -> bool:
        own_sizes = any(variant.spec.divergence_sizes == "own" for variant in variants)
        return own_sizes and self.rows.metric(variants[0]) == "divergence"

    def _add_published(self, table: Table, variant: StoredVariant) -> None:
        block = block_of(variant.spec.reproduces)
        if block and (rows := self.rows.published_rows(variant, block)):
            _add_below(table, rows)
            table.legend += f" Published: {block.paper.keys.citation}, {block.table_name}."

    def _add_seconds(
        self, table: Table, columns: list[tuple[Sequence[StoredVariant], str]]
    ) -> None:
        seconds = [seconds_value(job_seconds(self.result, *column)) for column in columns]
        _add_below(table, [[Value("Seconds"), *seconds]])
        table.footnotes.append(notes.SECONDS)


def _add_below(table: Table, rows: list[list[Value]]) -> None:
    """Add rows under a rule. They have nothing in the column of chance."""
    table.rules, table.ends_in_average = table.ruled_rows | {len(table.rows)}, False
    table.rows += [row + [Value("")] * (len(table.header) - len(row)) for row in rows]


def _variant_names(variants: Sequence[StoredVariant]) -> list[str]:
    """Return the variants' labels, with ⚠ on those that need it, unless the title has it."""
    in_title = all(variant.spec.reading for variant in variants)
    return [marked(v.label, RECOVERED, bool(v.spec.reading) and not in_title) for v in variants]
