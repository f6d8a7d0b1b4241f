"""SHFA against its plain implementation, and CDLS against its primal solve."""

from dataclasses import replace
from functools import partial

from benchmarks.literal.cdls import cdls as primal_cdls
from benchmarks.literal.shfa import shfa_scores
from benchmarks.measure import Comparison, Run
from benchmarks.problems import Domain, gaussian_classes, heterogeneous
from hdarepro.methods import CDLS, SHFA
from hdarepro.methods.base import Problem
from hdarepro.numerics.subspaces import forget_spectra


class _FirstMachine(SHFA):
    """Trains only the first of the one-vs-rest machines."""

    def _fit(self, problem: Problem) -> None:
        super()._fit(replace(problem, n_classes=1))


def shfa() -> tuple[Run, Run]:
    data = heterogeneous(("amazon", "surf"), ("webcam", "decaf6"))
    return (
        lambda: SHFA().fit(**data).decision_function(data["X_unlabeled"]),
        lambda: shfa_scores(**data),
    )


def shfa_10x() -> tuple[Run, Run]:
    data = heterogeneous(("amazon", "surf"), ("dslr", "surf"), scale=10)
    source = Domain(data["X_source"], data["y_source"])
    data["X_source"], data["y_source"] = source.take(source.first_of_each_class(50))
    shares = [0.1] * 10  # Stated, since one machine alone would find every row in its class.
    return (
        lambda: (
            _FirstMachine(class_prior=shares).fit(**data).decision_function(data["X_unlabeled"])
        ),
        lambda: shfa_scores(**data, n_classes=1),
    )


def cdls(scale: int = 1) -> tuple[Run, Run]:
    data = heterogeneous(("webcam", "decaf6"), ("dslr", "surf"), scale)

    def dual() -> object:
        forget_spectra()
        return CDLS().fit(**data).predict(data["X_unlabeled"])

    primal_cdls(**gaussian_classes(200), rounds=2)  # Numba compiles on the first call.
    return dual, lambda: primal_cdls(**data)


COMPARISONS = [
    Comparison(
        "shfa",
        "one fit of 50 pairs against dense Q handed to LIBSVM at each step; amazon SURF (200 rows) "
        "→ webcam DeCAF6 (295)",
        shfa,
    ),
    Comparison(
        "shfa_10x",
        "the same at ten times amazon SURF (50 rows) → dslr SURF (157): 2,070 rows. Each side "
        "prepares its kernels in full but, for the plain form's cost, trains only the first of "
        "ten classes, so that shared cost weighs more than in a whole fit",
        shfa_10x,
    ),
    Comparison(
        "cdls",
        "one fit against solving for the map in 4,096 dimensions by Cholesky; webcam DeCAF6 "
        "(200 rows) → dslr SURF (157). The saving shrinks as the source's rows approach its width",
        cdls,
    ),
    Comparison("cdls_10x", "the same at ten times the rows", partial(cdls, scale=10)),
]
