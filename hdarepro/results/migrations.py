"""Results of earlier formats, brought up to today's as they are opened."""

from typing import Any

import pandas as pd

from hdarepro.results.manifest import Manifest, StoredSpec
from hdarepro.results.tables import TRIAL, frame

_CAPITALS = "svm shfa cdls dca cdspp na pca_t sa gfk tca sstca tsl jcsl"
_FORMAT_1_HEADINGS = {
    "softmax": "Softmax",
    "self_training": "Self-training",
    "cca_softmax": "CCA+Softmax",
    **{name: name.upper() for name in _CAPITALS.split()},
}


def migrated(document: Any) -> Any:
    """Return a manifest.json with today's keys. `format` stays the number that was stored."""
    version = document.get("format") if isinstance(document, dict) else None
    if version == 1:
        return _from_format_1(document)
    if version == 2:
        return _from_format_2(document)
    return document


def _from_format_2(document: dict[str, Any]) -> dict[str, Any]:
    """Name the clock: format 2 has processor time for built-in methods, and else elapsed time."""
    try:
        specs = [variant["spec"] for variant in document["variants"]]
        uses = [column.get("use", "") for spec in specs for column in spec["methods"].values()]
        has_own_method = any(":" in use or use.startswith("<") for use in uses)
    except (KeyError, TypeError, AttributeError):
        return document  # it is damaged, and validation says where
    return document | {"clock": "mixed" if has_own_method else "processor"}


def _from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """Add the keys that format 1 lacks. Its changes are from each block's config as written."""
    kept = {key: value for key, value in document.items() if key != "departures"}
    return kept | {
        "changes": document.get("departures"),
        "headings": _FORMAT_1_HEADINGS,
        "references": {},
        "warnings": [],
        "variant_seconds": {},
        "clock": "elapsed",
    }


def splits_from_format_1(manifest: Manifest, trials: pd.DataFrame) -> pd.DataFrame:
    """Make the table `splits`, which format 1 lacks. Its specs show which trials repeat rows."""
    specs = {variant.label: variant.spec for variant in manifest.variants}
    rows = []
    for row in trials[list(TRIAL)].drop_duplicates().to_dict("records"):
        is_drawn = _draws_rows(specs[row["variant"]], row["source"], row["target"])
        rows.append({**row, "same_as": row["trial"] if is_drawn else 1, "class_sizes": ""})
    return frame("splits.csv", rows)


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
