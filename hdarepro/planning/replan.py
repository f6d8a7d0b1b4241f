"""A stored result's plan, made again."""

from pathlib import Path

from hdarepro.config.experiment import Experiment
from hdarepro.datasets.files.spec import IN_MEMORY
from hdarepro.documents import validated
from hdarepro.errors import InputError, located
from hdarepro.planning.inputs import Inputs
from hdarepro.planning.plan import Plan, make_plan
from hdarepro.results.stored import Result


def plan_again(result: Result, config_folder: Path) -> Plan:
    """Plan a stored result's jobs again, and refuse data files that are not the ones it read.

    The config's relative paths start at `config_folder`.
    """
    manifest = result.manifest
    with located(result.folder or result.name):
        for spec in (variant.spec for variant in manifest.variants):
            uses = [column.use or "" for column in spec.methods.values()]
            if IN_MEMORY in spec.own_domains.values() or any(use.startswith("<") for use in uses):
                raise InputError("was computed from Python objects, which a result does not hold")
        document = manifest.model_dump(
            mode="json", include={"config", "variants", "overrides"}, exclude_none=True
        )
        for variant in document["variants"]:  # a quoted column has no jobs, so needs no file
            columns = variant["spec"]["methods"].items()
            variant["spec"]["methods"] = {n: each for n, each in columns if "quoted" not in each}
        experiment = validated(Experiment, document | {"folder": config_folder.expanduser()})
        plan = make_plan(experiment, Inputs(fallback=bool(result.trials.fallback.any())))
        for name, found in plan.files.items():
            if manifest.data.get(name) != found:
                raise InputError(f"{name} is not the file that the result was computed from")
    return plan
