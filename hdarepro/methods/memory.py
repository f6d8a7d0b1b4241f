"""Refusing a fit that cannot be held in memory."""

from typing import Any

import psutil

from hdarepro.errors import InputError
from hdarepro.methods.problem import Sizes


def check_memory(method: Any, sizes: Sizes) -> int:
    """The bytes that a method says it will need. Refuses a fit that this machine cannot hold."""
    needed = int(method.memory_needed(sizes)) if hasattr(method, "memory_needed") else 0
    if needed and needed > (total := psutil.virtual_memory().total):
        raise InputError(
            f"{type(method).__name__} needs about {needed / 1e9:.0f} GB for "
            f"{sum(sizes[:3]):,} rows, and this machine has {total / 1e9:.0f} GB; use fewer rows "
            "(source.per_class, target.subset), or a method that is linear in the rows: "
            "dca, cdspp, jcsl, sa, or tca with the linear kernel"
        )
    return needed
