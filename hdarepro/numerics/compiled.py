"""Numba kernels, cached on disk where that is possible."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.extending import is_jitted

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Lets sums vectorise, without assuming that there is no NaN or infinity.
REORDER_SUMS = {"reassoc", "contract"}


def compiled(**options: Any) -> Callable[[Kernel], Kernel]:
    """Numba's `njit` with these options. Without a writable folder, each process compiles anew.

    A cached kernel holds a copy of each kernel that it calls, but Numba watches only its own file.
    So the name under which it is cached ends in a digest of the other files too. Bring in another
    file's kernels with `from ... import`, or they are not seen.
    """

    def decorate(function: Kernel) -> Kernel:
        digest = hashlib.sha256()
        for file in sorted({__file__, *_kernel_files(function)}):
            if Path(file).is_file():
                digest.update(Path(file).read_bytes())
        function.__qualname__ += f"_{digest.hexdigest()[:8]}"
        try:
            kernel: Any = njit(cache=True, **options)(function)
        except RuntimeError:  # Numba found no folder for its cache.
            kernel = njit(**options)(function)
        return kernel

    return decorate


def _kernel_files(function: Callable[..., Any]) -> set[str]:
    """The function's file, those of the kernels that it imports, and so on."""
    files = {function.__code__.co_filename}
    for value in function.__globals__.values():
        if is_jitted(value) and value.py_func.__globals__ is not function.__globals__:
            files |= _kernel_files(value.py_func)
    return files
