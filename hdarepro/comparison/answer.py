"""The answer in one screen: each paper's blocks, why cells miss, and the claims."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from hdarepro.comparison import words
from hdarepro.comparison.cells import MISSED, compared
from hdarepro.comparison.claim_tables import own_claims_table, paper_claims_table
from hdarepro.comparison.runs import run_names
from hdarepro.comparison.verdicts import Role, Verdicts, each_line
from hdarepro.comparison.words import HEADINGS, agreeing, average, filled
from hdarepro.papers.library import Paper
from hdarepro.reports.tables.table import ABSENT, RECOVERED, Table, Value

_RUNS_HEADER = [
    *("Published", HEADINGS[Role.AS_WRITTEN], "Agreeing"),
    *(HEADINGS[Role.RECOVERED], f"Agreeing {RECOVERED}", words.SECOND_SEED),
]


def answer_tables(verdicts: Verdicts, with_further: bool = False) -> list[Table]:
    """The answer. Beside a main paper, the shipped further papers are shown only if asked for."""
    left_out = [] if with_further else papers_left_out(verdicts)
    further = {p: c for p, c in cells_by_paper(verdicts, main=False).items() if p not in left_out}
    return filled(
        *paper_tables(verdicts),
        misses_table(verdicts),
        paper_claims_table(verdicts),
        further_papers_table(verdicts, further),
        own_claims_table(verdicts),
    )


def cells_by_paper(verdicts: Verdicts, main: bool) -> dict[Paper, pd.DataFrame]:
    """The listed cells of each main paper, or of each further one. Only ⚠ has a second seed."""
    lines: dict[Paper, list[pd.DataFrame]] = {}
    for line in verdicts.listed:
        if (paper := line.of.iloc[0].paper).keys.main == main:
            lines.setdefault(paper, []).append(line[(line.role != Role.RERUN) | line.is_recovered])
    return {paper: pd.concat(each) for paper, each in lines.items()}


def papers_left_out(verdicts: Verdicts) -> list[Paper]:
    """The further papers for which one screen has no room."""
    if not cells_by_paper(verdicts, main=True):
        return []
    return [paper for paper in cells_by_paper(verdicts, main=False) if paper.is_shipped]


def paper_tables(verdicts: Verdicts) -> list[Table]:
    """For each main paper: its method's mean in each block and run, and the cells that agree."""
    tables: list[Table] = []
    for paper, cells in cells_by_paper(verdicts, main=True).items():
        rows = [row for line in each_line(cells) for row in _block_rows(line)]
        totals = list(_total_rows(paper, cells))
        mean = f"{paper.keys.subject}'s mean" if paper.keys.subject else "the mean"
        opening = [] if tables else ["A cell is one method's mean on one task."]
        table = Table(
            f"{paper.name}: {mean}, and the cells that agree with the published ones",
            ["Block", *_RUNS_HEADER],
            [*rows, *totals],
            legend=" ".join([*opening, *_left_out(cells)]),
            footnotes=[*_notes(paper, cells), *_changes(verdicts, cells)],
            rules={len(rows)} if totals else set(),
        )
        tables.append(_without_unused_columns(table))
    return tables


def misses_table(verdicts: Verdicts) -> Table:
    """The causes of each block's misses as written, or with ⚠ if it has no such run."""
    rows, settings = [], " as written"
    for line in (line for line in verdicts.listed if line.of.iloc[0].paper.keys.main):
        run = line[line.role == line.role.iloc[0]]
        is_recovered, missed = run.is_recovered.any(), run[run.counted & run.verdict.isin(MISSED)]
        causes = Counter(map(words.cause_words, missed[missed.outcome != "open"].itertuples()))
        listed = ", ".join(f"{cause} ({number})" for cause, number in causes.items())
        name = words.with_mark(words.block_title(run), is_recovered)
        unexplained = words.count(len(missed) - causes.total())
        rows += [[Value(name), Value(listed or ABSENT), unexplained]] if len(missed) else []
        settings = "" if is_recovered else settings
    title = f"Cells that miss{settings}: what reaches the published value, not what its authors did"
    return Table(title, ["Block", "Reached by", "Unexplained"], rows)


def further_papers_table(verdicts: Verdicts, papers: dict[Paper, pd.DataFrame]) -> Table:
    """A line for each paper, over all its blocks and columns."""
    rows, notes, doubts, recovered = [], [], [], []
    for paper, cells in papers.items():
        is_doubted = any(block.keys.marks for block in cells.of)
        rows.append(_row(f"{paper.name} ?" if is_doubted else paper.name, cells, means_of=cells))
        notes += _changes(verdicts, cells)
        doubts += ["? Some published values are second-hand, or look misprinted."] * is_doubted
        recovered += list(cells.of[cells.role == Role.RECOVERED].unique())
    notes = list(dict.fromkeys([*notes, *doubts, *words.recovered_note(recovered)]))
    legend = "Means of all the compared cells, and the number that agree with the published ones."
    table = Table("Further papers", ["Paper", *_RUNS_HEADER], rows, legend, notes)
    return _without_unused_columns(table)


def _row(name: str, cells: pd.DataFrame, means_of: pd.DataFrame | None = None) -> list[Value]:
    """A row under _RUNS_HEADER. Its means are over the published values that both runs have."""
    published = written = recovered = Value("")
    if means_of is not None:
        runs = compared(means_of[means_of.role != Role.RERUN])
        runs = runs[runs.groupby("place").role.transform("nunique") == runs.role.nunique()]
        means = runs.groupby("role").ours.mean().reindex([Role.AS_WRITTEN, Role.RECOVERED])
        published, written, recovered = map(average, [runs.published.mean(), *means])
    counts = [
        agreeing(cells[cells.role == role])
        for role in (Role.AS_WRITTEN, Role.RECOVERED, Role.RERUN)
    ]
    return [Value(name), published, written, counts[0], recovered, *counts[1:]]


def _block_rows(line: pd.DataFrame) -> Iterator[list[Value]]:
    """The block's row and, below it, that of our own choice for the paper's method."""
    given = line[line.is_given].iloc[0]
    yield _row(words.block_label(given.experiment, given.of), line, line[line.is_subject])
    ours = line[line.method == given.of.paper.keys.our_choice].assign(counted=True)
    if len(ours):
        yield _row(f"· {ours.heading.iloc[0]}", ours, means_of=ours)


def _total_rows(paper: Paper, cells: pd.DataFrame) -> Iterator[list[Value]]:
    """The counts over all blocks, and those of the paper's own method."""
    if cells.of.nunique() < cells.line.nunique() or compared(cells).empty:
        return  # Two results of one block would count its cells twice.
    if cells.line.nunique() > 1:
        yield _row("All cells", cells)
    if column := paper.keys.column:
        yield _row(f"{paper.keys.subject or column}'s own cells", cells[cells.is_subject])


def _left_out(cells: pd.DataFrame) -> Iterator[str]:
    """Sentences on the cells that the counts lack."""
    verdicts = Counter(cells.verdict[cells.is_given & cells.counted])
    reasons = {"fallback": "on stand-in data", "failed": "with a failed trial"}
    if apart := [f"{verdicts[name]} {why}" for name, why in reasons.items() if verdicts[name]]:
        yield f"Not compared: {', '.join(apart)}."
    lacking: list[str] = []
    for line in each_line(compared(cells)):
        if len(rerun := line.method[line.role == Role.RERUN]):
            lacking += list(line.heading[(line.role == Role.RECOVERED) & ~line.method.isin(rerun)])
    if lacking:
        yield f"Second seed: no {', '.join(dict.fromkeys(lacking))}."


def _notes(paper: Paper, cells: pd.DataFrame) -> Iterator[str]:
    lines = each_line(cells)
    with_both = [line for line in lines if {Role.AS_WRITTEN, Role.RECOVERED} <= set(line.role)]
    yield from words.recovered_note(cells.of[cells.role == Role.RECOVERED], _lifted(with_both))
    missing = [
        str(names.as_written)
        for line in lines
        if (names := run_names(line.of.iloc[0])).recovered == line.experiment.iloc[0]
    ]
    if missing:
        yield f"For the column '{HEADINGS[Role.AS_WRITTEN]}', run {' and '.join(missing)}."
    yield from paper.keys.caveats[:1]


def _lifted(lines: Sequence[pd.DataFrame]) -> str:
    """A sentence for recovered settings that lift more baseline cells past the published ones."""
    roles = Counter(
        role
        for line in lines
        for role in compared(line).query("verdict == 'higher' and not is_subject").role
    )
    before, after = roles[Role.AS_WRITTEN], roles[Role.RECOVERED]
    sentence = f"They put {after} baseline cells above the published ones ({before} as written)."
    return sentence if after > before else ""


def _changes(verdicts: Verdicts, cells: pd.DataFrame) -> list[str]:
    results = map(verdicts.result_of, each_line(cells))
    return [note for result in results for note in words.changed_note(result)]


def _without_unused_columns(table: Table) -> Table:
    """Drop the ⚠ columns that are empty."""
    kept = [
        at for at, name in enumerate(table.header) if RECOVERED not in name or table.numeric[at]
    ]
    rows = [[row[at] for at in kept] for row in table.rows]
    return replace(table, header=[table.header[at] for at in kept], rows=rows)
