"""Each cell of a block beside the published value."""

from collections.abc import Iterator

from hdarepro.analysis.headings import headings
from hdarepro.analysis.summary import Summary
from hdarepro.analysis.verdicts.agreement import (
    JUDGED,
    MISSED,
    Agreement,
)
from hdarepro.analysis.verdicts.causes import Finding
from hdarepro.analysis.verdicts.findings import BlockRun, SideBySide
from hdarepro.reports.comparison.parts import (
    AS_WRITTEN,
    RECOVERED,
    block_title,
    cause_words,
    changed_note,
    recovered_note,
    with_mark,
)
from hdarepro.reports.tables.table import ABSENT, FALLBACK, Table, Value

STAND_IN_NOTE = f"{FALLBACK} Computed with stand-in data, so not compared with the published value."


def cell_table(each: SideBySide) -> Table:
    """Each published value, then each run's value and verdict. A miss's cause is a footnote."""
    names = headings(each.given.result.manifest)
    missed = [f for run in each.runs for f in run.findings if f.cell.verdict in MISSED]
    causes = list(dict.fromkeys(map(cause_sentence, missed)))
    is_alone = len(each.runs) == 1

    rows = []
    for finding in judged_first(each.given):
        cell = finding.cell
        published = published_value(cell)
        if each.block.doubts(cell.task, cell.column):
            published = published._replace(text=f"{published.text} ?")
        row = [Value(task_label(cell)), Value(names[cell.method]), published]
        for run in each.runs:
            own = run.finding_for(cell)
            row += [our_value(own.cell), _verdict(own, causes)] if own else [Value(ABSENT)] * 2
        rows.append([*row, Value.signed(cell.difference)] if is_alone else row)

    header = ["S → T", "Method", "Published"]
    for run in each.runs:
        header += [run_heading(run), with_mark("Verdict", run.is_recovered)]
    if is_alone:
        header.append("Difference")
    legend = f"Published values: {each.block.paper.keys.citation}, {each.block.table_name}."
    notes = list(cell_notes(each.given, each.recovered))
    notes += [f"({number}) {cause}" for number, cause in enumerate(causes, 1)]
    return Table(f"{block_title(each.given)}: cells", header, rows, legend, notes)


def judged_first(run: BlockRun) -> list[Finding]:
    return sorted(run.findings, key=lambda finding: finding.cell.verdict not in JUDGED)


def task_label(cell: Agreement) -> str:
    label = f"{cell.task} [{cell.variant.label}]" if cell.variant.label else str(cell.task)
    return label + FALLBACK if cell.is_fallback else label


def our_value(cell: Agreement) -> Value:
    return Value.of(cell.ours, 2) if cell.ours else Value(ABSENT)


def published_value(cell: Agreement) -> Value:
    return Value.of(Summary(cell.published.mean, cell.published.std, 0), 2)


def cell_notes(run: BlockRun, recovered: BlockRun | None) -> Iterator[str]:
    """The footnotes for the marks on a run's cells, and on the recovered run's beside them."""
    if any(finding.cell.is_fallback for finding in run.findings):
        yield STAND_IN_NOTE
    yield from changed_note(run.result)
    yield from recovered_notes(recovered)
    for mark in run.block.keys.marks:
        yield f"? {mark.kind.capitalize()}: {mark.text}"


def recovered_notes(run: BlockRun | None) -> list[str]:
    if run is None:
        return []
    sentences = [finding.cell.variant.spec.reading for finding in run.findings]
    return [recovered_note([run.block], list(filter(None, sentences)))]


def run_heading(run: BlockRun) -> str:
    """A run under a changed protocol does not follow the paper as written."""
    if run.is_changed:
        return with_mark("Ours", run.is_recovered)
    return RECOVERED if run.is_recovered else AS_WRITTEN


def cause_sentence(finding: Finding) -> str:
    cause = finding.cause
    assert cause
    sentence = f"{cause_words(finding).capitalize()}. {cause.text}"
    return f"{sentence} Run: {cause.run}." if cause.run else sentence


def _verdict(finding: Finding, causes: list[str]) -> Value:
    cell = finding.cell
    if cell.verdict in MISSED:
        return Value(f"{cell.verdict} ({causes.index(cause_sentence(finding)) + 1})")
    if cell.verdict == "agrees":
        return Value(with_mark("agrees", cell.is_recovered))
    return Value("not compared" if cell.verdict == "fallback" else cell.verdict)
