"""Numba kernels, cached on disk where that is possible."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Lets sums vectorise, without assuming that there is no NaN or infinity.
REORDER_SUMS = {"reassoc", "contract"}


def compiled(**options: Any) -> Callable[[Kernel], Kernel]:
    """Numba's `njit` with these options. Without a writable folder, each process compiles anew."""

    def decorate(function: Kernel) -> Kernel:
        try:
            kernel: Any = njit(cache=True, **options)(function)
        except RuntimeError:  # Numba found no folder for its cache.
            kernel = njit(**options)(function)
        return kernel

    return decorate
