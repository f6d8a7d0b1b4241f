"""Results of earlier formats, brought up to today's as they are opened."""

import re
from typing import Any

import pandas as pd

from hdarepro.results.manifest import Manifest, StoredSpec
from hdarepro.results.tables import COLUMNS, TRIAL, frame

_CAPITALS = "svm shfa cdls dca cdspp na pca_t sa gfk tca sstca tsl jcsl"
_FORMAT_1_HEADINGS = {
    "softmax": "Softmax",
    "self_training": "Self-training",
    "cca_softmax": "CCA+Softmax",
    **{name: name.upper() for name in _CAPITALS.split()},
}


def migrated(document: Any) -> Any:
    """Return a manifest.json with today's keys. `format` stays the number that was stored."""
    steps = {1: _from_format_1, 2: _from_format_2, 3: _from_format_3}
    try:
        return steps[document["format"]](document)
    except (KeyError, TypeError, AttributeError):
        return document  # it is in today's format, or is damaged, and validation says where


def table_files(manifest: Manifest) -> list[str]:
    """Return the names of the CSV files that a result of this format has."""
    return ["trials.csv", "diagnostics.csv"] if manifest.format == 1 else list(COLUMNS)


def _from_format_3(document: dict[str, Any]) -> dict[str, Any]:
    """Drop the name of the clock, which is always the processor's."""
    return {key: value for key, value in document.items() if key != "clock"}


def _from_format_2(document: dict[str, Any]) -> dict[str, Any]:
    """Blank the times of the user's own methods, which are elapsed times."""
    own = {
        name
        for variant in document["variants"]
        for name, column in variant["spec"]["methods"].items()
        if re.match(r"<|(?!hdarepro\.).*:", column.get("use", ""))
    }

    def built_in(totals: dict[str, float]) -> dict[str, float]:
        return {name: total for name, total in totals.items() if name not in own}

    by_variant = {label: built_in(each) for label, each in document["variant_seconds"].items()}
    return document | {"seconds": built_in(document["seconds"]), "variant_seconds": by_variant}


def _from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """Add the keys that format 1 lacks, and blank its times, which are elapsed times.

    Its changes are from each block's config as written.
    """
    kept = {key: value for key, value in document.items() if key != "departures"}
    return kept | {
        "changes": document.get("departures"),
        "headings": _FORMAT_1_HEADINGS,
        "references": {},
        "warnings": [],
        "variant_seconds": {},
        "seconds": {},
    }


def with_later_tables(
    manifest: Manifest, tables: dict[str, pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    """Add the table `splits`, which format 1 lacks. Its specs show which trials repeat rows."""
    if "splits" in tables:
        return tables
    specs = {variant.label: variant.spec for variant in manifest.variants}
    rows = []
    for row in tables["trials"][list(TRIAL)].drop_duplicates().to_dict("records"):
        is_drawn = _draws_rows(specs[row["variant"]], row["source"], row["target"])
        rows.append({**row, "same_as": row["trial"] if is_drawn else 1, "class_sizes": ""})
    return tables | {"splits": frame("splits.csv", rows)}


def _draws_rows(spec: StoredSpec, source: str, target: str) -> bool:
    def count(given: Any, domain: str) -> Any:
        return given.get(domain, given.get("default")) if isinstance(given, dict) else given

    return bool(
        spec.splits
        or count(spec.source.per_class, source) not in (None, "all")
        or count(spec.target.labeled_per_class, target)
        or spec.target.subset
        or spec.target.test_fraction
    )
