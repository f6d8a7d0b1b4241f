"""SHFA's kernel matrices and their roots, computed once for all classes."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, eigh

from hdarepro.arrays import Floats
from hdarepro.errors import InputError
from hdarepro.numerics.kernels import mean_squared_distance


class Kernels(NamedTuple):
    """What all classes share."""

    n_source: int
    G: Floats
    F: Floats
    F_magnitude: Floats  # |F|, in the unlabeled rows' columns
    first_Rh: Floats
    first_c: Floats  # G_T^-½ h_T


def shared_kernels(G_source: Floats, G_target: Floats, n_known: int, lam: float) -> Kernels:
    """Overwrites the two matrices. The first `n_known` rows have labels."""
    G = block_diag(G_source, G_target)
    h = np.sqrt(lam / len(G))  # every entry of the first h
    (Rh_source, _), (Rh_target, c) = _root_sums(G_source), _root_sums(G_target)
    roots, V = _root_spectrum((1 + lam) * G + 1)
    V *= np.sqrt(roots)
    F = V @ V.T
    Rh = h * np.r_[Rh_source, Rh_target]
    return Kernels(len(G_source), G, F, np.abs(F[:, n_known:]), Rh, h * c)


def kernel_gamma(X: Floats, domain: str) -> float:
    spread = mean_squared_distance(X)
    if not (spread > 0 and np.ptp(X, axis=0).any()):  # Round-off gives equal rows some spread.
        raise InputError(f"SHFA needs {domain} rows that differ, and these are all the same")
    return 1 / spread


def _root_spectrum(G: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues and eigenvectors of G^½, less the null space that duplicate rows give it.

    Overwrites G: this is where a fit's memory peaks.
    """
    values, vectors = eigh(G.T, driver="evd", overwrite_a=True)
    null = np.count_nonzero(values <= 1e-12 * values[-1])
    return np.sqrt(values[null:]), vectors[:, null:]


def _root_sums(G: Floats) -> tuple[Floats, Floats]:
    """G^½ 1 and G^-½ 1. Overwrites G."""
    roots, V = _root_spectrum(G)
    ones = V.sum(axis=0)
    return V @ (ones * roots), V @ (ones / roots)
