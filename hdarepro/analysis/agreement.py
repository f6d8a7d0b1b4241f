"""Each cell of a result beside the published one."""

from dataclasses import dataclass

from hdarepro.analysis.statistics import LEVEL, welch_p
from hdarepro.analysis.summary import Scores, Summary
from hdarepro.config.fields import Task
from hdarepro.papers.published import TRIALS, Published, published_block, published_id
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

JUDGED = ("agrees", "higher", "lower")
COMPARABLE = (*JUDGED, "no spread")

RULE = (
    f"A cell agrees unless Welch's two-sided t-test tells it from the published one at "
    f"{LEVEL:.0%}, from both standard deviations, our trial count and the paper's {TRIALS}. That "
    "share of true matches is therefore called higher or lower. Set apart, with no verdict, are "
    "cells without a spread, fallback rows, and protocols that differ from the shipped config."
)


@dataclass(frozen=True)
class Agreement:
    variant: StoredVariant
    task: Task
    method: str
    ours: Summary | None
    published: Published
    is_fallback: bool
    verdict: str


def compare_cells(result: Result) -> list[Agreement]:
    found = []
    for variant in result.manifest.variants:
        spec = variant.spec
        if spec.reproduces is None:
            continue
        block, scores = published_block(spec.reproduces), Scores(result.jobs(variant), spec.metric)
        for task in spec.tasks:
            for method, column in spec.methods.items():
                if (published := block.get((task, published_id(method, column)))) is None:
                    continue
                ours, is_fallback = scores.summary(method, [task]), task in scores.fallback_tasks
                # Leaving out other tasks changes nothing about this one.
                if set(changed_keys(result, variant, [method])) - {"tasks"}:
                    verdict = "changed protocol"
                elif ours is not None and is_fallback:
                    verdict = "fallback"
                else:
                    verdict = cell_verdict(ours, published)
                found.append(
                    Agreement(variant, task, method, ours, published, is_fallback, verdict)
                )
    return found


def cell_verdict(ours: Summary | None, published: Published) -> str:
    if ours is None:
        return "failed"
    if ours.std is None or published.std is None:
        return "no spread"
    if welch_p(ours.mean, ours.std, ours.n, published.mean, published.std, TRIALS) >= LEVEL:
        return "agrees"
    return "higher" if ours.mean > published.mean else "lower"


def changed_keys(result: Result, variant: StoredVariant, methods: list[str]) -> list[str]:
    """The keys in which these methods did not run as the shipped config has them."""
    return [
        change.key
        for change in result.manifest.changes
        if change.variant == variant.label and change.method in (None, *methods)
    ]
