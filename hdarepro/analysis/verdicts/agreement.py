"""Each cell of a result beside the published one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from hdarepro.analysis.statistics import LEVEL, ROUND_OFF, student_p, welch_p
from hdarepro.analysis.summary import Scores, Summary
from hdarepro.analysis.verdicts.blocks import block_of, changed_keys, is_recovered, settings_name
from hdarepro.config.fields import Task
from hdarepro.papers.folder import Block, Published
from hdarepro.papers.library import guests_of, published_id
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

MISSED = ("higher", "lower")
JUDGED = ("agrees", *MISSED)
MARGIN = 2.0  # points, for a published value without a spread

RULE = (
    "A cell agrees unless Welch's two-sided t-test tells it from the published one at "
    f"{LEVEL:.0%}, from both standard deviations and trial counts; that share of true matches is "
    "therefore called higher or lower. Without a published spread, it agrees within "
    f"{MARGIN:g} points, or if our own spread covers the gap. Cells on stand-in data or under a "
    "changed protocol are not compared."
)


@dataclass(frozen=True)
class Agreement:
    """One of our cells, the published value that it stands for, and whether the two agree."""

    block: Block
    variant: StoredVariant
    task: Task
    method: str  # our column
    column: str  # the published one
    ours: Summary | None
    published: Published
    is_fallback: bool
    is_recovered: bool
    is_extra: bool  # another column stands for this value too, and that one is counted
    verdict: str  # one of JUDGED, or why it is not: fallback, failed or changed protocol

    @property
    def place(self) -> tuple[Block, Task, str]:
        """Where the published value is printed."""
        return self.block, self.task, self.column

    @property
    def is_changed(self) -> bool:
        return self.verdict == "changed protocol"

    @property
    def settings(self) -> str:
        return settings_name(self.is_recovered, self.is_changed)

    @property
    def difference(self) -> float | None:
        return None if self.ours is None else self.ours.mean - self.published.mean


def compare_cells(result: Result) -> list[Agreement]:
    """Compare each variant with the block that it reproduces, and with those that share its run."""
    found: list[Agreement] = []
    for variant in result.manifest.variants:
        if block := block_of(variant):
            scores = Scores(result.jobs(variant), variant.spec.metric)
            for each in (block, *guests_of(block)):
                found += _compare(result, variant, scores, each, is_guest=each is not block)
    return found


def cell_verdict(ours: Summary | None, published: Published) -> str:
    """Agrees, higher or lower, by RULE; or failed, where we have no value."""
    if ours is None:
        return "failed"
    if _agrees(ours, published):
        return "agrees"
    return "higher" if ours.mean > published.mean else "lower"


def judged_means(cells: Iterable[Agreement]) -> tuple[float, float] | None:
    """Our average and the published one, both over the cells that have a verdict."""
    pairs = [(c.ours.mean, c.published.mean) for c in cells if c.ours and c.verdict in JUDGED]
    if not pairs:
        return None
    ours, published = zip(*pairs, strict=True)
    return fmean(ours), fmean(published)


def _agrees(ours: Summary, published: Published) -> bool:
    mean, deviation, trials = published.mean, published.deviation, published.trials
    if ours.std is not None and deviation is not None and trials > 1:
        return welch_p(ours.mean, ours.std, ours.n, mean, deviation, trials) >= LEVEL
    if abs(ours.mean - mean) <= MARGIN + ROUND_OFF:
        return True
    return ours.std is not None and student_p(ours.mean, ours.std, ours.n, mean, trials) >= LEVEL


def _compare(
    result: Result, variant: StoredVariant, scores: Scores, block: Block, is_guest: bool
) -> Iterator[Agreement]:
    computed = {name: column for name, column in variant.spec.methods.items() if not column.quoted}
    columns = {name: published_id(name, column) for name, column in computed.items()}
    if is_guest and block.keys.columns:
        columns = {name: block.keys.columns[name] for name in columns if name in block.keys.columns}
    recovered = is_recovered(result, variant)
    for task in variant.spec.tasks:
        for method, column in columns.items():
            if (published := block.values.get((task, column))) is None:
                continue
            ours, is_fallback = scores.summary(method, [task]), task in scores.fallback_tasks
            # Leaving out other tasks changes nothing about this one.
            if set(changed_keys(result, variant, [method])) - {"tasks"}:
                verdict = "changed protocol"
            elif ours is not None and is_fallback:
                verdict = "fallback"
            else:
                verdict = cell_verdict(ours, published)
            yield Agreement(
                block=block,
                variant=variant,
                task=task,
                method=method,
                column=column,
                ours=ours,
                published=published,
                is_fallback=is_fallback,
                is_recovered=recovered,
                is_extra=method != _counted(columns, column),
                verdict=verdict,
            )


def _counted(columns: dict[str, str], published: str) -> str:
    """Of our columns for one published column: the one of the same name, or else the first."""
    names = [name for name, column in columns.items() if column == published]
    return published if published in names else names[0]
