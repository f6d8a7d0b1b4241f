"""Cutting results down to some of their methods, tasks and variants."""

from collections.abc import Sequence
from dataclasses import replace

from hdarepro.config.fields import Task, known_task
from hdarepro.errors import InputError, check_known
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

_TABLES = "trials", "diagnostics", "splits", "hits", "confusions"


def narrowed(
    results: Sequence[Result],
    methods: Sequence[str] | None = None,
    tasks: Sequence[Task] | None = None,
    variants: Sequence[str] | None = None,
) -> list[Result]:
    """Return the results with only these columns, in this order, these tasks and these variants."""
    if not (methods or tasks or variants):
        return list(results)
    known = [variant for result in results for variant in result.manifest.variants]
    for method in methods or ():
        check_known("column", method, (name for each in known for name in each.spec.methods))
    run = [task for each in known for task in each.spec.tasks]
    tasks = [known_task(task, run) for task in tasks or ()]
    for label in variants or ():
        check_known("variant", label, filter(None, (name for v in known for name in v.names)))
    parts = []
    for result in results:
        chosen = [v for v in result.manifest.variants if not variants or v.names & {*variants}]
        cut = [_cut(variant, methods, tasks) for variant in chosen]
        if kept := [variant for variant in cut if variant.spec.methods and variant.spec.tasks]:
            parts.append(with_only(result, kept))
    if not parts:
        raise InputError("no stored job has these methods, tasks and variants together")
    return parts


def _cut(
    variant: StoredVariant, methods: Sequence[str] | None, tasks: Sequence[Task] | None
) -> StoredVariant:
    spec = variant.spec
    names = [name for name in methods or spec.methods if name in spec.methods]
    kept = {
        "methods": {name: spec.methods[name] for name in names},
        "tasks": [task for task in spec.tasks if not tasks or task in tasks],
    }
    return variant.model_copy(update={"spec": spec.model_copy(update=kept)})


def with_only(result: Result, variants: list[StoredVariant]) -> Result:
    """Return the result with these variants alone, and only the jobs that their specs name."""
    places = {(variant.label, *task) for variant in variants for task in variant.spec.tasks}
    methods = {name for variant in variants for name in variant.spec.methods}
    tables = {}
    for name in _TABLES:
        rows = getattr(result, name)
        rows = rows[rows.set_index(["variant", "source", "target"]).index.isin(places)]
        tables[name] = rows[rows.method.isin(methods)] if "method" in rows else rows
    lost = result.trials.drop(index=tables["trials"].index)
    partial = set(zip(lost.variant, lost.method, strict=True))  # their total times no longer hold
    seconds = {
        label: {method: total for method, total in own.items() if (label, method) not in partial}
        for label, own in result.manifest.variant_seconds.items()
    }
    changes = {"variants": variants, "variant_seconds": seconds}
    return replace(result, manifest=result.manifest.model_copy(update=changes), **tables)
