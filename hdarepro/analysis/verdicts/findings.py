"""All that some results say of their papers and their claims."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from hdarepro.analysis.verdicts.agreement import JUDGED, MISSED, Agreement
from hdarepro.analysis.verdicts.blocks import (
    block_of,
    is_recovered,
    paper_order,
    run_names,
    settings_name,
)
from hdarepro.analysis.verdicts.causes import Finding, explain
from hdarepro.analysis.verdicts.claims import Judgement
from hdarepro.analysis.verdicts.runs import Runs, is_run_of
from hdarepro.papers.folder import Block
from hdarepro.papers.library import all_blocks
from hdarepro.results.stored import Result

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BlockRun:
    """One result's cells beside one published block."""

    result: Result
    block: Block
    findings: list[Finding]

    @property
    def counted(self) -> list[Finding]:
        """One finding for each published value."""
        return [finding for finding in self.findings if not finding.cell.is_extra]

    @property
    def missed(self) -> list[Finding]:
        return [finding for finding in self.counted if finding.cell.verdict in MISSED]

    @property
    def compared(self) -> list[Agreement]:
        """The counted cells that have a verdict."""
        return [finding.cell for finding in self.counted if finding.cell.verdict in JUDGED]

    @property
    def subject_cells(self) -> list[Agreement]:
        """The compared cells of the method that the paper is about, or all if it names none."""
        column = self.block.paper.keys.column
        return [cell for cell in self.compared if column in (None, cell.column)]

    @property
    def is_recovered(self) -> bool:
        return any(finding.cell.is_recovered for finding in self.findings)

    @property
    def is_changed(self) -> bool:
        return all(finding.cell.is_changed for finding in self.findings)

    @property
    def settings(self) -> str:
        return settings_name(self.is_recovered, self.is_changed)

    def finding_for(self, cell: Agreement) -> Finding | None:
        """This run's finding for the same published value, variant and column as a cell."""
        return self._by_cell.get((cell.place, cell.variant.label, cell.method))

    @cached_property
    def _by_cell(self) -> dict[tuple[object, str, str], Finding]:
        return {(f.cell.place, f.cell.variant.label, f.cell.method): f for f in self.findings}


@dataclass(frozen=True)
class SideBySide:
    """A result's run of a block, and the block's other runs on the same published values."""

    given: BlockRun  # It is also one of the next two.
    as_written: BlockRun | None
    recovered: BlockRun | None
    rerun: BlockRun | None = None  # the reference config on other seeds

    @classmethod
    def alone(cls, run: BlockRun) -> Self:
        return cls(run, None, run) if run.is_recovered else cls(run, run, None)

    @property
    def block(self) -> Block:
        return self.given.block

    @property
    def runs(self) -> list[BlockRun]:
        return [run for run in (self.as_written, self.recovered) if run]


@dataclass(frozen=True)
class ClaimRuns:
    """A claim's verdict in one result, and its verdicts in the block's other runs."""

    result: Result
    block: Block | None
    is_recovered: bool
    judgement: Judgement
    other: Judgement | None  # as written if this run has recovered settings, and the reverse
    rerun: Judgement | None

    @property
    def settings(self) -> str:
        """Empty for an experiment that follows no paper and has no recovered settings."""
        if not (self.block or self.judgement.paper or self.is_recovered):
            return ""
        return settings_name(self.is_recovered, self.judgement.is_changed)

    @property
    def as_written(self) -> Judgement | None:
        return self.other if self.is_recovered else self.judgement

    @property
    def recovered(self) -> Judgement | None:
        return self.judgement if self.is_recovered else self.other


class Verdicts:
    """The verdicts on some results' cells and claims, each worked out when first asked for."""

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
    def blocks(self) -> list[BlockRun]:
        """Each result beside each block that it reproduces, in the papers' order."""
        found = []
        for result in self.results:
            for block in dict.fromkeys(cell.block for cell in self.runs.cells(result)):
                found.append(self._block_run(result, block))
        return sorted(found, key=lambda run: all_blocks().index(run.block))

    @cached_property
    def side_by_side(self) -> list[SideBySide]:
        """The shown results' blocks. A run that stands beside another gets no entry of its own."""
        found: list[SideBySide] = []
        for run in self.blocks:
            placed = [other for each in found if each.block is run.block for other in each.runs]
            is_placed = any(other.result is run.result for other in placed)
            if self.is_shown(run.result) and not is_placed:
                found.append(self.beside_other_runs(run))
        return found

    @cached_property
    def claims(self) -> list[ClaimRuns]:
        return [
            self._claim_runs(result, judgement)
            for result in self.results
            for judgement in self.runs.claims(result)
        ]

    def beside_other_runs(self, given: BlockRun) -> SideBySide:
        """Only a run of one of the block's own two configs has others beside it."""
        names, result = run_names(given.block), given.result
        if not (is_run_of(result, names.main) or is_run_of(result, names.as_written)):
            return SideBySide.alone(given)
        if given.is_recovered:
            found = SideBySide(given, self._named_run(names.as_written, given, False), given)
        else:
            found = SideBySide(given, given, self._named_run(names.recovered, given, True))
        rerun = self._named_run(names.rerun, given, found.recovered is not None)
        return replace(found, rerun=rerun)

    def _block_run(self, result: Result, block: Block) -> BlockRun:
        cells = [cell for cell in self.runs.cells(result) if cell.block is block]
        return BlockRun(result, block, [explain(cell, self.runs) for cell in cells])

    def _named_run(self, name: str | None, given: BlockRun, recovered: bool) -> BlockRun | None:
        """The named run, cut to the given run's cells, if it has the kind of settings asked for."""
        result = self.runs.named(name)
        if result is None:
            return None
        run = self._block_run(result, given.block)
        findings = [finding for finding in run.findings if given.finding_for(finding.cell)]
        if not findings or run.is_recovered != recovered:
            return None
        return replace(run, findings=findings)

    def _claim_runs(self, result: Result, judgement: Judgement) -> ClaimRuns:
        variants = result.manifest.variants
        variant = next((v for v in variants if v.label == judgement.variant), variants[0])
        block, recovered = block_of(variant), is_recovered(result, variant)
        other = rerun = None
        if block and not judgement.is_changed:
            names = run_names(block)
            other_name = names.as_written if recovered else names.recovered
            other = self._same_claim(judgement, other_name, not recovered)
            if result is self.runs.named(names.main):
                rerun = self._same_claim(judgement, names.rerun, recovered)
        return ClaimRuns(result, block, recovered, judgement, other, rerun)

    def _same_claim(
        self, judgement: Judgement, name: str | None, recovered: bool
    ) -> Judgement | None:
        """The claim in the named run. A run without a costly column makes it against the rest."""
        claim, result = judgement.claim, self.runs.named(name)
        if result is None or is_recovered(result, result.manifest.variants[0]) != recovered:
            return None
        for other in self.runs.claims(result):
            if (other.claim.method, other.variant) != (claim.method, judgement.variant):
                continue
            is_narrowed = other.claim.statement is None and judgement.paper is not None
            if other.claim == claim or (is_narrowed and other.claim.beats and claim.beats):
                return other
        return None


def _warn_of_unknown_blocks(result: Result) -> None:
    for variant in result.manifest.variants:
        if (name := variant.spec.reproduces) and block_of(variant) is None:
            message = "warning: %s reproduces table %s of %s, which is unknown; set HDAREPRO_PAPERS"
            log.warning(message, result.name, name.table, name.paper)
            return
