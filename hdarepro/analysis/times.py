"""How long each method took."""

from collections.abc import Sequence

from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result


def rule(results: Sequence[Result]) -> str:
    clock = "processor time for a built-in method, and elapsed time for any other"
    if any(result.manifest.format == 1 for result in results):
        clock += " and in results of format 1"
    return (
        "Seconds are the mean for one trial of one task, with tuning and prediction, on the "
        f"machine that computed it: {clock}."
    )


def timed_groups(result: Result) -> list[list[StoredVariant]]:
    """The variants that have a time of their own: each one or, in format 1, all together."""
    variants = result.manifest.variants
    return [[variant] for variant in variants] if result.manifest.variant_seconds else [variants]


def seconds_a_job(result: Result, variants: Sequence[StoredVariant], method: str) -> float | None:
    """The mean over these variants' jobs. None where it is not known, or a job has no score."""
    manifest = result.manifest
    variants = [variant for variant in variants if method in variant.spec.methods]
    labels = [variant.label for variant in variants]
    own = result.trials[result.trials.method == method]
    jobs = own[own.variant.isin(labels)]
    is_given = any(variant.spec.methods[method].predictions for variant in variants)
    if jobs.empty or is_given or (jobs.status != "ok").any():
        return None
    totals = [manifest.variant_seconds.get(label, {}) for label in labels]
    if all(method in each for each in totals):
        return sum(each[method] for each in totals) / len(jobs)
    if len(jobs) == len(own) and method in manifest.seconds:  # format 1 has one total a method
        return manifest.seconds[method] / len(jobs)
    return None
