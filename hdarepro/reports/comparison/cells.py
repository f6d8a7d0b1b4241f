"""Cells beside the published ones: one by one, by method, and by result."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hdarepro.analysis.headings import headings
from hdarepro.analysis.summary import Summary
from hdarepro.analysis.verdicts.agreement import JUDGED, RULE, Agreement
from hdarepro.analysis.verdicts.causes import Finding
from hdarepro.analysis.verdicts.findings import BlockFindings, Verdicts, judged_means
from hdarepro.reports.comparison.parts import (
    OUTCOME_HEADER,
    OUTCOME_LEGEND,
    average,
    block_title,
    count,
    outcome_counts,
)
from hdarepro.reports.tables.table import FALLBACK, READING, Table, Value

_TALLY = "Agrees", "Higher", "Lower", "Set apart"
_FALLBACK_NOTE = (
    f"{FALLBACK} Computed with fallback data, so not comparable with the published figure."
)


def cell_table(each: BlockFindings, spelled_out: bool = False) -> Table:
    """A cause is a number with a footnote or, `spelled_out`, columns of its own."""
    names, rows = headings(each.result.manifest), []
    causes = list(dict.fromkeys(map(_cause_note, (f for f in each.findings if f.cause))))
    for finding in sorted(each.findings, key=lambda f: f.cell.verdict not in JUDGED):
        cell, cause = finding.cell, finding.cause
        marks = ", ".join(each.block.doubts(cell.task, cell.column))
        published = Value.of(Summary(cell.published.mean, cell.published.std, 0), 2)
        if spelled_out:
            why = (cause.kind, cause.text, cause.run or "") if cause else ("", "", "")
            last = [finding.outcome, *why, marks]
        else:
            last = [f"{cause.kind} ({causes.index(_cause_note(finding)) + 1})" if cause else ""]
            published = published._replace(text=f"{published.text} ?") if marks else published
        rows.append(
            [
                Value(_task_label(cell)),
                Value(names[cell.method]),
                Value.of(cell.ours, 2) if cell.ours else Value("–"),
                published,
                Value.signed(cell.difference),
                *map(Value, [cell.verdict, *last]),
            ]
        )
    header = ["S → T", "Method", "Ours", "Published", "Difference", "Verdict"]
    footnotes = list(_footnotes(each))
    if spelled_out:
        header += ["Outcome", "Cause kind", "Cause", "Cause run", "Marks"]
    else:
        header.append("Cause")
        footnotes += [f"({number}) {text}" for number, text in enumerate(causes, 1)]
    legend = f"Published figures: {each.block.paper.keys.citation}, {each.block.table_name}."
    return Table(f"{block_title(each)}: cells", header, rows, legend, footnotes)


def method_table(each: BlockFindings) -> Table:
    """Each method's average over the rows without fallback, ours and published."""
    objectives = each.result.final_values("objective").groupby("method").value.median()
    rows = []
    for method, heading in headings(each.result.manifest).items():
        cells = [finding.cell for finding in each.findings if finding.cell.method == method]
        if means := judged_means(cells):
            ours, published = means
            objective = Value("–")
            if method in objectives:
                reached = float(f"{objectives[method]:.3g}")
                objective = Value(f"{reached:g}", reached)
            numbers = average(ours), average(published), Value.signed(ours - published)
            rows.append([Value(heading), *numbers, *_tally(cells), objective])
    header = ["Method", "Ours", "Published", "Difference", *_TALLY, "Objective"]
    legend = (
        "Averages are over the same rows on both sides: those without fallback. Objective is the "
        "median final value of the method's own objective, at the parameters that each cell used."
    )
    return Table(f"{block_title(each)}: averages", header, rows, legend)


def tally_table(verdicts: Verdicts) -> Table:
    rows = [
        [
            Value(block_title(each)),
            *_tally([finding.cell for finding in each.findings]),
            *outcome_counts(each.counted),
        ]
        for each in verdicts.blocks
    ]
    notes = [f"The last five columns count each published figure once. {OUTCOME_LEGEND}"]
    header = ["Experiment", *_TALLY, *OUTCOME_HEADER]
    return Table("Cells against the published ones", header, rows, RULE, notes)


def _tally(cells: Sequence[Agreement]) -> list[Value]:
    counts = Counter(cell.verdict for cell in cells)
    apart = ", ".join(f"{n} {verdict}" for verdict, n in counts.items() if verdict not in JUDGED)
    return [*(count(counts[name]) for name in JUDGED), Value(apart or "–")]


def _task_label(cell: Agreement) -> str:
    label = f"{cell.task} [{cell.variant.label}]" if cell.variant.label else str(cell.task)
    return label + FALLBACK if cell.is_fallback else label


def _cause_note(finding: Finding) -> str:
    cause = finding.cause
    assert cause
    return f"{cause.text} Run: {cause.run}." if cause.run else cause.text


def _footnotes(each: BlockFindings) -> Iterator[str]:
    cells = [finding.cell for finding in each.findings]
    if any(cell.is_fallback for cell in cells):
        yield _FALLBACK_NOTE
    if changed := dict.fromkeys(change.key for change in each.result.manifest.changes):
        yield f"Not a full reproduction. Changed from the shipped config: {', '.join(changed)}."
    if each.is_reading:
        readings = dict.fromkeys(cell.variant.spec.reading for cell in cells)
        yield " ".join(
            [f"{READING} Found with the published figures in view.", *filter(None, readings)]
        )
    for mark in each.block.keys.marks:
        yield f"? {mark.kind.capitalize()}: {mark.text}"
