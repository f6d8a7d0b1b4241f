"""Cells and claims as DataFrames, with one row for each and one meaning for each column."""

from typing import Any

import pandas as pd

from hdarepro.analysis.verdicts.causes import OUTCOMES, Finding
from hdarepro.analysis.verdicts.comparisons import Comparison
from hdarepro.analysis.verdicts.findings import (
    BlockFindings,
    ClaimFindings,
    Verdicts,
    count_outcomes,
)

_BLOCK = ["experiment", "supporting", "paper", "table", "block", "reading"]
_COUNTS = ["as_stated", "under_reading", "other_cause", "open", "not_judged"]
_CELL = [
    *("variant", "source", "target", "method", "published_as", "counted"),
    *("ours", "ours_std", "trials", "published", "published_std", "difference", "marks"),
    *("verdict", "outcome", "cause_kind", "cause", "cause_run"),
]
_CLAIM = [
    *("experiment", "supporting", "paper", "reading", "changed_protocol", "variant", "claim"),
    *("claim_verdict", "first_reading_verdict", "rerun_verdict", "test", "tasks"),
    *("against", "effect", "low", "high", "p", "published_effect", "verdict"),
]


def blocks_frame(verdicts: Verdicts) -> pd.DataFrame:
    """For each block: the averages of the paper's own method, and the cells of each outcome."""
    rows = []
    for each in verdicts.blocks:
        counts = count_outcomes(each.counted)
        means = each.subject_means or (None, None)
        column = each.block.paper.keys.column
        rows.append([*_block(each), column, *means, *(counts[name] for name in OUTCOMES)])
    return pd.DataFrame(rows, columns=[*_BLOCK, "method", "ours", "published", *_COUNTS])


def cells_frame(verdicts: Verdicts) -> pd.DataFrame:
    rows = [[*_block(each), *_cell(f)] for each in verdicts.blocks for f in each.findings]
    return pd.DataFrame(rows, columns=[*_BLOCK, *_CELL])


def claims_frame(verdicts: Verdicts) -> pd.DataFrame:
    """A row for each comparison of each claim."""
    rows = [
        [*_claim(each), *_comparison(comparison)]
        for each in verdicts.claims
        for comparison in each.judgement.comparisons
    ]
    return pd.DataFrame(rows, columns=_CLAIM)


def _block(each: BlockFindings) -> list[Any]:
    result, block = each.result, each.block
    place = block.paper.id, block.keys.table, block.keys.block
    return [result.name, result.manifest.config.supporting, *place, each.is_reading]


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


def _claim(each: ClaimFindings) -> list[Any]:
    result, found = each.result, each.judgement
    return [
        *(result.name, result.manifest.config.supporting, found.paper and found.paper.id),
        *(each.is_reading, found.is_changed, found.variant, found.statement, found.verdict),
        *(other and other.verdict for other in (each.first_reading, each.rerun)),
        *(found.test, found.n_tasks),
    ]


def _comparison(comparison: Comparison) -> list[Any]:
    interval = comparison.effect.interval if comparison.effect else (None, None)
    rest = comparison.p, comparison.published, comparison.verdict
    return [comparison.against, comparison.mean, *interval, *rest]
