"""The answer in one screen: each paper's blocks, why cells miss, and the claims."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from hdarepro.analysis.headings import headings
from hdarepro.analysis.verdicts.agreement import Agreement, judged_means
from hdarepro.analysis.verdicts.blocks import run_names
from hdarepro.analysis.verdicts.findings import SideBySide, Verdicts
from hdarepro.papers.folder import Paper
from hdarepro.reports.comparison.claims import own_claims_table, paper_claims_table
from hdarepro.reports.comparison.parts import (
    AS_WRITTEN,
    RECOVERED,
    SECOND_SEED,
    agreeing,
    average,
    block_label,
    block_title,
    cause_words,
    changed_note,
    count,
    filled,
    recovered_note,
    with_mark,
)
from hdarepro.reports.tables.table import ABSENT, READING, Table, Value

_RUNS_HEADER = ["Published", AS_WRITTEN, "Agreeing", RECOVERED, f"Agreeing {READING}", SECOND_SEED]
_CELL = "A cell is one method's mean on one task."

Means = tuple[float | None, float | None, float | None]  # published, as written and recovered


class RunCells(NamedTuple):
    """The compared cells of some blocks, run by run."""

    as_written: list[Agreement]
    recovered: list[Agreement]
    second_seed: list[Agreement]

    @classmethod
    def of(cls, blocks: Sequence[SideBySide], column: str | None = None) -> Self:
        """The cells of one published column, or of all."""
        found = cls([], [], [])
        for each in blocks:
            runs = each.as_written, each.recovered, each.rerun if each.recovered else None
            for cells, run in zip(found, runs, strict=True):
                cells += [c for c in run.compared if column in (None, c.column)] if run else []
        return found

    def means(self) -> Means:
        """Over the published values that both runs have, so that the three can be compared."""
        runs = self.as_written, self.recovered
        places = [{cell.place for cell in cells} for cells in runs if cells]
        shared = set.intersection(*places) if places else set()
        written, recovered = (judged_means(c for c in cells if c.place in shared) for cells in runs)
        _, published = written or recovered or (None, None)
        return published, written[0] if written else None, recovered[0] if recovered else None

    def row(self, name: str, means: Means | None = None) -> list[Value]:
        """A row under _RUNS_HEADER, in which each run's count follows its mean."""
        published, as_written, recovered = map(average, means) if means else [Value("")] * 3
        return [
            *(Value(name), published),
            *(as_written, agreeing(self.as_written)),
            *(recovered, agreeing(self.recovered), agreeing(self.second_seed)),
        ]


def answer_tables(verdicts: Verdicts, with_further: bool = False) -> list[Table]:
    """The answer. Beside a main paper, the shipped further papers are shown only if asked for."""
    left_out = [] if with_further else papers_left_out(verdicts)
    further = [paper for paper in shown_papers(verdicts, main=False) if paper not in left_out]
    return filled(
        *paper_tables(verdicts),
        misses_table(verdicts),
        paper_claims_table(verdicts),
        further_papers_table(verdicts, further),
        own_claims_table(verdicts),
    )


def shown_papers(verdicts: Verdicts, main: bool) -> list[Paper]:
    papers = dict.fromkeys(each.block.paper for each in verdicts.side_by_side)
    return [paper for paper in papers if paper.keys.main == main]


def papers_left_out(verdicts: Verdicts) -> list[Paper]:
    """The further papers for which one screen has no room."""
    if not shown_papers(verdicts, main=True):
        return []
    return [paper for paper in shown_papers(verdicts, main=False) if paper.is_shipped]


def paper_tables(verdicts: Verdicts) -> list[Table]:
    """For each main paper: its method's mean in each block and run, and the cells that agree."""
    tables: list[Table] = []
    for paper in shown_papers(verdicts, main=True):
        blocks, rows = blocks_of(paper, verdicts), []
        for each in blocks:
            means = RunCells.of([each], paper.keys.column).means()
            rows.append(RunCells.of([each]).row(block_label(each.given.result, each.block), means))
        totals = list(_total_rows(paper, blocks))
        mean = f"{paper.keys.subject}'s mean" if paper.keys.subject else "the mean"
        sentences = list(_left_out(blocks)) if tables else [_CELL, *_left_out(blocks)]
        table = Table(
            f"{paper.name}: {mean}, and the cells that agree with the published ones",
            ["Block", *_RUNS_HEADER],
            [*rows, *totals],
            legend=" ".join(sentences),
            footnotes=list(_notes(paper, blocks)),
            rules={len(rows)} if totals else set(),
        )
        tables.append(_without_unused_columns(table))
    return tables


def misses_table(verdicts: Verdicts) -> Table:
    """The causes of each block's misses as written, or with ⚠ if it has no such run."""
    runs = [each.runs[0] for each in verdicts.side_by_side if each.block.paper.keys.main]
    rows = []
    for run in runs:
        causes = Counter(cause_words(f) for f in run.missed if f.outcome != "open")
        words = ", ".join(f"{cause} ({number})" for cause, number in causes.items())
        name = with_mark(block_title(run), run.is_recovered)
        unexplained = count(len(run.missed) - causes.total())
        rows += [[Value(name), Value(words or ABSENT), unexplained]] if run.missed else []
    settings = "" if any(run.is_recovered for run in runs) else " as written"
    title = f"Cells that miss{settings}: what reaches the published value, not what its authors did"
    return Table(title, ["Block", "Reached by", "Unexplained"], rows)


def further_papers_table(verdicts: Verdicts, papers: Sequence[Paper]) -> Table:
    """A line for each paper, over all its blocks and columns."""
    rows = []
    for paper in papers:
        blocks = blocks_of(paper, verdicts)
        is_doubted = any(each.block.keys.marks for each in blocks)
        cells = RunCells.of(blocks)
        rows.append(cells.row(f"{paper.name} ?" if is_doubted else paper.name, cells.means()))
    blocks = [each for paper in papers for each in blocks_of(paper, verdicts)]
    notes = [note for each in blocks for note in changed_note(each.given.result)]
    if any(each.block.keys.marks for each in blocks):
        notes.append("? Some published values are second-hand, or look misprinted.")
    if recovered := [each.block for each in blocks if each.recovered]:
        notes.append(recovered_note(recovered))
    legend = "Means of all the compared cells, and the number that agree with the published ones."
    header = ["Paper", *_RUNS_HEADER]
    table = Table("Further papers", header, rows, legend, list(dict.fromkeys(notes)))
    return _without_unused_columns(table)


def _total_rows(paper: Paper, blocks: Sequence[SideBySide]) -> Iterator[list[Value]]:
    """The counts over all blocks, and those of the paper's own method."""
    if len({each.block for each in blocks}) < len(blocks):
        return  # Two results of one block would count its cells twice.
    if not any(RunCells.of(blocks)):
        return
    if len(blocks) > 1:
        yield RunCells.of(blocks).row("All cells")
    if column := paper.keys.column:
        name = f"{paper.keys.subject or column}'s own cells"
        yield RunCells.of(blocks, column).row(name)


def _left_out(blocks: Sequence[SideBySide]) -> Iterator[str]:
    """Sentences on the cells that the counts lack."""
    verdicts = Counter(finding.cell.verdict for each in blocks for finding in each.given.counted)
    reasons = {"fallback": "on stand-in data", "failed": "with a failed trial"}
    if apart := [f"{verdicts[name]} {words}" for name, words in reasons.items() if verdicts[name]]:
        yield f"Not compared: {', '.join(apart)}."
    lacking = []
    for each in blocks:
        cells, names = RunCells.of([each]), headings(each.given.result.manifest)
        if rerun := {cell.method for cell in cells.second_seed}:
            lacking += [names[cell.method] for cell in cells.recovered if cell.method not in rerun]
    if lacking:
        yield f"Second seed: no {', '.join(dict.fromkeys(lacking))}."


def _notes(paper: Paper, blocks: Sequence[SideBySide]) -> Iterator[str]:
    if recovered := [each.block for each in blocks if each.recovered]:
        yield recovered_note(recovered, _baselines_above(paper, blocks))
    missing = []
    for each in blocks:
        names = run_names(each.block)
        if each.as_written is None and each.given.result.name == names.recovered:
            missing.append(str(names.as_written))
    if missing:
        yield f"For the column '{AS_WRITTEN}', run {' and '.join(missing)}."
    yield from paper.keys.caveats[:1]
    for each in blocks:
        yield from changed_note(each.given.result)


def _baselines_above(paper: Paper, blocks: Sequence[SideBySide]) -> list[str]:
    """A sentence for recovered settings that lift more baseline cells past the published ones."""
    both = RunCells.of([each for each in blocks if each.as_written and each.recovered])
    before, after = (
        sum(cell.verdict == "higher" and cell.column != paper.keys.column for cell in cells)
        for cells in (both.as_written, both.recovered)
    )
    if paper.keys.column is None or after <= before:
        return []
    return [f"They put {after} baseline cells above the published ones ({before} as written)."]


def blocks_of(paper: Paper, verdicts: Verdicts) -> list[SideBySide]:
    return [each for each in verdicts.side_by_side if each.block.paper is paper]


def _without_unused_columns(table: Table) -> Table:
    """Drop the ⚠ columns that are empty."""
    kept = [
        at
        for at, heading in enumerate(table.header)
        if READING not in heading or any(row[at].number is not None for row in table.rows)
    ]
    rows = [[row[at] for at in kept] for row in table.rows]
    return replace(table, header=[table.header[at] for at in kept], rows=rows)
