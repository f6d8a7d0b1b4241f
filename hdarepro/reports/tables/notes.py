"""What a reader must know about a result's scores: the legend and the footnotes."""

import re
import textwrap
from collections.abc import Iterator, Sequence

import pandas as pd

from hdarepro.analysis.summary import headings, quotation
from hdarepro.names import METRICS
from hdarepro.reports.tables.table import FALLBACK, ORACLE, QUOTED, RECOVERED, STALE
from hdarepro.results.manifest import Quotation, StoredVariant
from hdarepro.results.stored import Result

METRIC_NAMES = dict(zip(METRICS, ["Accuracy", "Balanced accuracy", "Macro-F1", "HΔH"], strict=True))
_CONTROLS = {
    "noise_source": "its source features are synthetic Gaussian noise",
    "shuffled_labels": "its source labels are shuffled",
}
_RECOVERED = f"{RECOVERED} Recovered settings, found with a paper's results in view."
_NOTE_LETTERS = 190  # two lines
SECONDS = "Seconds of processor time for one trial of one task, with tuning and prediction."
MAX_WARNINGS = 5
_WARNING_LETTERS = 300


def legend(variants: Sequence[StoredVariant], metric: str) -> str:
    """Return the sentence that says what a table's cells are."""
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
    """Return the notes under a table of these variants. `has_spread`: its cells show a ±."""
    labels = [variant.label for variant in variants]
    notes = [
        *_recovered_settings(variants),
        *_quotations(result, variants),
        *(note for variant in variants for note in _about_variant(result, variant)),
        *(repeated_splits(result.splits[result.splits.variant.isin(labels)]) if has_spread else ()),
        *_stale(result, variants),
    ]
    return list(dict.fromkeys(notes))


def _recovered_settings(variants: Sequence[StoredVariant]) -> list[str]:
    """Return the note on ⚠, if a variant needs it. It names the settings if they are short."""
    if not (sentences := dict.fromkeys(filter(None, (each.spec.reading for each in variants)))):
        return []
    note = " ".join([_RECOVERED, *sentences])
    is_short = len(sentences) == 1 and len(note) <= _NOTE_LETTERS
    return [note if is_short else f"{_RECOVERED} The experiment's config lists them."]


def stale_columns(result: Result, variants: Sequence[StoredVariant]) -> dict[str, list[str]]:
    """Return each column whose method the user has edited since, with those files."""
    uses = {(name, c.use or name) for each in variants for name, c in each.spec.methods.items()}
    return {name: files for name, use in sorted(uses) if (files := result.edited_files(use))}


def _stale(result: Result, variants: Sequence[StoredVariant]) -> Iterator[str]:
    for method in stale_columns(result, variants):
        yield f"{STALE} Stale: {headings(result.manifest)[method]} was edited after this run."


def _quotations(result: Result, variants: Sequence[StoredVariant]) -> Iterator[str]:
    """Yield a note for each source of quoted columns."""
    names = headings(result.manifest)
    columns: dict[str, dict[str, None]] = {}
    for variant in variants:
        for method in variant.spec.methods:
            if quoted := quotation(result, variant, method):
                columns.setdefault(_about_quotation(quoted), {})[names[method]] = None
    for sentences, quoted_names in columns.items():
        yield f"{QUOTED} {', '.join(quoted_names)}: {sentences}"


def _about_quotation(quoted: Quotation) -> str:
    sentences = [
        f"quoted from {quoted.source}; not from our trials, so never tested or marked best."
    ]
    if quoted.spread == "standard_error":
        sentences.append("Its ± is a standard error.")
    if keys := re.sub("[._]", " ", ", ".join(quoted.changes)):
        sentences.append(f"Our protocol differs from theirs in: {keys}.")
    return " ".join([*sentences, *quoted.doubts])


def _about_variant(result: Result, variant: StoredVariant) -> Iterator[str]:
    spec, jobs, names = variant.spec, result.jobs(variant), headings(result.manifest)
    if jobs.fallback.any():
        stand_ins = dict.fromkeys(filter(None, [spec.source.fallback, spec.target.fallback]))
        yield f"{FALLBACK} Stand-in data ({', '.join(stand_ins)}), not comparable with full data."
    for method, column in spec.methods.items():
        if column.is_oracle:
            yield (
                f"{ORACLE} Oracle: parameters chosen on the test labels. An optimistic bound, "
                "never marked best."
            )
        if column.control:
            yield f"{names[method]} is a control: {_CONTROLS[column.control]}."
        if column.predictions:
            yield f"{names[method]} is scored from another program's predictions."
        if column.note:
            yield f"{names[method]}: {column.note}"
    if (jobs.status == "not_applicable").any():
        yield "n/a: the method ignores what the control changes."
    if (jobs.status == "failed").any():
        yield "A mean with a failed trial is withheld."


def repeated_splits(splits: pd.DataFrame) -> Iterator[str]:
    """Yield a note on the tasks whose trials hold the same rows, and so only repeat a run."""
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


def run_warnings(result: Result, variants: Sequence[StoredVariant]) -> list[str]:
    """Return what to rerun, and the warnings about the data and the methods."""
    about_data, found = result.manifest.warnings, []
    if edited := {file for files in stale_columns(result, variants).values() for file in files}:
        found.append(f"{', '.join(sorted(edited))} changed. Rerun: {result.command('run')}")
    if (result.trials.status == "failed").any():
        found.append("trials.csv gives the cause of each failure.")
    found += [f"Warning: {text}" for text in about_data[:MAX_WARNINGS]]
    if len(about_data) > MAX_WARNINGS:
        found.append(f"manifest.json has {len(about_data) - MAX_WARNINGS} more.")
    return [*found, *_method_warnings(result, variants)]


def _method_warnings(result: Result, variants: Sequence[StoredVariant]) -> list[str]:
    """Return each method's commonest warning. Methods that warned alike share a note."""
    jobs, names = result.trials, headings(result.manifest)
    jobs = jobs[jobs.variant.isin([variant.label for variant in variants]) & (jobs.status == "ok")]
    methods: dict[str, list[str]] = {}
    for method, own in jobs.groupby("method", sort=False):
        counts = own.message[own.message != ""].value_counts(sort=False)
        if counts.empty:
            continue
        text = str(counts.idxmax()).replace("warning: ", "")
        text = textwrap.shorten(text, _WARNING_LETTERS, placeholder=" …").removesuffix(".")
        others = " trials.csv has other warnings." if len(counts) > 1 else ""
        note = f"warned in {counts.sum()} of {len(own)} trials: {text}.{others}"
        methods.setdefault(note, []).append(names[str(method)])
    return [f"{' and '.join(warners)} {note}" for note, warners in methods.items()]


def marks_of(results: Sequence[Result]) -> list[str]:
    """Return the notes on ⚠, † and ¶, in brief, for a figure or a table of ranks."""
    found = _recovered_settings([each for result in results for each in result.manifest.variants])
    if any(result.trials.fallback.any() for result in results):
        found.append(f"{FALLBACK} Some scores are from stand-in data.")
    return [*found, *stale_notes(results)]


def stale_notes(results: Sequence[Result]) -> list[str]:
    notes = (note for each in results for note in _stale(each, each.manifest.variants))
    return list(dict.fromkeys(notes))


def has_recovered_settings(results: Sequence[Result]) -> bool:
    """Return whether anything that is made from these results needs the mark ⚠."""
    return any(variant.spec.reading for result in results for variant in result.manifest.variants)
