"""One block in detail: its methods' averages, the causes of its misses, and its cells."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from hdarepro.analysis.summary import Summary
from hdarepro.comparison import claims, words
from hdarepro.comparison.cells import JUDGED, MISSED, RULE
from hdarepro.comparison.claim_tables import effect_tables
from hdarepro.comparison.runs import papers_of
from hdarepro.comparison.verdicts import Role, Verdicts
from hdarepro.comparison.words import average, block_title, filled
from hdarepro.papers.library import guests_of
from hdarepro.reports.tables.table import ABSENT, FALLBACK, Table, Value, marked

Scored = dict[tuple[str, ...], tuple[float, bool]]  # by cell: our mean, and whether it agrees

_CELL = ["place", "variant", "method"]


def detail_tables(verdicts: Verdicts) -> list[Table]:
    """Each block's averages, causes and cells, each claim's evidence, and the rules."""
    tables: list[Table] = []
    for line in verdicts.own_lines:
        tables += [*block_tables(line, verdicts), cell_table(line, verdicts)]
    return [*tables, *effect_tables(verdicts), rules_table(verdicts)]


def block_tables(line: pd.DataFrame, verdicts: Verdicts) -> list[Table]:
    """All that is said of a block, but for its single cells."""
    return filled(_averages_table(line), _cause_table(line, verdicts))


def cell_table(line: pd.DataFrame, verdicts: Verdicts) -> Table:
    """Each published value, then each run's value and verdict. A miss's cause is a footnote."""
    runs, given = _runs(line[line.role != Role.RERUN]), line[line.is_given]
    block, causes = line.of.iloc[0], list(_causes(line[line.role != Role.RERUN]))
    by_cell = [{_key(cell): cell for cell in run.itertuples()} for run in runs.values()]
    rows = []
    cell: Any
    for cell in sorted(given.itertuples(), key=lambda cell: cell.verdict not in JUDGED):
        task = f"{cell.task} [{cell.variant}]" if cell.variant else str(cell.task)
        printed = block.values[cell.task, cell.published_as]
        published = Value.of(Summary(printed.mean, printed.std, 0), 2)
        row = [Value(marked(task, FALLBACK, cell.is_fallback)), Value(cell.heading)]
        row.append(published._replace(text=marked(published.text, " ?", bool(cell.marks))))
        for run in by_cell:
            row += _value_and_verdict(run.get(_key(cell)), causes)
        rows.append([*row, Value.signed(cell.difference)] if len(runs) == 1 else row)

    header = ["S → T", "Method", "Published"]
    for heading, cells in runs.items():
        header += [heading, words.with_mark("Verdict", bool(cells.is_recovered.any()))]
    header += ["Difference"] * (len(runs) == 1)
    legend = f"Published values: {block.paper.keys.citation}, {block.table_name}."
    stand_in = f"{FALLBACK} Computed with stand-in data, so not compared with the published value."
    notes = [
        *([stand_in] if given.is_fallback.any() else []),
        *words.changed_note(verdicts.result_of(line)),
        *_recovered_note(line),
        *(f"? {mark.kind.capitalize()}: {mark.text}" for mark in block.keys.marks),
        *(f"({number}) {cause}" for number, cause in enumerate(causes, 1)),
    ]
    return Table(f"{block_title(given)}: cells", header, rows, legend, notes)


def rules_table(verdicts: Verdicts) -> Table:
    """How verdicts are reached, and all that the papers' folders warn of."""
    rules = [("Cells", RULE), ("Claims", claims.RULE), ("Single runs", claims.SINGLE_RUN_RULE)]
    papers = [paper for result in verdicts.results for paper in papers_of(result)]
    papers += [block.paper for block in verdicts.lines.get("of", ())]
    rules += [(p.keys.citation, text) for p in dict.fromkeys(papers) for text in p.keys.caveats]
    return Table("Rules and caveats", ["On", "What holds"], [[*map(Value, row)] for row in rules])


def _averages_table(line: pd.DataFrame) -> Table:
    """Each method's average as published, in a later paper, and in each of our runs."""
    block, runs, given = line.of.iloc[0], _runs(line), line[line.is_given]
    later = [guest for guest in guests_of(block) if guest.paper.id == block.keys.later]
    scored = [_scored(run) for run in runs.values()]
    rows = []
    for heading, cells in given[given.verdict.isin(JUDGED)].groupby("heading", sort=False):
        row = [Value(str(heading))]
        for source in (block, *later):
            printed = map(source.values.get, zip(cells.task, cells.published_as, strict=True))
            row.append(average(np.mean([each.mean if each else np.nan for each in printed])))
        rows.append([*row, *(_run_average(run, cells) for run in scored)])
    header = ["Method", "Published", *(guest.paper.keys.citation for guest in later), *runs]
    legend = "Averages over the compared tasks, with the number of cells that agree."
    names = " ".join(f"{heading}: {run.experiment.iloc[0]}." for heading, run in runs.items())
    notes = [names, *_recovered_note(line)]
    return Table(f"{block_title(given)}: averages", header, rows, legend, notes)


def _scored(run: pd.DataFrame) -> Scored:
    own = run[~run.is_fallback & run.ours.notna()]
    return dict(zip(_keys(own), zip(own.ours, own.fits, strict=True), strict=True))


def _keys(cells: pd.DataFrame) -> list[tuple[str, ...]]:
    return list(zip(*(cells[name] for name in _CELL), strict=True))


def _run_average(run: Scored, cells: pd.DataFrame) -> Value:
    """The run's average over these cells and how many agree, if it has them all on real data."""
    if not set(keys := _keys(cells)) <= set(run):
        return Value(ABSENT)
    means, agree = zip(*map(run.__getitem__, keys), strict=True)
    mean = average(np.mean(means))
    return mean._replace(text=f"{mean.text} ({sum(agree)} of {len(keys)})")


def _cause_table(line: pd.DataFrame, verdicts: Verdicts) -> Table:
    """Each cause, with the number of cells that it explains in each run."""
    cells = line[(line.role != Role.RERUN) & line.counted]
    counts = {heading: _causes(run) for heading, run in _runs(cells).items()}
    rows = [
        [Value(cause), *(words.count(counted[cause]) for counted in counts.values())]
        for cause in _causes(cells)
    ]
    legend = (
        "A missed cell gets the first cause whose stored run agrees with the published value. "
        "That does not show what the authors did."
    )
    named = dict.fromkeys(filter(None, (cause.run for cause in line.of.iloc[0].keys.causes)))
    absent = [name for name in named if not verdicts.named(name)]
    notes = [f"{name} is not stored here, so it counts for no cell." for name in absent]
    title = f"{block_title(line[line.is_given])}: the cells that miss"
    return Table(title, ["Cause", *counts], rows, legend, notes)


def _runs(cells: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each run's cells, by its heading. One under a changed protocol is not as written."""
    runs = {}
    for role, run in cells.groupby("role", sort=False):
        if role == Role.RERUN:
            runs[words.SECOND_SEED if run.is_recovered.any() else "Other seeds"] = run
        elif (run.verdict == "changed protocol").all():
            runs[words.with_mark("Ours", role == Role.RECOVERED)] = run
        else:
            runs[words.HEADINGS[str(role)]] = run
    return runs


def _recovered_note(line: pd.DataFrame) -> list[str]:
    recovered = line[line.role == Role.RECOVERED]
    return words.recovered_note(recovered.of.unique(), *recovered.reading.unique())


def _causes(cells: pd.DataFrame) -> Counter[str]:
    return Counter(map(_cause_sentence, cells[cells.verdict.isin(MISSED)].itertuples()))


def _cause_sentence(cell: Any) -> str:
    sentence = f"{words.cause_words(cell).capitalize()}. {cell.cause}"
    return sentence if pd.isna(cell.cause_run) else f"{sentence} Run: {cell.cause_run}."


def _key(cell: Any) -> tuple[str, ...]:
    return tuple(getattr(cell, name) for name in _CELL)


def _value_and_verdict(cell: Any, causes: list[str]) -> list[Value]:
    if cell is None:
        return [Value(ABSENT)] * 2
    verdict = "not compared" if cell.verdict == "fallback" else cell.verdict
    if verdict in MISSED:
        verdict += f" ({causes.index(_cause_sentence(cell)) + 1})"
    verdict = words.with_mark(verdict, cell.is_recovered and verdict == "agrees")
    return [Value.of(cell.summary, 2) if cell.summary else Value(ABSENT), Value(verdict)]
