"""What a method is fitted on, what it may require of that, and the memory that the fit needs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
import psutil

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import InputError
from hdarepro.numerics.rows import BLOCK_ROWS

OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")

ADVICE = (
    "use fewer rows (source.per_class, target.subset), or a method that is linear in the rows: "
    "dca, cdspp, jcsl, sa, or tca with the linear kernel"
)


class Sizes(NamedTuple):
    """The shape of a problem: enough to estimate its memory before any row is touched."""

    n_source: int
    n_labeled: int
    n_unlabeled: int
    source_width: int
    target_width: int
    n_classes: int


@dataclass(frozen=True)
class Problem:
    """Checked training data: finite float64 rows, and labels coded 0 … n_classes − 1.

    An absent part is an array of no rows. The arrays may be the caller's: never write to them.
    """

    X_source: Floats
    y_source: Ints
    X_labeled: Floats
    y_labeled: Ints
    X_unlabeled: Floats
    n_classes: int

    @property
    def X_target(self) -> Floats:
        """All target rows, the labeled ones first."""
        return np.vstack([self.X_labeled, self.X_unlabeled])

    @property
    def sizes(self) -> Sizes:
        rows = len(self.X_source), len(self.X_labeled), len(self.X_unlabeled)
        return Sizes(*rows, self.X_source.shape[1], self.X_labeled.shape[1], self.n_classes)


def unmet_requirement(method: Any, sizes: Sizes) -> str | None:
    """What a method, built in or not, declares that it needs and this problem lacks."""
    requires = getattr(method, "requires", ())
    if not sizes.n_source and "source" not in getattr(method, "ignores", ()):
        return "source rows, and there are none"
    if "equal_widths" in requires and sizes.source_width != sizes.target_width:
        return (
            f"equal feature widths, but the source has {sizes.source_width} "
            f"and the target {sizes.target_width}"
        )
    if "labeled_target" in requires and not sizes.n_labeled:
        return "labeled target rows, and there are none"
    if "unlabeled_target" in requires and not sizes.n_unlabeled:
        return "unlabeled target rows, and there are none"
    return None


def check_every_class_is_in_both_domains(method: Any, problem: Problem) -> None:
    """Raise InputError for a class that lacks a source row, or a labeled target row."""
    for kind, y in ("source", problem.y_source), ("labeled target", problem.y_labeled):
        if lacking := np.delete(method.classes_, y).tolist():
            raise InputError(
                f"{type(method).__name__} needs a {kind} row of every class, and there is none of "
                f"{lacking[0]!r}; add one, or leave that class out of both domains"
            )


class OutOfMemoryError(InputError, MemoryError):
    """A fit was refused the memory that it asked for."""


def memory_limit() -> int:
    """The bytes that this process may use: the least of the RAM, its cgroups' and its ulimits."""
    return int(min([psutil.virtual_memory().total, *_cgroup_limits(), *_ulimits()]))


def check_memory(method: Any, sizes: Sizes) -> int:
    """The bytes that a method says it will need. Refuses a fit that this process cannot hold."""
    needed = int(method.memory_needed(sizes)) if hasattr(method, "memory_needed") else 0
    if needed and needed > (limit := memory_limit()):
        raise InputError(
            f"{type(method).__name__} needs about {needed / 1e9:,.1f} GB for {sum(sizes[:3]):,} "
            f"rows, and this process may use {limit / 1e9:,.1f} GB; {ADVICE}"
        )
    return needed


@contextmanager
def explained_memory_errors(method: Any) -> Iterator[None]:
    """Turn a MemoryError into one that names the method, the limit and the cure."""
    try:
        yield
    except MemoryError:
        raise OutOfMemoryError(
            f"{type(method).__name__} ran out of memory, of which this process may use "
            f"{memory_limit() / 1e9:,.1f} GB; {ADVICE}"
        ) from None


def _cgroup_limits() -> Iterator[int]:
    """Those of this process's cgroup and of each above it, in either version of the interface."""
    if not OWN_CGROUPS.is_file():
        return
    for line in OWN_CGROUPS.read_text().splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            root, name = CGROUP_ROOT, "memory.max"
        elif "memory" in controllers.split(","):
            root, name = CGROUP_ROOT / "memory", "memory.limit_in_bytes"
        else:
            continue
        own = PurePosixPath(group.lstrip("/"))
        for folder in own, *own.parents:
            with suppress(OSError, ValueError):  # A container hides some, and "max" is no limit.
                yield int((root / folder / name).read_text())


def _ulimits() -> list[int]:
    if sys.platform == "win32":
        return []
    import resource

    soft = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [limit for limit in soft if limit != resource.RLIM_INFINITY]


def dense_bytes(sizes: Sizes, *, copies: float, squares: float, blocks: float = 0) -> int:
    """Estimate the bytes of a fit that works on dense copies of its n rows of D features.

    It holds `copies` of all the rows, `squares` matrices of side min(n, D), and `blocks` that
    compare a block of rows with every source row.
    """
    n_rows = sizes.n_source + sizes.n_labeled + sizes.n_unlabeled
    width = max(sizes.source_width, sizes.target_width)
    entries = (
        copies * n_rows * (width + sizes.n_classes)
        + squares * min(n_rows, width) ** 2
        + blocks * BLOCK_ROWS * sizes.n_source
    )
    return int(8 * entries)
