"""Where a spec that claims to reproduce a published block differs from the shipped one."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from hdarepro.config.experiment import Variant
from hdarepro.config.fields import Task
from hdarepro.config.load import load_experiment
from hdarepro.config.shipped import shipped_configs
from hdarepro.config.spec import Column, Spec
from hdarepro.errors import check_known, located
from hdarepro.methods import METHODS
from hdarepro.papers.published import published_block, published_id
from hdarepro.planning.columns import prepare
from hdarepro.planning.inputs import feature_type
from hdarepro.planning.trials import count_per_class
from hdarepro.results.stored import Change


def changes_of(variant: Variant) -> Iterator[Change]:
    spec = variant.spec
    if spec.reproduces is None:
        return
    with located("reproduces"):
        printed = dict.fromkeys(method for _, method in published_block(spec.reproduces))
    same_block = [other for other in _shipped_specs() if other.reproduces == spec.reproduces]
    shipped = max(same_block, key=lambda other: other.dataset == spec.dataset)

    keys = ["dataset"]
    if spec.dataset == shipped.dataset:
        tasks = [task for task in spec.tasks if task in shipped.tasks]
        keys = _differing(_protocol(spec, tasks), _protocol(shipped, tasks))
        keys += ["tasks"] * (set(spec.tasks) != set(shipped.tasks))
    yield from (Change(variant=variant.label, method=None, key=key) for key in keys)

    for name, column in spec.methods.items():
        if column.published_as:
            with located(f"methods.{name}.published_as"):
                check_known("published column", column.published_as, printed)
        options = [
            _differing(_settings(name, column), _settings(other_name, other))
            for other_name, other in shipped.methods.items()
            if published_id(other_name, other) == published_id(name, column)
        ]
        for key in min(options, key=len, default=[]):
            yield Change(variant=variant.label, method=name, key=f"methods.{name}.{key}")


@cache
def _shipped_specs() -> list[Spec]:
    experiments = map(load_experiment, shipped_configs().values())
    return [variant.spec for experiment in experiments for variant in experiment.variants]


def _protocol(spec: Spec, tasks: list[Task]) -> dict[str, Any]:
    """Another seed is the same protocol."""
    return {
        **{
            key: getattr(spec, key)
            for key in ("trials", "classes", "splits", "metric", "divergence_sizes")
        },
        "source.features": feature_type(spec, "source"),
        "source.preprocess": spec.source.preprocess,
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
    params = prepare(name, column, Path()).parameters if use in METHODS else {}
    tune = column.tune and column.tune.model_dump(exclude={"record_grid"})
    settings = {"use": use, "tune": tune, "control": column.control}
    return settings | {f"params.{key}": value for key, value in params.items()}


def _differing(ours: dict[str, Any], theirs: dict[str, Any]) -> list[str]:
    return [key for key in ours if ours[key] != theirs.get(key)]
