"""All that some results say of their papers and their claims."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from hdarepro.analysis.verdicts.agreement import JUDGED, Agreement
from hdarepro.analysis.verdicts.blocks import block_of, is_reading, paper_order
from hdarepro.analysis.verdicts.causes import Finding, explain, reading_names
from hdarepro.analysis.verdicts.claims import Judgement
from hdarepro.analysis.verdicts.runs import Runs
from hdarepro.papers.folder import Block
from hdarepro.papers.library import all_blocks, host_of
from hdarepro.results.stored import Result

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BlockFindings:
    """One result beside one published block."""

    result: Result
    block: Block
    findings: list[Finding]

    @property
    def counted(self) -> list[Finding]:
        """One for each published figure."""
        return [finding for finding in self.findings if not finding.cell.is_extra]

    @property
    def subject_means(self) -> tuple[float, float] | None:
        """Our average and the published one, of the method that the paper is about."""
        column = self.block.paper.keys.column
        return judged_means(f.cell for f in self.counted if column in (None, f.cell.column))

    @property
    def is_reading(self) -> bool:
        return any(finding.cell.is_reading for finding in self.findings)


@dataclass(frozen=True)
class ClaimFindings:
    """A claim's verdict, with those of the block's other runs."""

    result: Result
    block: Block | None
    is_reading: bool
    judgement: Judgement
    first_reading: Judgement | None
    rerun: Judgement | None

    @property
    def differs_from_first_reading(self) -> bool:
        first = self.first_reading
        return first is not None and first.verdict != self.judgement.verdict


class Verdicts:
    def __init__(self, results: Sequence[Result]) -> None:
        self.results = sorted(results, key=paper_order)
        self.runs = Runs(self.results)
        for result in self.results:
            _warn_of_unknown_blocks(result)

    def is_shown(self, result: Result) -> bool:
        """Summaries leave out the supporting runs, unless there is nothing else."""
        supporting = [each.manifest.config.supporting for each in self.results]
        return all(supporting) or not result.manifest.config.supporting

    @cached_property
    def blocks(self) -> list[BlockFindings]:
        """In the papers' order."""
        found = []
        for result in self.results:
            findings = explain(result, self.runs)
            for block in dict.fromkeys(finding.cell.block for finding in findings):
                own = [finding for finding in findings if finding.cell.block is block]
                found.append(BlockFindings(result, block, own))
        return sorted(found, key=lambda each: all_blocks().index(each.block))

    @cached_property
    def claims(self) -> list[ClaimFindings]:
        return [
            self._with_other_runs(result, judgement)
            for result in self.results
            for judgement in self.runs.claims(result)
        ]

    def _with_other_runs(self, result: Result, judgement: Judgement) -> ClaimFindings:
        variants = result.manifest.variants
        variant = next((v for v in variants if v.label == judgement.variant), variants[0])
        block, reading = block_of(variant), is_reading(result, variant)
        first = rerun = None
        if block and reading and not judgement.is_changed:
            first = self._same_claim(judgement, reading_names(block)[1])
        if block and result is self.runs.named(reading_names(block)[0]):
            rerun = self._same_claim(judgement, host_of(block).keys.rerun)
        return ClaimFindings(result, block, reading, judgement, first, rerun)

    def _same_claim(self, judgement: Judgement, run: str | None) -> Judgement | None:
        """A run that leaves out a costly column makes the claim against the rest."""
        claim = judgement.claim
        for other in self.runs.claims(self.runs.named(run)):
            if (other.claim.method, other.variant) != (claim.method, judgement.variant):
                continue
            is_narrowed = other.claim.statement is None and judgement.paper is not None
            if other.claim == claim or (is_narrowed and other.claim.beats and claim.beats):
                return other
        return None


def count_outcomes(findings: Iterable[Finding]) -> Counter[str]:
    return Counter(finding.outcome for finding in findings)


def judged_means(cells: Iterable[Agreement]) -> tuple[float, float] | None:
    """Our average and the published one, both over the cells that have a verdict."""
    pairs = [(c.ours.mean, c.published.mean) for c in cells if c.ours and c.verdict in JUDGED]
    if not pairs:
        return None
    ours, published = zip(*pairs, strict=True)
    return fmean(ours), fmean(published)


def _warn_of_unknown_blocks(result: Result) -> None:
    for variant in result.manifest.variants:
        if (name := variant.spec.reproduces) and block_of(variant) is None:
            message = "warning: %s reproduces table %s of %s, which is unknown; set HDAREPRO_PAPERS"
            log.warning(message, result.name, name.table, name.paper)
            return
