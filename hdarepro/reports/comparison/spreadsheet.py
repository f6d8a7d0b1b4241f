"""The comparison as CSV. Programs read it, so its titles, columns and codes stay as they are."""

import csv
from collections import Counter
from collections.abc import Sequence
from io import StringIO

import pandas as pd

from hdarepro.analysis.headings import headings
from hdarepro.analysis.verdicts.agreement import JUDGED, Agreement
from hdarepro.analysis.verdicts.blocks import block_of
from hdarepro.analysis.verdicts.causes import OUTCOMES
from hdarepro.analysis.verdicts.findings import BlockRun, Verdicts
from hdarepro.analysis.verdicts.tidy import BLOCK_RUNS, block_runs
from hdarepro.errors import printable
from hdarepro.reports.comparison import blocks, cells, claims
from hdarepro.reports.comparison.parts import average, count, filled
from hdarepro.reports.formats import render
from hdarepro.reports.tables.table import ABSENT, READING, Table, Value
from hdarepro.results.stored import Result
from hdarepro.storage import inert

_TALLY = [*blocks.TALLY_HEADER, "Set apart"]
_OUTCOMES = ["Stated", READING, "Other", "Open", "Unjudged"]  # in the order of OUTCOMES
_OUTCOMES_NOTE = (
    "Each published value is counted once, by this run's verdict. Stated: it agrees as written. "
    f"{READING}: it agrees with recovered settings, which the paper leaves open and which were "
    "found with its results in view. Other: it misses, and a cause reaches it. Open: it misses, "
    "for no known cause. Unjudged: it is not compared."
)
_SETTINGS = "Settings"
_RUNS = [name.replace("_", " ").capitalize() for name in BLOCK_RUNS]


def complete_csv(verdicts: Verdicts) -> str:
    """All the detail in one file. Each row holds its own cause, and the results go by name."""
    tables = []
    for result in sorted(verdicts.results, key=lambda result: result.name):
        for run in verdicts.blocks:
            if run.result is result:
                tables += [_cell_table(run), _method_table(run)]
        tables.append(_effect_table(result, verdicts))
    text = render(filled(*tables, _tally_table(verdicts), _verdict_table(verdicts)), "csv")
    return _with_last_columns(text, [_SETTINGS, *_RUNS])


def tidy_csv(frame: pd.DataFrame) -> str:
    safe = frame.map(lambda entry: inert(printable(entry)) if isinstance(entry, str) else entry)
    return safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def _cell_table(run: BlockRun) -> Table:
    names, rows = headings(run.result.manifest), []
    for finding in cells.judged_first(run):
        cell, cause = finding.cell, finding.cause
        why = (cause.kind, cause.text, cause.run or "") if cause else ("", "", "")
        marks = ", ".join(run.block.doubts(cell.task, cell.column))
        words = cell.verdict, finding.outcome, *why, marks, cell.settings
        rows.append(
            [
                *map(Value, [cells.task_label(cell), names[cell.method]]),
                *(cells.our_value(cell), cells.published_value(cell)),
                Value.signed(cell.difference),
                *map(Value, words),
            ]
        )
    header = ["S → T", "Method", "Ours", "Published", "Difference", "Verdict", "Outcome"]
    header += ["Cause kind", "Cause", "Cause run", "Marks", _SETTINGS]
    notes = cells.cell_notes(run, run if run.is_recovered else None)
    return Table(f"{_title(run)}: cells", header, rows, footnotes=list(notes))


def _method_table(run: BlockRun) -> Table:
    settings = Value(run.settings)
    rows = [
        [*averages, *_tally(own), objective, settings]
        for averages, own, objective in blocks.method_rows(run)
    ]
    header = ["Method", "Ours", "Published", "Difference", *_TALLY, "Objective", _SETTINGS]
    return Table(f"{_title(run)}: averages", header, rows)


def _effect_table(result: Result, verdicts: Verdicts) -> Table:
    own = [each for each in verdicts.claims if each.result is result]
    rows = [
        [*row, Value(each.settings)] for each in own for row in claims.effect_rows(each.judgement)
    ]
    header = [*claims.EFFECT_HEADER, _SETTINGS]
    return Table(f"{result.manifest.title}: claims", header, rows, "", claims.effect_notes(own))


def _tally_table(verdicts: Verdicts) -> Table:
    rows = []
    for run in verdicts.blocks:
        outcomes = Counter(finding.outcome for finding in run.counted)
        row = [Value(_title(run)), *_tally([finding.cell for finding in run.findings])]
        row += [count(outcomes[name]) for name in OUTCOMES]
        row.append(Value(run.settings))
        rows.append([*row, *map(_number, block_runs(verdicts.beside_other_runs(run)))])
    header = ["Experiment", *_TALLY, *_OUTCOMES, _SETTINGS, *_RUNS]
    return Table("Cells against the published ones", header, rows, footnotes=[_OUTCOMES_NOTE])


def _verdict_table(verdicts: Verdicts) -> Table:
    rows = []
    for each in verdicts.claims:
        found = each.judgement
        others = each.other if each.is_recovered else None, each.rerun
        rows.append(
            [
                *map(Value, [claims.claim_place(each), found.statement, found.verdict]),
                *(Value.signed(found.weakest.mean), Value(found.weakest.against)),
                *(Value(other.verdict if other else ABSENT) for other in others),
                Value(each.settings),
            ]
        )
    header = ["Experiment", "Claim", "Verdict", "Weakest effect", "Against"]
    header += ["First reading", "Other seeds", _SETTINGS]
    return Table("Claims", header, rows, footnotes=claims.caveats(verdicts))


def _tally(own: Sequence[Agreement]) -> list[Value]:
    counts = Counter(cell.verdict for cell in own)
    apart = ", ".join(f"{n} {verdict}" for verdict, n in counts.items() if verdict not in JUDGED)
    return [*blocks.tally(own), Value(apart or ABSENT)]


def _number(number: float | None) -> Value:
    return Value("") if number is None else average(number)


def _title(run: BlockRun) -> str:
    """The result's title, and the block's name where the title alone does not tell which."""
    title, block = run.result.manifest.title, run.block
    if set(map(block_of, run.result.manifest.variants)) - {None} == {block}:
        return title
    return f"{title}, beside {block.paper.keys.citation}, {block.name}"


def _with_last_columns(text: str, names: Sequence[str]) -> str:
    """Move these columns to the end, so that the older ones keep their places."""
    rows = list(csv.reader(StringIO(text)))
    order = sorted(range(len(rows[0])), key=lambda at: rows[0][at] in names)
    file = StringIO()
    csv.writer(file, lineterminator="\n").writerows([row[at] for at in order] for row in rows)
    return file.getvalue()
