"""Warnings that a user's two domains give the answers away, for `run` and for `predict`.

The rules are those of `methods.base.leaks`. Here they see whole domains, and their names.
"""

import numpy as np
from numpy.typing import NDArray

from hdarepro.datasets.domain import Domain
from hdarepro.methods.base.leaks import copied_label, shared_rows


def leak_warnings(
    names: tuple[str, str],
    source: Domain,
    target: Domain,
    labeled: NDArray[np.bool_] | None = None,
) -> tuple[str, ...]:
    """Return a warning for a feature that copies the label, and for rows that both domains hold.

    `labeled` marks the rows that `target.y` belongs to, if that is not all of them.
    """
    X_labeled = target.X if labeled is None else target.X[labeled]
    found = [
        (names[0], copied_label(source.X, source.y, source.columns)),
        (names[1], copied_label(X_labeled, target.y, target.columns)),
        (" → ".join(names), shared_rows(source.X, target.X)),
    ]
    return tuple(f"{place}: {message}" for place, message in found if message)
