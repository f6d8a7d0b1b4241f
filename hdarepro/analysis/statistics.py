"""The statistical tests behind the verdicts and the tables' marks of significance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.fft import irfft, next_fast_len
from scipy.special import bdtr, stdtr, stdtrit

from hdarepro.analysis.summary import Summary
from hdarepro.arrays import Floats, Ints
from hdarepro.papers.library import Published

LEVEL = 0.05
ROUND_OFF = 1e-6  # trials.csv keeps eight digits
MARGIN = 2.0  # points, for a published value without a spread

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
        """The 95% confidence interval of the mean."""
        reach = float(stdtrit(self.freedom, 1 - LEVEL / 2)) * self.error
        return self.mean - reach, self.mean + reach

    def p_against(self, value: float) -> float:
        """The two-sided p-value of the paired t-test. Equal gains get that of the sign test."""
        if self.error <= ROUND_OFF < abs(self.mean) and value == 0:
            return 0.5**self.freedom
        return _two_sided((self.mean - value) / self.error, self.freedom)


def welch_p(mean: float, std: float, n: int, mean_2: float, std_2: float, n_2: int) -> float:
    """The two-sided p-value of Welch's test, from two means and sample standard deviations."""
    # SciPy has it, in a module that takes longer to import than a table takes to print.
    one, other = max(std, ROUND_OFF) ** 2 / n, max(std_2, ROUND_OFF) ** 2 / n_2
    freedom = (one + other) ** 2 / (one**2 / (n - 1) + other**2 / (n_2 - 1))
    return _two_sided((mean - mean_2) / np.sqrt(one + other), freedom)


def student_p(mean: float, std: float, n: int, mean_2: float, n_2: int) -> float:
    """As `welch_p`, where the second mean has no spread and is taken to share the first's."""
    error = max(std, ROUND_OFF) * np.sqrt(1 / n + 1 / n_2)
    return _two_sided((mean - mean_2) / error, n - 1)


def mcnemar_p(leads: Floats) -> float:
    """The two-sided p-value of McNemar's exact test, from each test row's share of a difference.

    If two methods are equally good, each row on which they differ is as likely to favour the one as
    the other. Where the shares are equal, the number of rows won is binomial. Where they are not,
    as in balanced accuracy, the distribution of the sum won is a convolution of binomials.
    """
    leads = leads[np.abs(leads) > ROUND_OFF / max(len(leads), 1)]
    if not len(leads):
        return 1.0
    steps = _whole_steps(np.abs(leads))
    total, smaller = int(steps.sum()), int(min(steps[leads > 0].sum(), steps[leads < 0].sum()))
    if steps.max() == 1:
        return min(1.0, 2 * float(bdtr(smaller, total, 0.5)))
    size = next_fast_len(total + 1, real=True)
    angles = 2 * np.pi * np.arange(size // 2 + 1) / size
    transform = np.exp(-0.5j * total * angles)
    for step, count in zip(*np.unique(steps, return_counts=True), strict=True):
        transform *= np.cos(step * angles / 2) ** count
    return float(np.clip(2 * irfft(transform, size)[: smaller + 1].sum(), 0, 1))


def _whole_steps(shares: Floats) -> Ints:
    """Whole numbers in nearly the same ratios. The test is exact for any fixed weights."""
    scale = max(2**15, 32 * len(shares)) / shares.sum()
    if scale * shares.min() >= 1:  # so that multiples of the least share stay exact
        scale = np.floor(scale * shares.min()) / shares.min()
    steps = np.maximum(1, np.round(scale * shares)).astype(int)
    return steps // np.gcd.reduce(steps)


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values, in their order, with Holm's correction for testing them all."""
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
        return decide([(effect.p_against(0), effect.mean > 0) for effect in effects])
    return decide(
        [(e.p_against(np.copysign(within, e.mean)), abs(e.mean) < within) for e in effects]
    )


def decide(tests: Sequence[tuple[float, bool]]) -> list[tuple[float, Verdict]]:
    """Holm's p-value and the verdict, from each test's p and whether it points as claimed."""
    outcomes: list[tuple[float, Verdict]] = []
    for p, (_, as_claimed) in zip(holm([p for p, _ in tests]), tests, strict=True):
        if p >= LEVEL:
            outcomes.append((p, "inconclusive"))
        else:
            outcomes.append((p, "supported" if as_claimed else "not supported"))
    return outcomes


def _two_sided(t: float, freedom: float) -> float:
    return float(2 * stdtr(freedom, -abs(t)))


def cell_verdict(ours: Summary | None, published: Published) -> str:
    """Agrees, higher or lower, as docs/results.md defines them; or failed, without a value."""
    if ours is None:
        return "failed"
    mean, deviation, trials = published.mean, published.deviation, published.trials
    if ours.std is not None and deviation is not None and trials > 1:
        agrees = welch_p(ours.mean, ours.std, ours.n, mean, deviation, trials) >= LEVEL
    else:
        agrees = abs(ours.mean - mean) <= MARGIN + ROUND_OFF or (
            ours.std is not None and student_p(ours.mean, ours.std, ours.n, mean, trials) >= LEVEL
        )
    if agrees:
        return "agrees"
    return "higher" if ours.mean > mean else "lower"
