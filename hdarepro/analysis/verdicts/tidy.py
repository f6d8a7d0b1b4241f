"""Blocks, cells and claims as DataFrames. Programs read them, so columns are only ever appended."""

from collections import Counter
from typing import Any

import pandas as pd

from hdarepro.analysis.verdicts.agreement import judged_means
from hdarepro.analysis.verdicts.causes import OUTCOMES, Finding
from hdarepro.analysis.verdicts.claims import Comparison
from hdarepro.analysis.verdicts.findings import BlockRun, ClaimRuns, SideBySide, Verdicts

_BLOCK = ["experiment", "supporting", "paper", "table", "block", "reading"]
_MEANS = ["method", "ours", "published"]
_COUNTS = ["as_stated", "under_reading", "other_cause", "open", "not_judged"]
BLOCK_RUNS = [
    *("as_written", "as_written_agrees", "as_written_compared"),
    *("recovered", "recovered_agrees", "recovered_compared"),
    *("rerun", "rerun_agrees", "rerun_compared"),
]
_CELL = [
    *("variant", "source", "target", "method", "published_as", "counted"),
    *("ours", "ours_std", "trials", "published", "published_std", "difference", "marks"),
    *("verdict", "outcome", "cause_kind", "cause", "cause_run"),
]
_CELL_RUNS = ["as_written", "as_written_verdict", "recovered", "recovered_verdict"]
_CLAIM = [
    *("experiment", "supporting", "paper", "reading", "changed_protocol", "variant", "claim"),
    *("claim_verdict", "first_reading_verdict", "rerun_verdict", "test", "tasks"),
    *("against", "effect", "low", "high", "p", "published_effect", "verdict"),
]


def blocks_frame(verdicts: Verdicts) -> pd.DataFrame:
    """A row for each run of a block: its own means and counts, then those of the block's runs."""
    rows = []
    for run in verdicts.blocks:
        counts = Counter(finding.outcome for finding in run.counted)
        means = judged_means(run.subject_cells) or (None, None)
        row = [*_block(run), run.block.paper.keys.column, *means]
        row += [*(counts[name] for name in OUTCOMES), run.settings]
        rows.append([*row, *block_runs(verdicts.beside_other_runs(run))])
    return pd.DataFrame(rows, columns=[*_BLOCK, *_MEANS, *_COUNTS, "settings", *BLOCK_RUNS])


def block_runs(each: SideBySide) -> list[float | None]:
    """The entries of BLOCK_RUNS: each run's mean, its cells that agree, and those compared."""
    entries: list[float | None] = []
    for run in (each.as_written, each.recovered, each.rerun):
        if run and run.compared:
            ours, _ = judged_means(run.subject_cells) or (None, None)
            entries += [ours, len(run.compared) - len(run.missed), len(run.compared)]
        else:
            entries += [None, None, None]
    return entries


def cells_frame(verdicts: Verdicts) -> pd.DataFrame:
    """A row for each cell that has a published value."""
    rows = []
    for run in verdicts.blocks:
        beside = verdicts.beside_other_runs(run)
        for finding in run.findings:
            row = [*_block(run), *_cell(finding), finding.cell.settings]
            for each in (beside.as_written, beside.recovered):
                row += _value_and_verdict(each.finding_for(finding.cell) if each else None)
            rows.append(row)
    return pd.DataFrame(rows, columns=[*_BLOCK, *_CELL, "settings", *_CELL_RUNS])


def claims_frame(verdicts: Verdicts) -> pd.DataFrame:
    """A row for each comparison of each claim."""
    rows = [
        [*_claim(each), *_comparison(comparison), each.settings]
        for each in verdicts.claims
        for comparison in each.judgement.comparisons
    ]
    return pd.DataFrame(rows, columns=[*_CLAIM, "settings"])


def _block(run: BlockRun) -> list[Any]:
    result, block = run.result, run.block
    place = block.paper.id, block.keys.table, block.keys.block
    return [result.name, result.manifest.config.supporting, *place, run.is_recovered]


def _cell(finding: Finding) -> list[Any]:
    cell, cause = finding.cell, finding.cause
    marks = "; ".join(cell.block.doubts(cell.task, cell.column))
    return [
        *(cell.variant.label, *cell.task, cell.method, cell.column, not cell.is_extra),
        *(cell.ours or (None, None, None)),
        *(cell.published.mean, cell.published.std, cell.difference, marks),
        *(cell.verdict, finding.outcome),
        *((cause.kind, cause.text, cause.run) if cause else (None, None, None)),
    ]


def _value_and_verdict(finding: Finding | None) -> list[Any]:
    if finding is None or finding.cell.is_changed:
        return [None, None]
    ours = finding.cell.ours
    return [ours.mean if ours else None, finding.cell.verdict]


def _claim(each: ClaimRuns) -> list[Any]:
    result, found = each.result, each.judgement
    first_reading = each.other if each.is_recovered else None
    return [
        *(result.name, result.manifest.config.supporting, found.paper and found.paper.id),
        *(each.is_recovered, found.is_changed, found.variant, found.statement, found.verdict),
        *(other and other.verdict for other in (first_reading, each.rerun)),
        *(found.test, found.n_tasks),
    ]


def _comparison(comparison: Comparison) -> list[Any]:
    interval = comparison.effect.interval if comparison.effect else (None, None)
    rest = comparison.p, comparison.published, comparison.verdict
    return [comparison.against, comparison.mean, *interval, *rest]
