"""What stands beside a block's cells: its other runs, its causes, and its other row order."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean

from hdarepro.analysis.headings import headings
from hdarepro.analysis.verdicts.agreement import JUDGED, Agreement, cell_verdict
from hdarepro.analysis.verdicts.causes import reaches, reading_names, reordered_figure
from hdarepro.analysis.verdicts.findings import BlockFindings
from hdarepro.analysis.verdicts.runs import Runs
from hdarepro.papers.folder import Block, Published
from hdarepro.papers.library import guests_of, host_of
from hdarepro.papers.schema import Cause
from hdarepro.reports.comparison.parts import average, block_title, count
from hdarepro.reports.tables.table import READING, Table, Value


def runs_table(each: BlockFindings, runs: Runs) -> Table:
    """Each column's average in the first reading, on other seeds, and in a later paper."""
    block, keys = each.block, host_of(each.block).keys
    others = {"Other seeds": keys.rerun}
    if each.is_reading:
        others = {"First reading": reading_names(block)[1], **others}
    elif keys.first_reading:  # The other seeds belong to the ⚠ reading.
        others = {f"{READING} reading": reading_names(block)[0]}
    stored = {heading: name for heading, name in others.items() if runs.named(name)}
    later = [guest for guest in guests_of(block) if guest.paper.id == block.keys.later]

    rows = []
    for method, heading in headings(each.result.manifest).items():
        cells = [cell for cell in _judged(each) if cell.method == method]
        if cells and (stored or later):
            beside = (
                [runs.counterpart(c, name, method) for c in cells] for name in stored.values()
            )
            rows.append(
                [
                    Value(heading),
                    average(fmean(cell.published.mean for cell in cells)),
                    *(_later_average(guest, cells) for guest in later),
                    _average_and_agreeing(cells),
                    *map(_average_and_agreeing, beside),
                ]
            )
    published = [f"Published, {guest.paper.keys.citation}" for guest in later]
    header = ["Method", "Published", *published, "Ours", *stored]
    legend = "Averages over the rows without fallback, with the number of cells that agree."
    notes = [f"{heading}: {name}." for heading, name in stored.items()]
    return Table(f"{block_title(each)}: other runs", header, rows, " ".join([legend, *notes]))


def cause_table(each: BlockFindings, runs: Runs) -> Table:
    missed = [f for f in each.counted if f.cell.verdict in ("higher", "lower")]
    causes: list[Cause] = []
    for finding in missed:
        if finding.cause and finding.cause not in causes:
            causes.append(finding.cause)
    rows = [
        [
            *map(Value, [cause.kind, cause.text, cause.run or "–"]),
            count(sum(finding.cause == cause for finding in missed)),
        ]
        for cause in causes
    ]
    notes = []
    for cause in each.block.keys.causes:
        concerned = [f.cell for f in missed if cause.concerns(f.cell.column)]
        if concerned and cause.run and cause.kind != "reading":
            if runs.named(cause.run):
                reached = sum(reaches(cause, cell, runs) for cell in concerned)
                notes.append(
                    f"{cause.run} reaches {reached} of the {len(concerned)} that it concerns."
                )
            else:
                notes.append(f"{cause.run} is not stored here, so it counts for no cell.")
    legend = (
        "A missed cell gets the first cause whose stored run agrees with the published figure. "
        "That shows what reaches a figure, and not what its authors did."
    )
    header = ["Kind", "Cause", "Run", "Cells"]
    return Table(f"{block_title(each)}: causes of the missed cells", header, rows, legend, notes)


def row_order_tables(each: BlockFindings) -> Iterator[Table]:
    names = headings(each.result.manifest)
    for cause in each.block.keys.causes:
        cells = [cell for cell in _judged(each) if cause.concerns(cell.column)]
        if cause.kind != "erratum" or not cells:
            continue
        groups = {
            names[method]: [cell for cell in cells if cell.method == method]
            for method in dict.fromkeys(cell.method for cell in cells)
        }
        rows = [
            [
                Value(name),
                count(len(group)),
                *_fit(group, [cell.published for cell in group]),
                *_fit(group, [reordered_figure(cause, cell) for cell in group]),
            ]
            for name, group in [*groups.items(), ("All", cells)]
        ]
        header = ["Method", "Cells", "Agree, as printed", "RMS, as printed"]
        header += ["Agree, reordered", "RMS, reordered"]
        moves = "; ".join(f"{row} to {task}" for row, task in cause.rows.items())
        legend = f"RMS is the root mean square difference. Reordering moves the figures of {moves}."
        title = f"{block_title(each)}: both row orders"
        yield Table(title, header, rows, legend, ends_in_average=True)


def _judged(each: BlockFindings) -> list[Agreement]:
    return [finding.cell for finding in each.findings if finding.cell.verdict in JUDGED]


def _fit(cells: Sequence[Agreement], figures: Sequence[Published]) -> list[Value]:
    pairs = [(cell.ours, figure) for cell, figure in zip(cells, figures, strict=True) if cell.ours]
    agreeing = sum(cell_verdict(ours, figure) == "agrees" for ours, figure in pairs)
    rms = sqrt(fmean((ours.mean - figure.mean) ** 2 for ours, figure in pairs))
    return [count(agreeing), average(rms)]


def _average_and_agreeing(cells: Sequence[Agreement | None]) -> Value:
    pairs = [(cell.ours, cell.published) for cell in cells if cell and cell.ours]
    if len(pairs) < len(cells):
        return Value("–")
    mean = average(fmean(ours.mean for ours, _ in pairs))
    agreeing = sum(cell_verdict(*pair) == "agrees" for pair in pairs)
    return mean._replace(text=f"{mean.text} ({agreeing} of {len(pairs)})")


def _later_average(later: Block, cells: Sequence[Agreement]) -> Value:
    keys = [(cell.task, cell.column) for cell in cells]
    if not set(keys) <= set(later.values):
        return Value("–")
    return average(fmean(later.values[key].mean for key in keys))
