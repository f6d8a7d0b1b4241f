"""Where each result came from, and what was chosen for it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hdarepro.analysis.headings import headings
from hdarepro.config.fields import Task
from hdarepro.reports.tables.table import RECOVERED, Table, Value
from hdarepro.results.stored import Result


def choices_table(results: Sequence[Result]) -> Table:
    """Each note, warning and stand-in once, with the results that it concerns."""
    concerned = defaultdict(list)
    for result in results:
        for remark in _remarks(result):
            concerned[remark].append(result.name)
    rows = [[Value(text), Value(", ".join(names))] for text, names in concerned.items()]
    return Table("Choices, stand-ins and warnings", ["What", "Where"], rows)


def run_table(results: Sequence[Result]) -> Table:
    """Each result's jobs, time, seed and checksum, and the libraries that computed it."""
    rows, environments = [], defaultdict(list)
    for result in results:
        manifest = result.manifest
        numbers = len(result.trials), round(sum(manifest.seconds.values()))
        seeds = ", ".join(map(str, sorted({variant.spec.seed for variant in manifest.variants})))
        counts = (Value(f"{number:,}", number) for number in numbers)
        checksum = manifest.checksums["trials.csv"][:12]
        rows.append([Value(result.name), *counts, Value(seeds), Value(checksum)])
        versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
        environments[versions].append(result.name)
    notes = [
        f"{'All' if len(environments) == 1 else ', '.join(names)}: {versions}."
        for versions, names in environments.items()
    ]
    header = ["Experiment", "Jobs", "Seconds", "Seed", "SHA-256 of trials.csv"]
    legend = "Seconds sum the jobs' times. A job that experiments share counts in each."
    return Table("Runs", header, rows, legend, notes)


def data_table(results: Sequence[Result]) -> Table:
    files = sorted({file for result in results for file in result.manifest.data.items()})
    rows = [[Value(name), Value(checksum[:12])] for name, checksum in files]
    return Table("Data files", ["File", "SHA-256"], rows, "Each manifest has the full checksums.")


def _remarks(result: Result) -> Iterator[str]:
    manifest, trials, names = result.manifest, result.trials, headings(result.manifest)
    for reading in dict.fromkeys(variant.spec.reading for variant in manifest.variants):
        if reading:
            yield f"{RECOVERED} {reading}"
    yield from manifest.config.notes
    yield from manifest.warnings
    if manifest.overrides:
        yield f"Run with {' '.join(manifest.overrides)}."
    if changed := dict.fromkeys(change.key for change in manifest.changes):
        yield f"Changed from the shipped config: {', '.join(changed)}."
    on_fallback = trials[trials.fallback]
    if tasks := dict.fromkeys(map(Task, on_fallback.source, on_fallback.target)):
        yield f"Stand-in data takes the place of a missing file in {', '.join(map(str, tasks))}."
    for method, jobs in trials[trials.status != "not_applicable"].groupby("method", sort=False):
        if len(messages := jobs.message[jobs.message != ""]):
            count = f"{len(messages)} of {len(jobs)} jobs"
            yield f"{names[str(method)]}: {count} have a message, such as: {messages.iloc[0]}"
