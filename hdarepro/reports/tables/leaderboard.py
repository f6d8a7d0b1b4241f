"""Tables across benchmarks: mean scores, time and ranks. A benchmark is one variant of a result."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from hdarepro.analysis.ranks import Ranking
from hdarepro.analysis.summary import Summary, job_seconds
from hdarepro.errors import InputError
from hdarepro.reports.formats.latex import label_for
from hdarepro.reports.tables import notes
from hdarepro.reports.tables.notes import METRIC_NAMES, has_recovered_settings, marks_of
from hdarepro.reports.tables.score_rows import ScoreRows, seconds_value
from hdarepro.reports.tables.table import (
    ABSENT,
    FALLBACK,
    MARKS,
    ORACLE,
    QUOTED,
    RECOVERED,
    Table,
    Value,
    marked,
    stacked,
    with_podium,
)
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

BENCHMARK = "Benchmark"


def leaderboard_table(
    results: Sequence[Result], metric: str | None = None, against: str | None = None
) -> Table:
    """Each method's mean over each benchmark's tasks and, in a second block, its time."""
    scores, seconds = _scores(results, metric, against), time_table(results)
    whole = stacked([scores, replace(seconds, title="Seconds")], _title(results, "all benchmarks"))
    return replace(
        whole,
        legend=f"{scores.legend} {seconds.legend}",
        footnotes=scores.footnotes,
        warnings=scores.warnings,
        label=label_for(*(result.name for result in results), "summary"),
    )


def time_table(results: Sequence[Result]) -> Table:
    """Each method's seconds for one job of each benchmark. A quoted column has no place in it."""
    parts = []
    for result in results:
        scores, rows = ScoreRows(result, None), []
        methods = [name for name in scores.headings if name in set(result.trials.method)]
        for variant in result.manifest.variants:
            seconds = [job_seconds(result, [variant], method) for method in methods]
            rows.append([Value(_name(results, result, variant)), *map(seconds_value, seconds)])
        parts.append(_part(scores, methods, rows))
    return replace(
        _joined(parts, _title(results, "time")),
        legend=notes.SECONDS,
        footnotes=notes.stale_notes(results),
        label=label_for(*(result.name for result in results), "time"),
    )


def _scores(results: Sequence[Result], metric: str | None, against: str | None) -> Table:
    variants = [variant for result in results for variant in result.manifest.variants]
    shown, *others = dict.fromkeys(metric or variant.spec.metric for variant in variants)
    if others:
        raise InputError(f"one table cannot hold both {shown} and {others[0]}; choose a metric")
    parts, footnotes, warnings = [], [], []
    for result in results:
        scores, rows = ScoreRows(result, metric, against), []
        for variant in result.manifest.variants:
            name = marked(_name(results, result, variant), RECOVERED, bool(variant.spec.reading))
            rows.append(scores.variant_row(name, variant, spread=False))
        parts.append(_part(scores, list(scores.headings), rows))
        footnotes += scores.take_notes()
        footnotes += notes.footnotes(result, result.manifest.variants, has_spread=False)
        warnings += notes.run_warnings(result, result.manifest.variants)
    table = _joined(parts, f"{notes.METRIC_NAMES[shown]} (%)")
    table.legend = "Scores are means over each benchmark's tasks and trials."
    table.footnotes = list(dict.fromkeys(footnotes))
    table.warnings = list(dict.fromkeys(warnings))
    if shown == "divergence":
        table.legend += " Lower is better."
    decimals = min(result.manifest.config.decimals for result in results)
    average = _average(table, decimals, lower_is_better=shown == "divergence")
    if len(table.rows) > 1 and any(value.number is not None for value in average):
        table.rows.append(average)
        table.ends_in_average = True
        table.legend += " The average is of the rows as shown, for the methods that have them all."
    return table


def _average(table: Table, decimals: int, lower_is_better: bool) -> list[Value]:
    """Return the row of each column's mean, which inherits the marks of what it averages."""
    names, *columns = zip(*table.rows, strict=True)
    values, contenders = [], []
    for at, column in enumerate(columns):
        numbers = [value.number for value in column if value.number is not None]
        if len(numbers) < len(column):
            values.append(Value(ABSENT))
            continue
        value = Value.of(Summary(fmean(numbers), None, 1), decimals)
        marks = _marks_in(column, ORACLE + QUOTED)
        values.append(value._replace(text=value.text + marks))
        if not marks:
            contenders.append(at)
    name = "Average" + _marks_in(names, RECOVERED + FALLBACK)
    return [Value(name), *with_podium(values, contenders, lower_is_better)]


def _marks_in(values: Sequence[Value], marks: str) -> str:
    """Return those of the marks that one of the values carries."""
    endings = "".join(value.text.removeprefix(value.text.rstrip(MARKS)) for value in values)
    return "".join(mark for mark in marks if mark in endings)


def _part(scores: ScoreRows, methods: list[str], rows: list[list[Value]]) -> Table:
    header = [BENCHMARK, *(scores.headings[method] for method in methods)]
    return Table("", header, rows, latex=scores.raw_headings())


def _joined(parts: list[Table], title: str) -> Table:
    return replace(stacked(parts, title), blocks={})


def _name(results: Sequence[Result], result: Result, variant: StoredVariant) -> str:
    if len(results) == 1 and variant.label:
        return variant.label
    return ": ".join(filter(None, [result.manifest.title, variant.label]))


def _title(results: Sequence[Result], subject: str) -> str:
    return f"{results[0].manifest.title}: {subject}" if len(results) == 1 else subject.capitalize()


def rank_table(results: Sequence[Result], ranking: Ranking) -> Table:
    """Return a row for each method, the best first, with the tests' outcome as the legend."""
    first_places = ranking.ranks.eq(ranking.ranks.min(axis="columns"), axis="index").sum()
    first_places = first_places[ranking.means.index]
    leader, best = ranking.means.index[0], ranking.means.iloc[0]
    with_leader = next((group for group in ranking.groups() if leader in group), [leader])
    rows = [
        [
            Value(str(name)),
            Value(f"{mean:.2f}", round(mean, 2), best=bool(mean == best)),
            Value(str(count), count),
            Value("no" if name in with_leader else "yes"),
        ]
        for (name, mean), count in zip(ranking.means.items(), first_places.tolist(), strict=True)
    ]
    latex: dict[str, str] = {}
    for result in results:
        latex |= ScoreRows(result, None).raw_headings()
    subject = f"{results[0].manifest.title}: mean" if len(results) == 1 else "Mean"
    return Table(
        marked(f"{subject} ranks", f" {RECOVERED}", has_recovered_settings(ranking.results)),
        ["Method", "Mean rank", "First in", "Significantly behind"],
        rows,
        f"Ranks by {ranked_by(ranking)}; 1 is the best. {ranking.findings()}",
        [*ranking.notes, *marks_of(ranking.results)],
        label=label_for(*(result.name for result in results), "ranks"),
        latex=latex,
        is_transposed=True,
    )


def ranked_by(ranking: Ranking) -> str:
    """Return the name of the ranks' metric, as it stands within a sentence."""
    names = (METRIC_NAMES[metric] for metric in ranking.metrics)
    return " or ".join(name if name == "HΔH" else name[0].lower() + name[1:] for name in names)
