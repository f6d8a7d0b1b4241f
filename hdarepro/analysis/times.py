"""How long each method took, on one clock."""

from collections.abc import Iterator, Sequence

from hdarepro.analysis.headings import headings
from hdarepro.results.manifest import StoredColumn, StoredVariant
from hdarepro.results.stored import Result


class Times:
    """The times of some results that share a table, and so must share a clock.

    That is processor time. Earlier versions stored elapsed time for some columns, which are given
    no time here, unless no column has processor time.
    """

    def __init__(self, results: Sequence[Result]) -> None:
        clocks = [pair for result in results for pair in _clocks(result)]
        is_all_elapsed = {clock for _, clock in clocks} == {"elapsed"}
        self.clock = "elapsed" if is_all_elapsed else "processor"
        self._untimed = dict.fromkeys(name for name, clock in clocks if clock != self.clock)

    @property
    def legend(self) -> str:
        """What the seconds measure, and which columns lack them for being on the other clock."""
        text = (
            f"Seconds of {self.clock} time for one trial of one task, with tuning and prediction."
        )
        if self._untimed:
            names = ", ".join(self._untimed)
            text += f" Left out where an earlier version stored elapsed time: {names}."
        return text

    def of_a_job(
        self, result: Result, variants: Sequence[StoredVariant], method: str
    ) -> float | None:
        """Return the mean seconds of a method's jobs in these variants.

        It is None where the time is not known on this clock, or a job has no score.
        """
        manifest = result.manifest
        variants = [variant for variant in variants if method in variant.spec.methods]
        labels = [variant.label for variant in variants]
        own = result.trials[result.trials.method == method]
        jobs = own[own.variant.isin(labels)]
        clocks = {_clock(result, variant.spec.methods[method]) for variant in variants}
        if jobs.empty or clocks != {self.clock} or (jobs.status != "ok").any():
            return None
        totals = [manifest.variant_seconds.get(label, {}) for label in labels]
        if all(method in each for each in totals):
            return sum(each[method] for each in totals) / len(jobs)
        if len(jobs) == len(own) and method in manifest.seconds:  # format 1 has one total a method
            return manifest.seconds[method] / len(jobs)
        return None


def timed_groups(result: Result) -> list[list[StoredVariant]]:
    """Return the variants that have a time of their own: each one or, in format 1, all together."""
    variants = result.manifest.variants
    return [[variant] for variant in variants] if result.manifest.variant_seconds else [variants]


def is_built_in(column: StoredColumn) -> bool:
    """Return whether a column runs none of the user's code: no file, module or object."""
    use = column.use or ""
    return use.startswith("hdarepro.") or not (":" in use or use.startswith("<"))


def _clock(result: Result, column: StoredColumn) -> str | None:
    """Return `processor` or `elapsed`, or None for a column that was not run here."""
    if column.predictions or column.quoted:
        return None
    if result.manifest.clock == "mixed":
        return "processor" if is_built_in(column) else "elapsed"
    return result.manifest.clock


def _clocks(result: Result) -> Iterator[tuple[str, str]]:
    """Yield the heading and the clock of each column that was run."""
    names = headings(result.manifest)
    for variant in result.manifest.variants:
        for method, column in variant.spec.methods.items():
            if clock := _clock(result, column):
                yield names[method], clock
