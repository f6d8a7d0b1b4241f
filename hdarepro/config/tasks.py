"""The sets of tasks that a config may name in place of a list."""

from collections.abc import Sequence

TASK_SETS = "all_pairs", "leave_one_out"
MAX_DOMAINS = 300  # their pairs are nearly as many as the jobs that a run may have


def task_set(name: str, sources: Sequence[str], targets: Sequence[str]) -> list[str]:
    """Write out the tasks of `all_pairs` or `leave_one_out`. No domain is its own source."""
    if name not in TASK_SETS:
        raise ValueError(
            f"should be all_pairs, leave_one_out or a list such as [a -> b], not {name!r}"
        )
    if len(sources) > MAX_DOMAINS:
        raise ValueError(f"{name} takes up to {MAX_DOMAINS} domains; list the tasks")
    if name == "all_pairs":
        return [f"{each} -> {target}" for each in sources for target in targets if each != target]
    others = {target: [each for each in sources if each != target] for target in targets}
    return [f"{' + '.join(pool)} -> {target}" for target, pool in others.items() if pool]
