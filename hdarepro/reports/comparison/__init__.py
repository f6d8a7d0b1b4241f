"""The tables that say what reproduces: `answer` for one screen, and the rest in detail."""

from hdarepro.analysis.verdicts.findings import SideBySide, Verdicts
from hdarepro.reports.comparison.blocks import block_tables, tally_table
from hdarepro.reports.comparison.cells import cell_table
from hdarepro.reports.comparison.claims import effect_table, verdict_table
from hdarepro.reports.comparison.parts import filled
from hdarepro.reports.tables.table import Table


def detail_tables(verdicts: Verdicts) -> list[Table]:
    """Each block's averages, causes and cells, and then each claim's evidence."""
    tables = []
    for each in verdicts.side_by_side:
        tables += [*block_tables(each, verdicts.runs), cell_table(each)]
    tables += map(cell_table, _supporting_runs(verdicts))
    return filled(*tables, tally_table(verdicts), *claim_tables(verdicts))


def cell_tables(verdicts: Verdicts) -> list[Table]:
    return [cell_table(each) for each in (*verdicts.side_by_side, *_supporting_runs(verdicts))]


def claim_tables(verdicts: Verdicts) -> list[Table]:
    effects = (effect_table(result, verdicts) for result in verdicts.results)
    return filled(*effects, verdict_table(verdicts))


def _supporting_runs(verdicts: Verdicts) -> list[SideBySide]:
    """The runs that are neither shown nor beside one that is, each by itself."""
    placed = {(id(run.result), run.block) for each in verdicts.side_by_side for run in each.runs}
    rest = [run for run in verdicts.blocks if (id(run.result), run.block) not in placed]
    return [SideBySide.alone(run) for run in rest]
