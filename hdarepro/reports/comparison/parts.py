"""The labels and values that the comparison's tables share."""

from collections.abc import Iterable

from hdarepro.analysis.verdicts.blocks import block_of
from hdarepro.analysis.verdicts.causes import OUTCOMES, Finding, reading_names
from hdarepro.analysis.verdicts.findings import BlockFindings, count_outcomes
from hdarepro.papers.folder import Block
from hdarepro.reports.tables.table import READING, Table, Value
from hdarepro.results.stored import Result

OUTCOME_HEADER = ["Stated", READING, "Other", "Open", "Unjudged"]
OUTCOME_LEGEND = (
    f"Cells that agree under the paper's Stated protocol; that agree under a {READING} reading, "
    "found with the published figures in view; that are reached by an Other cause (an erratum, a "
    "departure from the paper, selection on test labels); that are Open; and that are Unjudged."
)


def filled(*tables: Table) -> list[Table]:
    return [table for table in tables if table.rows]


def outcome_counts(findings: Iterable[Finding]) -> list[Value]:
    counts = count_outcomes(findings)
    return [count(counts[outcome]) for outcome in OUTCOMES]


def count(number: int) -> Value:
    return Value(str(number), number)


def average(number: float | None) -> Value:
    return Value("–") if number is None else Value(f"{number:.2f}", round(number, 2))


def block_label(result: Result, block: Block, is_reading: bool) -> str:
    """The block's name. Any result but that of its reference config adds its own."""
    label = f"{block.name} {READING}" if is_reading else block.name
    if result.name != reading_names(block)[0]:
        return f"{label} ({result.name})"
    if block.keys.first_reading and not is_reading:
        return f"{label} (first reading)"
    return label


def block_title(each: BlockFindings) -> str:
    """The result's title, and the block's name where the title alone does not tell which."""
    title, block = each.result.manifest.title, each.block
    if set(map(block_of, each.result.manifest.variants)) - {None} == {block}:
        return title
    return f"{title}, beside {block.paper.keys.citation}, {block.name}"
