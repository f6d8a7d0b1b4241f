"""Where a spec that says it reproduces a published block differs from its reference config."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from hdarepro.config.columns import check_column
from hdarepro.config.experiment import Variant
from hdarepro.config.fields import Task
from hdarepro.config.load import load_experiment
from hdarepro.config.shipped import find_config
from hdarepro.config.spec import Column, Spec
from hdarepro.errors import InputError, check_known, located
from hdarepro.methods import METHODS
from hdarepro.papers.library import Block, find_block, host_of
from hdarepro.planning.inputs import feature_type
from hdarepro.planning.trials import count_per_class
from hdarepro.results.manifest import Change


def nearest_reference(variant: Variant) -> tuple[str, list[Change]]:
    """Return the name of the block's config that is nearest to a variant, and the changes from it.

    A block may have two: one as the paper is written, and one with recovered settings.
    """
    spec = variant.spec
    assert spec.reproduces
    with located("reproduces"):
        block = find_block(spec.reproduces)
    for name, column in spec.computed_columns.items():
        if column.published_as:
            with located(f"methods.{name}.published_as"):
                check_known("published column", column.published_as, block.columns)

    options = [
        (config, list(_changes(variant, reference)))
        for config, reference in _references(block, spec)
    ]
    return min(options, key=lambda option: len(option[1]))


def protocol_changes(spec: Spec, block: Block) -> list[str]:
    """Return the keys in which the spec's data, sampling or metric differ from the block's."""
    options = (_protocol_changes(spec, reference) for _, reference in _references(block, spec))
    return [key for key in min(options, key=len) if key not in ("trials", "tasks")]


def _references(block: Block, spec: Spec) -> Iterator[tuple[str, Spec]]:
    """Yield the name and the spec of each config that stands for the block."""
    host = host_of(block)
    configs = [name for name in (host.keys.config, host.keys.first_reading) if name]
    if spec.reading is None:  # The first wins a tie, as on columns that both configs share.
        configs.reverse()
    for config in configs:
        for reference in _reference_specs(host, config, spec):
            yield config, reference


def _reference_specs(block: Block, config: str, spec: Spec) -> list[Spec]:
    """Return the config's variants for this block: those on the spec's data set, if any."""
    with located(f"the reference config of {block.id}"):
        specs = [
            each
            for each in _specs_in(find_config(config, block.paper.folder))
            if each.reproduces and find_block(each.reproduces) is block
        ]
        if not specs:
            raise InputError(f"{config} does not name that block under `reproduces`")
    return [each for each in specs if each.dataset == spec.dataset] or specs


@cache
def _specs_in(path: Path) -> list[Spec]:
    return [variant.spec for variant in load_experiment(path).variants]


def _changes(variant: Variant, reference: Spec) -> Iterator[Change]:
    for key in _protocol_changes(variant.spec, reference):
        yield Change(variant=variant.label, method=None, key=key)
    for name, column in variant.spec.computed_columns.items():
        options = [
            _differing(_settings(name, column), _settings(other_name, other))
            for other_name, other in reference.computed_columns.items()
            if other_name == name
            or (other.published_as or other_name) == column.published_as
            or name
        ]
        for key in min(options, key=len, default=[]):
            yield Change(variant=variant.label, method=name, key=f"methods.{name}.{key}")


def _protocol_changes(spec: Spec, reference: Spec) -> list[str]:
    if spec.dataset != reference.dataset:
        return ["dataset"]
    tasks = [task for task in spec.tasks if task in reference.tasks]
    keys = _differing(_protocol(spec, tasks), _protocol(reference, tasks))
    return keys if set(spec.tasks) == set(reference.tasks) else [*keys, "tasks"]


def _protocol(spec: Spec, tasks: list[Task]) -> dict[str, Any]:
    """Return the keys that make a protocol. The seed is not one of them."""
    return {
        **{
            key: getattr(spec, key)
            for key in ("trials", "classes", "splits", "metric", "divergence_sizes")
        },
        "source.features": feature_type(spec, "source"),
        "source.preprocess": spec.source.preprocess,
        "source.preprocess_each": spec.source.preprocess_each,
        "source.per_class": [count_per_class(spec, "source", task.source) for task in tasks],
        "target.features": feature_type(spec, "target"),
        "target.preprocess": spec.target.preprocess,
        "target.labeled_per_class": [
            count_per_class(spec, "target", task.target) or 0 for task in tasks
        ],
        "target.subset": spec.target.subset,
        "target.test_fraction": spec.target.test_fraction,
    }


def _settings(name: str, column: Column) -> dict[str, Any]:
    use = None if column.predictions else column.use or name
    params = check_column(name, column, Path()).parameters if use in METHODS else {}
    tune = column.tune and column.tune.model_dump(exclude={"record_grid"})
    settings = {
        "use": use,
        "tune": tune,
        "control": column.control,
        "classifier": column.classifier,
    }
    return settings | {f"params.{key}": value for key, value in params.items()}


def _differing(ours: dict[str, Any], theirs: dict[str, Any]) -> list[str]:
    return [key for key in ours if ours[key] != theirs.get(key)]
