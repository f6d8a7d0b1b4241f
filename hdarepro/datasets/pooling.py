"""Several sources as one domain, for `run` and for `predict`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from hdarepro.datasets.domain import Domain
from hdarepro.datasets.preprocess import has_pca, preprocess
from hdarepro.errors import InputError, located


def pooled(parts: Mapping[str, Domain], steps: Sequence[str] = ()) -> Domain:
    """Return the domains' rows in turn, numbered on from 1.

    The preprocessing `steps` are first applied to each domain alone, with its own statistics.
    """
    (first_name, first), *others = parts.items()
    for name, other in others:
        if other.X.shape[1] != first.X.shape[1]:
            raise InputError(
                f"pooled sources need the same features, but {first_name} has "
                f"{first.X.shape[1]} and {name} has {other.X.shape[1]}"
            )
    if others and has_pca(steps):
        raise InputError(
            "pca would give each pooled source its own features; remove that step, or "
            "`preprocess_each`"
        )
    domains = [_preprocessed(name, domain, steps) for name, domain in parts.items()]
    y = np.concatenate([domain.y for domain in domains])
    ids = dict.fromkeys(name for domain in domains for name in domain.ids)
    return replace(
        domains[0],
        X=np.vstack([domain.X for domain in domains]),
        y=y,
        rows=np.arange(1, len(y) + 1),
        files={name: checksum for domain in domains for name, checksum in domain.files.items()},
        is_fallback=any(domain.is_fallback for domain in domains),
        ids={name: np.concatenate([each.ids_named(name) for each in domains]) for name in ids},
    )


def _preprocessed(name: str, domain: Domain, steps: Sequence[str]) -> Domain:
    if not steps:
        return domain
    with located(name):
        X = preprocess(domain.X, steps, categories=domain.categories)
    keeps_columns = not domain.categories and X.shape == domain.X.shape
    return replace(domain, X=X, categories={}, columns=domain.columns if keeps_columns else None)
