"""The answer in one screen: a line for each block, each claim and each further paper."""

from collections.abc import Iterator, Sequence

from hdarepro.analysis.pairing import MCNEMAR
from hdarepro.analysis.verdicts.claims import SINGLE_RUN_RULE
from hdarepro.analysis.verdicts.findings import BlockFindings, ClaimFindings, Verdicts, judged_means
from hdarepro.reports.comparison.claims import claim_place
from hdarepro.reports.comparison.parts import (
    OUTCOME_HEADER,
    OUTCOME_LEGEND,
    average,
    block_label,
    filled,
    outcome_counts,
)
from hdarepro.reports.tables.table import READING, Table, Value

_SPLITS_RULE = "A verdict covers the choice of split on this data set, no more."


def answer_tables(verdicts: Verdicts) -> list[Table]:
    return filled(
        main_blocks_table(verdicts),
        main_claims_table(verdicts),
        further_papers_table(verdicts),
        own_claims_table(verdicts),
    )


def main_blocks_table(verdicts: Verdicts) -> Table:
    blocks, rows = _shown_blocks(verdicts, main=True), []
    for each in blocks:
        keys = each.block.paper.keys
        label = block_label(each.result, each.block, each.is_reading)
        rows.append(
            [
                Value(f"{keys.subject or keys.citation} {label}"),
                *map(average, each.subject_means or (None, None)),
                *outcome_counts(each.counted),
            ]
        )
    papers = dict.fromkeys(each.block.paper for each in blocks)
    title = " and ".join(paper.name for paper in papers)
    caveats = [caveat for paper in papers for caveat in paper.keys.caveats[:1]]
    legend = f"The paper's own method, averaged over the rows without fallback. {OUTCOME_LEGEND}"
    header = ["Block", "Ours", "Published", *OUTCOME_HEADER]
    return Table(title, header, rows, legend, [*caveats, *_changes(blocks)])


def further_papers_table(verdicts: Verdicts) -> Table:
    blocks, rows = _shown_blocks(verdicts, main=False), []
    for paper in dict.fromkeys(each.block.paper for each in blocks):
        own = [each for each in blocks if each.block.paper is paper]
        findings = [finding for each in own for finding in each.counted]
        is_marked = any(each.block.keys.marks for each in own)
        rows.append(
            [
                Value(f"{paper.name} ?" if is_marked else paper.name),
                *map(average, judged_means(f.cell for f in findings) or (None, None)),
                *outcome_counts(findings),
            ]
        )
    legend = "Averages of all the judged cells."
    if any(each.block.keys.marks for each in blocks):
        legend += " ? Some published figures are second-hand, or look misprinted."
    if not _shown_blocks(verdicts, main=True):
        legend += f" {OUTCOME_LEGEND}"
    return Table("Further papers", ["Paper", "Ours", "Published", *OUTCOME_HEADER], rows, legend)


def main_claims_table(verdicts: Verdicts) -> Table:
    """A paper's claim about one of its plots is shown although its run is a supporting one."""
    claims = [
        each
        for each in verdicts.claims
        if (paper := each.judgement.paper)
        and (verdicts.is_shown(each.result) or each.block is None)
        and (paper.keys.main or not _shown_blocks(verdicts, main=True))
    ]
    claims.sort(key=lambda each: each.judgement.paper.keys.order if each.judgement.paper else 0)
    header = ["Claim", "On", "Verdict"]
    rows = [
        list(map(Value, [each.judgement.statement, _subject(each), each.judgement.verdict]))
        for each in claims
    ]
    notes = _rules(claims)
    if any(each.differs_from_first_reading for each in claims):
        header.append("First reading")
        notes.insert(0, f"The first reading's verdict is given where the {READING} one differs.")
        for row, each in zip(rows, claims, strict=True):
            first = each.first_reading if each.differs_from_first_reading else None
            row.append(Value(first.verdict if first else ""))
    return Table("The papers' claims", header, rows, " ".join(notes))


def own_claims_table(verdicts: Verdicts) -> Table:
    claims = [
        each
        for each in verdicts.claims
        if each.judgement.paper is None and verdicts.is_shown(each.result)
    ]
    rows = []
    for each in claims:
        found = each.judgement
        words = found.statement, claim_place(each), found.verdict
        rows.append(
            [*map(Value, words), Value.signed(found.weakest.mean), Value(found.weakest.against)]
        )
    header = ["Claim", "On", "Verdict", "Effect", "Against"]
    legend = " ".join(["The effect is the claim's weakest, in points.", *_rules(claims)])
    return Table("Claims", header, rows, legend)


def _shown_blocks(verdicts: Verdicts, main: bool) -> list[BlockFindings]:
    return [
        each
        for each in verdicts.blocks
        if each.block.paper.keys.main == main and verdicts.is_shown(each.result)
    ]


def _subject(each: ClaimFindings) -> str:
    if each.block:
        return block_label(each.result, each.block, each.is_reading)
    return f"{each.result.name} {READING}" if each.is_reading else each.result.name


def _rules(claims: Sequence[ClaimFindings]) -> list[str]:
    tests = {each.judgement.test for each in claims}
    rules = [_SPLITS_RULE] if tests - {None, MCNEMAR} else []
    return [*rules, SINGLE_RUN_RULE] if MCNEMAR in tests else rules


def _changes(blocks: Sequence[BlockFindings]) -> Iterator[str]:
    for each in blocks:
        if keys := dict.fromkeys(change.key for change in each.result.manifest.changes):
            yield f"{each.result.name} is not a full reproduction. Changed: {', '.join(keys)}."
