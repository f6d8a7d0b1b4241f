"""Several sources as one domain."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from hdarepro.datasets.domain import Domain
from hdarepro.errors import InputError


def pooled(parts: Mapping[str, Domain]) -> Domain:
    """The domains' rows in turn, numbered on from 1."""
    (first_name, first), *others = parts.items()
    for name, other in others:
        if other.X.shape[1] != first.X.shape[1]:
            raise InputError(
                f"pooled sources need the same features, but {first_name} has "
                f"{first.X.shape[1]} and {name} has {other.X.shape[1]}"
            )
    domains = list(parts.values())
    y = np.concatenate([domain.y for domain in domains])
    return replace(
        first,
        X=np.vstack([domain.X for domain in domains]),
        y=y,
        rows=np.arange(1, len(y) + 1),
        files={name: checksum for domain in domains for name, checksum in domain.files.items()},
        is_fallback=any(domain.is_fallback for domain in domains),
        warnings=tuple(text for domain in domains for text in domain.warnings),
    )
