"""What a reader must know about a result's scores: the legend and the footnotes."""

import textwrap
from collections.abc import Iterator, Sequence

import pandas as pd

from hdarepro.analysis.headings import headings
from hdarepro.reports.tables.table import FALLBACK, ORACLE, READING
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

METRIC_NAMES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro-F1",
    "divergence": "HΔH",
}
_CONTROLS = {
    "noise_source": "its source features are synthetic Gaussian noise",
    "shuffled_labels": "its source labels are shuffled",
}
MAX_WARNINGS = 5
_WARNING_LETTERS = 300


def legend(variants: Sequence[StoredVariant], metric: str) -> str:
    counts = sorted({variant.spec.trials for variant in variants})
    over = f"mean ± sample standard deviation over {' or '.join(map(str, counts))} trials"
    text = f"{METRIC_NAMES[metric]} (%), {'one run' if counts == [1] else over}."
    if metric != "divergence":
        return text
    if any(variant.spec.divergence_sizes == "own" for variant in variants):
        return f"{text} Lower is better; Chance is the score of always naming the larger domain."
    return f"{text} Lower is better; 50 is chance."


def footnotes(
    result: Result, variants: Sequence[StoredVariant], has_spread: bool = True
) -> list[str]:
    labels = [variant.label for variant in variants]
    jobs = result.trials[result.trials.variant.isin(labels)]
    notes = [
        *readings(variants),
        *(note for variant in variants for note in _about_variant(result, variant)),
        *(repeated_splits(result.splits[result.splits.variant.isin(labels)]) if has_spread else ()),
        *_warnings(result, jobs),
    ]
    return list(dict.fromkeys(notes))


def readings(variants: Sequence[StoredVariant]) -> list[str]:
    """Each reading's sentence, with its variants where there are several readings."""
    labels: dict[str, list[str]] = {}
    for variant in variants:
        if variant.spec.reading:
            labels.setdefault(variant.spec.reading, []).append(variant.label)
    if len(labels) == 1:
        return [f"{READING} {sentence}" for sentence in labels]
    return [f"{READING} {'; '.join(names)}: {sentence}" for sentence, names in labels.items()]


def _about_variant(result: Result, variant: StoredVariant) -> Iterator[str]:
    spec, jobs, names = variant.spec, result.jobs(variant), headings(result.manifest)
    if jobs.fallback.any():
        stand_ins = dict.fromkeys(filter(None, [spec.source.fallback, spec.target.fallback]))
        yield (
            f"{FALLBACK} Computed with the fallback data {' and '.join(stand_ins)}, since the full "
            "file could not be had. Not comparable with results from the full file."
        )
    for method, column in spec.methods.items():
        if column.is_oracle:
            yield (
                f"{ORACLE} Oracle: parameters chosen on the test labels. An optimistic bound, "
                "never marked best."
            )
        if column.control:
            yield f"{names[method]} is a control: {_CONTROLS[column.control]}."
        if column.predictions:
            yield f"{names[method]} is scored from a file of predictions."
        if column.note:
            yield f"{names[method]}: {column.note}"
    if (jobs.status == "not_applicable").any():
        yield "n/a: the method ignores what the control changes."
    if (jobs.status == "failed").any():
        yield "A mean with a failed trial is withheld; trials.csv gives the cause."


def repeated_splits(splits: pd.DataFrame) -> Iterator[str]:
    """Trials that hold the same rows repeat a run; they do not sample anything."""
    counts = splits.groupby(["variant", "source", "target"], sort=False).same_as
    tasks = counts.agg(n_trials="size", n_splits="nunique").reset_index()
    repeated = tasks[tasks.n_splits < tasks.n_trials]
    for (n_trials, n_splits), rows in repeated.groupby(["n_trials", "n_splits"]):
        places = rows.source + " → " + rows.target
        if tasks.variant.nunique() > 1:
            whole = len(rows) == tasks.variant.isin(rows.variant).sum()
            places = rows.variant if whole else places + " (" + rows.variant + ")"
        where = "" if len(rows) == len(tasks) else f" of {'; '.join(places.unique())}"
        if n_splits == 1:
            yield (
                f"The {n_trials} trials{where} hold the same rows, so they are one split: ± shows "
                "only a method's own randomness."
            )
        else:
            yield f"The {n_trials} trials{where} hold only {n_splits} different splits."


def _warnings(result: Result, jobs: pd.DataFrame) -> Iterator[str]:
    """All that were stored about the data, and the commonest of each method's."""
    about_data = result.manifest.warnings
    yield from (f"Warning: {text}" for text in about_data[:MAX_WARNINGS])
    if len(about_data) > MAX_WARNINGS:
        yield f"manifest.json has {len(about_data) - MAX_WARNINGS} more."
    names = headings(result.manifest)
    for method, own in jobs[jobs.status == "ok"].groupby("method", sort=False):
        counts = own.message[own.message != ""].value_counts(sort=False)
        if counts.empty:
            continue
        text = str(counts.idxmax()).replace("warning: ", "")
        text = textwrap.shorten(text, _WARNING_LETTERS, placeholder=" …").removesuffix(".")
        note = f"{names[str(method)]} warned in {counts.sum()} of {len(own)} trials: {text}."
        yield note if len(counts) == 1 else f"{note} trials.csv has its other warnings."


def marks_of(results: Sequence[Result]) -> list[str]:
    """In brief, for a figure or a table of ranks: the readings and fallback data behind it."""
    variants = [variant for result in results for variant in result.manifest.variants]
    found = [f"{READING} {variant.spec.reading}" for variant in variants if variant.spec.reading]
    if any(result.trials.fallback.any() for result in results):
        found.append(f"{FALLBACK} Some scores are from fallback data.")
    return list(dict.fromkeys(found))
