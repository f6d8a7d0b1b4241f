"""python -m benchmarks [name ...]: measure, and print Markdown."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from benchmarks import (
    competitors,
    estimate,
    field,
    growth,
    kernels,
    methods,
    predict,
    runner,
    scale,
)
from benchmarks.measure import Comparison, cpu_seconds, markdown, peak_megabytes

COMPARISONS = [*methods.COMPARISONS, *competitors.COMPARISONS, *field.COMPARISONS]
REPORTS = {
    "kernels": kernels.report,
    "scale": scale.report,
    "vote": scale.vote_report,
    "predict": predict.report,
    "estimate": estimate.report,
    "growth": growth.report,
    "runner": runner.report,
}
QUICK = ["dca", "dca_10x", "cdls", "cdls_10x", "tca", "jda", "jgsa", "gjda"]
HEADER = ("Name", "Ours", "Reference", "Ratio")


def main() -> None:
    known = [*(comparison.name for comparison in COMPARISONS), *REPORTS]
    parser = ArgumentParser("python -m benchmarks", description="Speed and memory, side by side.")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--quick", action="store_true", help="only the shorter comparisons")
    parser.add_argument("--memory", action="store_true", help="run each side again for its peak")
    arguments = parser.parse_args()
    names = arguments.names or (QUICK if arguments.quick else known)
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no benchmark '{unknown[0]}'; choose from: {', '.join(known)}")

    with threadpool_limits(1):
        if chosen := [comparison for comparison in COMPARISONS if comparison.name in names]:
            print(comparison_table(chosen, arguments.memory), end="\n\n", flush=True)
        for name in names:
            if name in REPORTS:
                print(f"measuring {name}", file=sys.stderr)
                print(REPORTS[name](), end="\n\n", flush=True)


def comparison_table(comparisons: Sequence[Comparison], with_memory: bool) -> str:
    rows = [_row(comparison, with_memory) for comparison in comparisons]
    notes = [f"- `{comparison.name}`: {comparison.description}." for comparison in comparisons]
    legend = "CPU time on one thread. Rows at ten times are synthetic: resampled and jittered."
    return "\n".join([markdown(HEADER, rows), "", legend, "", *notes])


def _row(comparison: Comparison, with_memory: bool) -> list[str]:
    print(f"measuring {comparison.name}", file=sys.stderr)
    runs = comparison.build()
    runs[0]()  # Numba compiles on the first call.
    seconds = [cpu_seconds(run) for run in runs]
    costs = [f"{each:.3g} s" for each in seconds]
    if with_memory:
        peaks = map(peak_megabytes, runs)
        costs = [f"{cost}, {peak:.0f} MB" for cost, peak in zip(costs, peaks, strict=True)]
    return [comparison.name, *costs, f"{seconds[1] / seconds[0]:.1f}"]


if __name__ == "__main__":
    main()
