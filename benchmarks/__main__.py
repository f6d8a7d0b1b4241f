"""python -m benchmarks [name ...]: measure, and print Markdown."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

from threadpoolctl import threadpool_limits

from benchmarks import competitors, field, methods, runner, scale
from benchmarks.measure import SCALES, Comparison, compare, markdown

COMPARISONS = {
    each.name: each for each in (*methods.COMPARISONS, *competitors.COMPARISONS, *field.COMPARISONS)
}
REPORTS = {"scale": scale.report, "vote": scale.vote_report, "runner": runner.report}
HEADER = ("Name", "Rows", "Ours", "Reference", "Our peak", "Its peak", "Ratio", "Target", "Verdict")


def main() -> None:
    known = [*COMPARISONS, *REPORTS]
    parser = ArgumentParser("python -m benchmarks", description="Speed and memory, side by side.")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--scale", type=int, choices=SCALES, help="compare at this scale only")
    arguments = parser.parse_args()
    names = arguments.names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no benchmark '{unknown[0]}'; choose from: {', '.join(known)}")

    with threadpool_limits(1):
        if chosen := [COMPARISONS[name] for name in names if name in COMPARISONS]:
            print(comparison_table(chosen, arguments.scale), end="\n\n", flush=True)
        for name in names:
            if name in REPORTS:
                print(f"measuring {name}", file=sys.stderr)
                print(REPORTS[name](), end="\n\n", flush=True)


def comparison_table(comparisons: Sequence[Comparison], only_scale: int | None = None) -> str:
    rows = [row for comparison in comparisons for row in _rows(comparison, only_scale)]
    notes = [f"- `{comparison.name}`: {comparison.description}." for comparison in comparisons]
    legend = "CPU time on one thread. Synthetic rows are real ones, resampled and jittered."
    return "\n".join([markdown(HEADER, rows), "", legend, "", *notes])


def _rows(comparison: Comparison, only_scale: int | None) -> Iterator[list[str]]:
    print(f"measuring {comparison.name}", file=sys.stderr)
    scales = [each for each in comparison.scales if only_scale in (None, each)]
    for outcome in compare(comparison, scales):
        costs = outcome.fast, outcome.reference
        yield [
            comparison.name,
            "real" if outcome.scale == 1 else f"{outcome.scale}×, synthetic",
            *(f"{cost.seconds:.3g} s" for cost in costs),
            *(f"{cost.megabytes:.0f} MB" for cost in costs),
            f"{outcome.ratio:.1f}",
            f"{comparison.target:g}",
            "met" if outcome.ratio >= comparison.target else "missed",
        ]


if __name__ == "__main__":
    main()
