"""The tables that say what reproduces."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from hdarepro.analysis import agreement, claims
from hdarepro.analysis.agreement import JUDGED, Agreement, compare_cells
from hdarepro.analysis.blocks import papers_of
from hdarepro.analysis.claims import judge_claims
from hdarepro.analysis.comparisons import Comparison
from hdarepro.analysis.headings import headings
from hdarepro.analysis.summary import Summary
from hdarepro.reports.table import FALLBACK, Table, Value
from hdarepro.results.stored import Result

_TALLY = "Agrees", "Higher", "Lower", "Set apart"
_FALLBACK_NOTE = (
    f"{FALLBACK} Computed with fallback data, so not comparable with the published figure."
)


def comparison_tables(results: Sequence[Result]) -> list[Table]:
    """The details first, so that a terminal ends on the verdicts."""
    details = [
        make(result) for result in results for make in (cell_table, method_table, effect_table)
    ]
    return [
        table for table in (*details, tally_table(results), verdict_table(results)) if table.rows
    ]


def verdict_table(results: Sequence[Result]) -> Table:
    rows = [
        [
            *map(Value, [_place(result, found.variant), found.statement, found.verdict]),
            Value.signed(found.weakest.mean),
            Value(found.weakest.against),
        ]
        for result in results
        for found in judge_claims(result)
    ]
    header = ["Experiment", "Claim", "Verdict", "Weakest effect", "Against"]
    return Table("Claims", header, rows, claims.RULE, _caveats(results))


def tally_table(results: Sequence[Result]) -> Table:
    rows = []
    for result in results:
        if cells := compare_cells(result):
            rows.append([Value(result.manifest.title), *_tally(cells)])
    header = ["Experiment", *_TALLY]
    return Table("Cells against the published ones", header, rows, agreement.RULE)


def effect_table(result: Result) -> Table:
    rows = [
        [
            Value(": ".join(filter(None, [found.variant, found.statement])) if not at else ""),
            Value(comparison.against),
            Value(str(found.n_tasks), found.n_tasks),
            *_evidence(comparison),
        ]
        for found in judge_claims(result)
        for at, comparison in enumerate(found.comparisons)
    ]
    header = ["Claim", "Against", "Tasks", "Effect", "95% interval", "p", "Published", "Verdict"]
    return Table(f"{result.manifest.title}: claims", header, rows)


def method_table(result: Result) -> Table:
    """Each method's average over the rows without fallback, ours and published."""
    cells, rows = compare_cells(result), []
    objectives = result.final_values("objective").groupby("method").value.median()
    for method, heading in headings(result.manifest).items():
        own = [cell for cell in cells if cell.method == method]
        pairs = [(c.ours.mean, c.published.mean) for c in own if c.ours and c.verdict in JUDGED]
        if pairs:
            ours, published = map(fmean, zip(*pairs, strict=True))
            means = [Value.of(Summary(mean, None, 1), 2) for mean in (ours, published)]
            reached = float(f"{objectives[method]:.3g}") if method in objectives else None
            objective = Value("–" if reached is None else f"{reached:g}", reached)
            difference = Value.signed(ours - published)
            rows.append([Value(heading), *means, difference, *_tally(own), objective])
    header = ["Method", "Ours", "Published", "Difference", *_TALLY, "Objective"]
    legend = (
        "Averages are over the same rows on both sides: those without fallback. Objective is the "
        "median final value of the method's own objective, at the parameters that each cell used."
    )
    return Table(f"{result.manifest.title}: averages", header, rows, legend)


def cell_table(result: Result) -> Table:
    cells, names, rows = compare_cells(result), headings(result.manifest), []
    for cell in sorted(cells, key=lambda cell: cell.verdict not in JUDGED):
        task = f"{cell.task} [{cell.variant.label}]" if cell.variant.label else str(cell.task)
        rows.append(
            [
                Value(task + FALLBACK * cell.is_fallback),
                Value(names[cell.method]),
                Value.of(cell.ours, 2) if cell.ours else Value("–"),
                Value.of(Summary(*cell.published[:2], 0), 2),
                Value.signed(cell.ours and cell.ours.mean - cell.published.mean),
                Value(cell.verdict),
            ]
        )
    footnotes = [_FALLBACK_NOTE] * any(cell.is_fallback for cell in cells)
    if changed := dict.fromkeys(change.key for change in result.manifest.changes):
        footnotes.append(
            f"Not a full reproduction. Changed from the shipped config: {', '.join(changed)}."
        )
    sources = {f"{c.block.paper.keys.citation}, {c.block.table_name}": None for c in cells}
    header = ["S → T", "Method", "Ours", "Published", "Difference", "Verdict"]
    legend = f"Published figures: {'; '.join(sources)}."
    return Table(f"{result.manifest.title}: cells", header, rows, legend, footnotes)


def _tally(cells: Sequence[Agreement]) -> list[Value]:
    counts = Counter(cell.verdict for cell in cells)
    apart = ", ".join(f"{n} {verdict}" for verdict, n in counts.items() if verdict not in JUDGED)
    return [*(Value(str(counts[name]), counts[name]) for name in JUDGED), Value(apart or "–")]


def _evidence(comparison: Comparison) -> list[Value]:
    effect, p = comparison.effect, comparison.p
    interval = " to ".join(Value.signed(end).text for end in effect.interval) if effect else "–"
    return [
        Value.signed(comparison.mean),
        Value(interval),
        Value("–")
        if p is None
        else Value("<0.001" if p < 0.001 else f"{p:.3f}", float(f"{p:.3g}")),
        Value.signed(comparison.published),
        Value(comparison.verdict),
    ]


def _place(result: Result, variant: str) -> str:
    return ": ".join(filter(None, [result.manifest.title, variant]))


def _caveats(results: Sequence[Result]) -> list[str]:
    papers = dict.fromkeys(paper for result in results for paper in papers_of(result))
    return [caveat for paper in papers for caveat in paper.keys.caveats]
