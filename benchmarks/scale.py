"""How time and memory grow with the target's rows, and with the source's."""

import warnings
from functools import partial
from typing import Any

from benchmarks.measure import cpu_seconds, markdown, peak_megabytes
from benchmarks.problems import gaussian_classes
from hdarepro.methods import METHODS, Vote
from hdarepro.methods.base import Method
from hdarepro.numerics.subspaces import forget_spectra

HEADER = "Method", "Target rows", "Fewer", "Four times as many", "Fewer, and 1,000 source rows"
MANY_ROWS = 20_000
# The most target rows to try.
COSTLY = {"shfa": 1000, "tsl": 4000, "meda": 4000, "kpgrl": 4000, "stn": 2000}


def report() -> str:
    rows = []
    for name, kind in METHODS.items():
        if kind is Vote:
            continue
        most, method = COSTLY.get(name, MANY_ROWS), _seeded(kind())
        fit_and_predict(method, gaussian_classes(100))  # Numba compiles on the first call.
        cells = [_cost(method, gaussian_classes(n_rows)) for n_rows in (most // 4, most)]
        cells.append(_cost(method, gaussian_classes(most // 4, n_source=1000)))
        rows.append([kind.heading, f"{most // 4:,} → {most:,}", *cells])
    table = markdown(HEADER, rows)
    return f"{table}\n\nCPU time and peak memory to fit and predict synthetic rows of 256 features."


def vote_report() -> str:
    cost = _cost(Vote(), gaussian_classes(MANY_ROWS, n_source=MANY_ROWS))
    return f"Vote on {MANY_ROWS:,} synthetic rows a domain, of 256 features: {cost}."


def fit_and_predict(method: Method, data: dict[str, Any]) -> None:
    forget_spectra()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # advice on the data
        method.fit(**data).predict(data["X_unlabeled"])


def _cost(method: Method, data: dict[str, Any]) -> str:
    run = partial(fit_and_predict, method, data)
    return f"{cpu_seconds(run):.2f} s, {peak_megabytes(run):.0f} MB"


def _seeded(method: Method) -> Method:
    if "random_state" in method.get_params():
        method.set_params(random_state=0)
    return method
