"""How a source and a target relate to each other."""

import numpy as np

from hdarepro.datasets.domain import Domain
from hdarepro.datasets.files.names import listing, match_names
from hdarepro.methods.base.leaks import copied_label, shared_rows


def feature_difference(source: Domain, target: Domain) -> str | None:
    """How the two domains' features differ, if they do. Equal names have been aligned already."""
    widths = source.X.shape[1], target.X.shape[1]
    if source.columns and target.columns:
        matches = match_names(source.columns, target.columns)
        only = {
            "source": [name for at, name in enumerate(source.columns) if at not in matches],
            "target": [
                name for at, name in enumerate(target.columns) if at not in matches.values()
            ],
        }
        parts = [
            f"only the {role} has {listing(names, limit=4)}"
            for role, names in only.items()
            if names
        ]
        if parts:
            return " and ".join(parts)
    if widths[0] != widths[1]:
        return f"the source has {widths[0]} and the target {widths[1]}"
    return None


def label_leak(name: str, domain: Domain, labeled: np.ndarray | None = None) -> str | None:
    """A warning, if one of the domain's features copies its label."""
    X = domain.X if labeled is None else domain.X[labeled]
    message = copied_label(X, domain.y, domain.columns) if len(X) else None
    return message and f"{name}: {message}"


def row_leak(names: tuple[str, str], source: Domain, target: Domain) -> str | None:
    """A warning, if the two domains hold the same rows."""
    message = shared_rows(source.X, target.X)
    return message and f"{' → '.join(names)}: {message}"
