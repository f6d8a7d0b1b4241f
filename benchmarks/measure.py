"""What a comparison is, and how its two sides are measured."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tabulate import tabulate

Run = Callable[[], object]

SCALES = (1, 10)
MIN_SECONDS = 1.0


@dataclass(frozen=True)
class Comparison:
    """The library against a reference, which it should beat `target` times in CPU time.

    `build(scale)` sets up the problem with `scale` times the usual rows, and returns two calls
    that solve it: the library's, then the reference's. `description` names the data and its size.
    """

    name: str
    description: str
    target: float
    build: Callable[[int], tuple[Run, Run]]
    scales: tuple[int, ...] = SCALES


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Outcome(NamedTuple):
    scale: int
    fast: Cost
    reference: Cost

    @property
    def ratio(self) -> float:
        return self.reference.seconds / self.fast.seconds


def measure(run: Run) -> Cost:
    """The CPU time of a call (the least of several, if it is short), and its peak memory.

    Tracing slows Python loops more than compiled ones, so memory has a call of its own. It counts
    what Python, NumPy and Numba allocate during the call, but not LIBSVM's cache.
    """
    times: list[float] = []
    while sum(times) < MIN_SECONDS:
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    tracemalloc.start()
    try:
        run()
        return Cost(min(times), tracemalloc.get_traced_memory()[1] / 1e6)
    finally:
        tracemalloc.stop()


def compare(comparison: Comparison, scales: Iterable[int]) -> list[Outcome]:
    """Measure both sides at each scale."""
    comparison.build(1)[0]()  # Numba compiles on the first call.
    return [Outcome(scale, *map(measure, comparison.build(scale))) for scale in scales]


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return tabulate(rows, header, tablefmt="github", disable_numparse=True)
