"""What a comparison is, and how its two sides are measured."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tabulate import tabulate

Run = Callable[[], object]

MIN_SECONDS = 1.0


@dataclass(frozen=True)
class Comparison:
    """The library against a reference, in CPU time.

    `build()` sets up the problem, and returns two calls that solve it: the library's, then the
    reference's. `description` names the data and its size.
    """

    name: str
    description: str
    build: Callable[[], tuple[Run, Run]]


def cpu_seconds(run: Run) -> float:
    """The CPU time of a call; the least of several, if it is short."""
    times: list[float] = []
    while sum(times) < MIN_SECONDS:
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(run: Run) -> float:
    """What Python, NumPy and Numba allocate during a call, but not LIBSVM's cache.

    Tracing slows Python loops more than compiled ones, so this call is never the timed one.
    """
    tracemalloc.start()
    try:
        run()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return tabulate(rows, header, tablefmt="github", disable_numparse=True)
