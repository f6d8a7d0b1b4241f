"""SHFA's kernel matrices and their roots, computed once for all classes."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, eigh

from hdarepro.arrays import Floats
from hdarepro.errors import InputError
from hdarepro.numerics.distances import mean_squared_distance

LOG_STEP = 0.3  # The trapezoid rule's error falls as exp(−π² / step).
LOG_REACH = 33  # What it leaves out at either end falls as exp(−reach).


class Spectrum(NamedTuple):
    """The eigenvalues of a symmetric matrix, rising, and its eigenvectors."""

    values: Floats
    vectors: Floats


class Kernels(NamedTuple):
    """What all classes share."""

    n_source: int
    G: Floats
    F: Floats
    F_magnitude: Floats  # |F|, in the unlabeled rows' columns and in single precision
    first_Rh: Floats
    first_c: Floats  # G_T^-½ h_T


def shared_kernels(G_source: Floats, G_target: Floats, n_known: int, lam: float) -> Kernels:
    """Overwrites the two matrices. The first `n_known` rows have labels."""
    G = block_diag(G_source, G_target)
    spectra = _spectrum(G_source), _spectrum(G_target)
    h = np.sqrt(lam / len(G))  # every entry of the first h
    Rh = h * np.concatenate([_power_times_ones(spectrum, 0.5) for spectrum in spectra])
    c = h * _power_times_ones(spectra[1], -0.5)
    F = _root_with_ones([Spectrum((1 + lam) * values, V) for values, V in spectra])
    return Kernels(len(G_source), G, F, np.abs(F[:, n_known:], dtype=np.float32), Rh, c)


def kernel_gamma(X: Floats, domain: str) -> float:
    spread = mean_squared_distance(X)
    if not (spread > 0 and np.ptp(X, axis=0).any()):  # Round-off gives equal rows some spread.
        raise InputError(f"SHFA needs {domain} rows that differ, and these are all the same")
    return 1 / spread


def _spectrum(G: Floats) -> Spectrum:
    """Overwrites G. The null space that duplicate rows give it has values of exactly 0."""
    values, vectors = eigh(G.T, driver="evd", overwrite_a=True)
    return Spectrum(np.where(values > 1e-12 * values[-1], values, 0), vectors)


def _power_times_ones(spectrum: Spectrum, exponent: float) -> Floats:
    values, V = spectrum
    powers = np.power(values, exponent, out=np.zeros_like(values), where=values > 0)
    return V @ (V.sum(axis=0) * powers)


def _root_with_ones(blocks: list[Spectrum]) -> Floats:
    """(A + 11ᵀ)^½, from the spectra of A's diagonal blocks and no further eigenproblem.

    With r = (t²I + A)⁻¹1, the Sherman–Morrison formula turns the integral form of a root into

        (A + 11ᵀ)^½ = A^½ + (2/π) ∫₀^∞ t² rrᵀ / (1 + 1ᵀr) dt.

    In log t, the trapezoid rule gives this to round-off. Overwrites the eigenvectors.
    """
    highest = sum(values[-1] + len(V) for values, V in blocks)
    t = np.sqrt(highest) * np.exp(np.arange(-LOG_REACH, LOG_REACH, LOG_STEP))
    parts, denominator = [], np.ones(len(t))
    for values, V in blocks:
        ones = V.sum(axis=0)
        solved = ones[:, None] / (t**2 + values[:, None])
        parts.append(V @ solved)
        denominator += ones @ solved
    r = np.vstack(parts) * np.sqrt(2 / np.pi * LOG_STEP * t**3 / denominator)

    root, start = r @ r.T, 0
    for values, V in blocks:
        V *= values**0.25
        root[start : start + len(V), start : start + len(V)] += V @ V.T
        start += len(V)
    return root
