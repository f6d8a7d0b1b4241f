"""The sets of tasks that a config may name in place of a list."""

from collections.abc import Sequence

from hdarepro.config.fields import Task

TASK_SETS = "all_pairs", "leave_one_out"


def task_set(name: str, sources: Sequence[str], targets: Sequence[str]) -> list[Task]:
    """Return the tasks of `all_pairs` or `leave_one_out`. No domain is its own source."""
    if name == "all_pairs":
        return [Task(each, target) for each in sources for target in targets if each != target]
    others = {target: [each for each in sources if each != target] for target in targets}
    return [Task(" + ".join(pool), target) for target, pool in others.items() if pool]
