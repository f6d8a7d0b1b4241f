"""One block in detail: its methods' averages in each run, and the causes of its misses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean

from hdarepro.analysis.headings import headings
from hdarepro.analysis.verdicts.agreement import (
    JUDGED,
    RULE,
    Agreement,
    cell_verdict,
    judged_means,
)
from hdarepro.analysis.verdicts.causes import reaches, reordered_value
from hdarepro.analysis.verdicts.findings import BlockRun, SideBySide, Verdicts
from hdarepro.analysis.verdicts.runs import Runs
from hdarepro.papers.folder import Block, Published
from hdarepro.papers.library import guests_of
from hdarepro.reports.comparison.cells import cause_sentence, recovered_notes, run_heading
from hdarepro.reports.comparison.parts import (
    SECOND_SEED,
    average,
    block_title,
    count,
    filled,
    recovered_note,
    with_mark,
)
from hdarepro.reports.tables.table import ABSENT, Table, Value

TALLY_HEADER = ["Agrees", "Higher", "Lower"]


def block_tables(each: SideBySide, runs: Runs) -> list[Table]:
    """All that is said of a block, but for its single cells."""
    return filled(
        runs_table(each),
        *map(method_table, each.runs),
        cause_table(each, runs),
        *row_order_tables(each.runs[0]),
    )


def runs_table(each: SideBySide) -> Table:
    """Each method's average as published, in a later paper, and in each of our runs."""
    block = each.block
    later = [guest for guest in guests_of(block) if guest.paper.id == block.keys.later]
    runs = {run_heading(run): run for run in each.runs}
    if each.rerun:
        runs[SECOND_SEED if each.rerun.is_recovered else "Other seeds"] = each.rerun

    rows = []
    for method, heading in headings(each.given.result.manifest).items():
        cells = [cell for cell in _judged(each.given) if cell.method == method]
        if cells and (len(runs) > 1 or later):
            published = [_published_average(source, cells) for source in (block, *later)]
            ours = [_run_average(run, cells) for run in runs.values()]
            rows.append([Value(heading), *published, *ours])
    header = ["Method", "Published", *(guest.paper.keys.citation for guest in later), *runs]
    legend = "Averages over the compared tasks, with the number of cells that agree."
    names = " ".join(f"{heading}: {run.result.name}." for heading, run in runs.items())
    notes = [names, *recovered_notes(each.recovered)]
    return Table(f"{block_title(each.given)}: each run", header, rows, legend, notes)


def method_table(run: BlockRun) -> Table:
    """Each method's average in one run, ours and published, with its cells' verdicts."""
    rows = [
        [*averages, *tally(cells), objective] for averages, cells, objective in method_rows(run)
    ]
    header = ["Method", "Ours", "Published", "Difference", *TALLY_HEADER, "Objective"]
    legend = (
        "Averages over the compared tasks. Objective is the median final value of the method's own "
        "objective, at the parameters that each cell used."
    )
    title = f"{block_title(run)}: averages, {run.settings}"
    return Table(title, header, rows, legend)


def method_rows(run: BlockRun) -> Iterator[tuple[list[Value], list[Agreement], Value]]:
    """For each compared method: its name and averages, its cells, and its median objective."""
    objectives = run.result.final_values("objective").groupby("method").value.median()
    for method, heading in headings(run.result.manifest).items():
        cells = [finding.cell for finding in run.findings if finding.cell.method == method]
        if means := judged_means(cells):
            ours, published = means
            objective = Value(ABSENT)
            if method in objectives:
                reached = float(f"{objectives[method]:.3g}")
                objective = Value(f"{reached:g}", reached)
            numbers = average(ours), average(published), Value.signed(ours - published)
            yield [Value(heading), *numbers], cells, objective


def tally(cells: Sequence[Agreement]) -> list[Value]:
    counts = Counter(cell.verdict for cell in cells)
    return [count(counts[verdict]) for verdict in JUDGED]


def tally_table(verdicts: Verdicts) -> Table:
    """Every run's counts, the supporting runs' too, with the rule of agreement."""
    rows = []
    for run in verdicts.blocks:
        name = Value(with_mark(run.result.name, run.is_recovered))
        counted = [finding.cell for finding in run.counted]
        block = Value(f"{run.block.paper.keys.citation}, {run.block.name}")
        rows.append([name, block, *tally(counted), count(len(counted) - len(run.compared))])
    header = ["Run", "Block", *TALLY_HEADER, "Not compared"]
    recovered = [run.block for run in verdicts.blocks if run.is_recovered]
    notes = [recovered_note(recovered)] if recovered else []
    return Table("Every run's cells", header, rows, RULE, notes)


def cause_table(each: SideBySide, runs: Runs) -> Table:
    """Each cause, with the number of cells that it explains in each run."""
    counts = [Counter(map(cause_sentence, run.missed)) for run in each.runs]
    causes = dict.fromkeys(cause for counted in counts for cause in counted)
    rows = [[Value(cause), *(count(counted[cause]) for counted in counts)] for cause in causes]

    notes = []
    missed = each.runs[0].missed
    for cause in each.block.keys.causes:
        concerned = [finding.cell for finding in missed if cause.concerns(finding.cell.column)]
        if not concerned or not cause.run or cause.kind == "reading":
            continue
        if runs.named(cause.run):
            reached = sum(reaches(cause, cell, runs) for cell in concerned)
            notes.append(f"{cause.run} reaches {reached} of the {len(concerned)} that it concerns.")
        else:
            notes.append(f"{cause.run} is not stored here, so it counts for no cell.")
    legend = (
        "A missed cell gets the first cause whose stored run agrees with the published value. "
        "That does not show what the authors did."
    )
    header = ["Cause", *map(run_heading, each.runs)]
    return Table(f"{block_title(each.given)}: the cells that miss", header, rows, legend, notes)


def row_order_tables(run: BlockRun) -> Iterator[Table]:
    """For each erratum: how well its columns fit as printed, and in the other row order."""
    names = headings(run.result.manifest)
    for cause in run.block.keys.causes:
        cells = [cell for cell in _judged(run) if cause.concerns(cell.column)]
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
                *_fit(group, [reordered_value(cause, cell) for cell in group]),
            ]
            for name, group in [*groups.items(), ("All", cells)]
        ]
        header = ["Method", "Cells", "Agree, as printed", "RMS, as printed"]
        header += ["Agree, reordered", "RMS, reordered"]
        moves = "; ".join(f"{row} to {task}" for row, task in cause.rows.items())
        legend = f"RMS is the root mean square difference. Reordering moves the values of {moves}."
        title = with_mark(f"{block_title(run)}: both row orders", run.is_recovered)
        yield Table(title, header, rows, legend, ends_in_average=True)


def _judged(run: BlockRun) -> list[Agreement]:
    return [finding.cell for finding in run.findings if finding.cell.verdict in JUDGED]


def _published_average(block: Block, cells: Sequence[Agreement]) -> Value:
    places = [(cell.task, cell.column) for cell in cells]
    if not set(places) <= set(block.values):
        return Value(ABSENT)
    return average(fmean(block.values[place].mean for place in places))


def _run_average(run: BlockRun, cells: Sequence[Agreement]) -> Value:
    """The run's average over these cells and how many agree, if it has them all on real data."""
    own = [finding.cell for finding in map(run.finding_for, cells) if finding]
    pairs = [(cell.ours, cell.published) for cell in own if cell.ours and not cell.is_fallback]
    if len(pairs) < len(cells):
        return Value(ABSENT)
    mean = average(fmean(ours.mean for ours, _ in pairs))
    agreeing = sum(cell_verdict(*pair) == "agrees" for pair in pairs)
    return mean._replace(text=f"{mean.text} ({agreeing} of {len(pairs)})")


def _fit(cells: Sequence[Agreement], printed: Sequence[Published]) -> list[Value]:
    pairs = [(cell.ours, value) for cell, value in zip(cells, printed, strict=True) if cell.ours]
    agreeing = sum(cell_verdict(*pair) == "agrees" for pair in pairs)
    rms = sqrt(fmean((ours.mean - value.mean) ** 2 for ours, value in pairs))
    return [count(agreeing), average(rms)]
