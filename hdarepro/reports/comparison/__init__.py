"""The tables that say what reproduces."""

import pandas as pd

from hdarepro.analysis.verdicts.findings import Verdicts
from hdarepro.errors import printable
from hdarepro.reports.comparison.answer import answer_tables
from hdarepro.reports.comparison.causes import cause_table, row_order_tables, runs_table
from hdarepro.reports.comparison.cells import cell_table, method_table, tally_table
from hdarepro.reports.comparison.claims import effect_table, verdict_table
from hdarepro.reports.comparison.parts import filled
from hdarepro.reports.formats.spreadsheet import inert
from hdarepro.reports.tables.table import Table

__all__ = [
    "answer_tables",
    "cell_tables",
    "claim_tables",
    "complete_tables",
    "detail_tables",
    "tidy_csv",
]


def detail_tables(verdicts: Verdicts) -> list[Table]:
    """For a reader: each block's averages, causes and cells, and then each claim's evidence."""
    tables = []
    for each in verdicts.blocks:
        if verdicts.is_shown(each.result):
            tables += [method_table(each), runs_table(each, verdicts.runs)]
            tables += [cause_table(each, verdicts.runs), *row_order_tables(each), cell_table(each)]
    for each in verdicts.blocks:
        if not verdicts.is_shown(each.result):
            tables.append(cell_table(each))
    return filled(*tables, tally_table(verdicts), *claim_tables(verdicts))


def cell_tables(verdicts: Verdicts) -> list[Table]:
    return [cell_table(each) for each in verdicts.blocks]


def claim_tables(verdicts: Verdicts) -> list[Table]:
    effects = (effect_table(result, verdicts) for result in verdicts.results)
    return filled(*effects, verdict_table(verdicts, with_effects=False))


def complete_tables(verdicts: Verdicts) -> list[Table]:
    """For CSV: each row holds its own cause, and the results go by name."""
    tables = []
    for result in sorted(verdicts.results, key=lambda result: result.name):
        for each in verdicts.blocks:
            if each.result is result:
                tables += [cell_table(each, spelled_out=True), method_table(each)]
        tables.append(effect_table(result, verdicts))
    return filled(*tables, tally_table(verdicts), verdict_table(verdicts))


def tidy_csv(frame: pd.DataFrame) -> str:
    safe = frame.map(lambda entry: inert(printable(entry)) if isinstance(entry, str) else entry)
    return safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")
