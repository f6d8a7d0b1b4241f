"""The tests behind the verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtr, stdtrit

from hdarepro.arrays import Floats

LEVEL = 0.05
ROUND_OFF = 1e-6  # trials.csv keeps eight digits

Verdict = Literal["supported", "not supported", "inconclusive"]


@dataclass(frozen=True)
class Effect:
    """The mean of paired differences, with its standard error."""

    mean: float
    error: float
    freedom: int

    @classmethod
    def of(cls, differences: Floats) -> "Effect":
        n = len(differences)
        error = float(np.std(differences, ddof=1) / np.sqrt(n))
        return cls(float(np.mean(differences)), max(error, ROUND_OFF), n - 1)

    @property
    def interval(self) -> tuple[float, float]:
        reach = float(stdtrit(self.freedom, 1 - LEVEL / 2)) * self.error
        return self.mean - reach, self.mean + reach

    def p_against(self, value: float) -> float:
        """The two-sided p-value of the paired t-test."""
        return _two_sided((self.mean - value) / self.error, self.freedom)


def welch_p(mean: float, std: float, n: int, mean_2: float, std_2: float, n_2: int) -> float:
    """The two-sided p-value of Welch's test, from two means and sample standard deviations."""
    variance, variance_2 = max(std, ROUND_OFF) ** 2 / n, max(std_2, ROUND_OFF) ** 2 / n_2
    freedom = (variance + variance_2) ** 2 / (variance**2 / (n - 1) + variance_2**2 / (n_2 - 1))
    return _two_sided((mean - mean_2) / np.sqrt(variance + variance_2), freedom)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted.tolist()


def judge(effects: Sequence[Effect], within: float | None) -> list[tuple[float, Verdict]]:
    """Holm's p-value and the verdict for each effect of one claim.

    The claim is that each is above zero or, given `within`, between −within and +within. The
    latter is tested against the nearer margin, so it needs the interval to lie inside the margins.
    """
    if within is None:
        tests = [(effect.p_against(0), effect.mean > 0) for effect in effects]
    else:
        tests = [(e.p_against(np.copysign(within, e.mean)), abs(e.mean) < within) for e in effects]
    return [
        (p, "inconclusive" if p >= LEVEL else "supported" if as_claimed else "not supported")
        for p, (_, as_claimed) in zip(holm([p for p, _ in tests]), tests, strict=True)
    ]


def _two_sided(t: float, freedom: float) -> float:
    return float(2 * stdtr(freedom, -abs(t)))
