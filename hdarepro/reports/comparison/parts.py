"""The words, labels and values that the comparison's tables share."""

from collections.abc import Iterable, Sequence

from hdarepro.analysis.verdicts.agreement import JUDGED, Agreement
from hdarepro.analysis.verdicts.blocks import run_names
from hdarepro.analysis.verdicts.causes import Finding
from hdarepro.analysis.verdicts.findings import BlockRun
from hdarepro.papers.folder import Block, Paper
from hdarepro.papers.library import host_of
from hdarepro.reports.tables.notes import RECOVERED_MEANING
from hdarepro.reports.tables.table import ABSENT, READING, Table, Value, marked
from hdarepro.results.stored import Result

AS_WRITTEN, RECOVERED, SECOND_SEED = "As written", f"Recovered {READING}", f"Second seed {READING}"
_CAUSE_WORDS = {
    "reading": "recovered settings",
    "erratum": "misprinted row order",
    "departure": "departure from the paper",
    "test_labels": "selection on test labels",
    "open": "no known cause",
}


def filled(*tables: Table) -> list[Table]:
    """The tables that have a row."""
    return [table for table in tables if table.rows]


def count(number: int) -> Value:
    return Value(str(number), number)


def average(number: float | None) -> Value:
    return Value(ABSENT) if number is None else Value(f"{number:.2f}", round(number, 2))


def agreeing(cells: Iterable[Agreement]) -> Value:
    """How many of the cells that have a verdict agree, as "13 of 24"."""
    verdicts = [cell.verdict for cell in cells if cell.verdict in JUDGED]
    number = verdicts.count("agrees")
    return Value(f"{number} of {len(verdicts)}", number) if verdicts else Value(ABSENT)


def with_mark(text: str, is_recovered: bool) -> str:
    return marked(text, f" {READING}", is_recovered)


def cause_words(finding: Finding) -> str:
    """The kind of a miss's cause, with ⚠ if it takes the recovered settings to reach the value."""
    assert finding.cause
    if finding.cause.kind == "reading" and not finding.cause_is_recovered:
        return "the paper as written"
    return with_mark(_CAUSE_WORDS[finding.cause.kind], finding.cause_is_recovered)


def recovered_note(subjects: Iterable[Block | Paper | None], sentences: Sequence[str] = ()) -> str:
    """What ⚠ means, then these sentences, then what the blocks' papers warn of under it."""
    papers = [host_of(each).paper if isinstance(each, Block) else each for each in subjects]
    caveats = [paper.keys.recovered_caveat for paper in papers if paper]
    return " ".join(dict.fromkeys([READING, RECOVERED_MEANING, *sentences, *filter(None, caveats)]))


def block_label(result: Result, block: Block) -> str:
    """The block's name. A result that is not one of the block's own two runs adds its name."""
    names = run_names(block)
    is_its_own = result.name in (names.main, names.as_written)
    return block.name if is_its_own else f"{block.name} ({result.name})"


def block_title(run: BlockRun) -> str:
    """The paper and the block, such as "DCA Table 1, DeCAF6 → SURF"."""
    keys = run.block.paper.keys
    return f"{keys.subject or keys.citation} {block_label(run.result, run.block)}"


def changed_note(result: Result) -> list[str]:
    """A sentence on the keys in which a result differs from its reference config, if any."""
    keys = ", ".join(dict.fromkeys(change.key for change in result.manifest.changes))
    return [f"{result.name} is not a full reproduction. Changed: {keys}."] if keys else []
