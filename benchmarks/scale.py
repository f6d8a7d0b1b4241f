"""Time and memory of the methods that take many rows."""

from functools import partial
from typing import Any

from benchmarks.measure import markdown, measure
from benchmarks.problems import gaussian_classes
from hdarepro.methods import CDSPP, DCA, JCSL, SA, TCA, Vote
from hdarepro.methods.base import Method
from hdarepro.numerics.subspaces import forget_spectra

ROWS = (5_000, 50_000)
VOTE_ROWS = 20_000


def report() -> str:
    problems = [gaussian_classes(n_rows) for n_rows in ROWS]
    rows = []
    for method in TCA(), SA(), JCSL(random_state=0), DCA(random_state=0), CDSPP():
        _fit_and_predict(method, gaussian_classes(300))  # Numba compiles on the first call.
        costs = [measure(partial(_fit_and_predict, method, data)) for data in problems]
        cells = [f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in costs]
        rows.append([type(method).__name__, *cells])
    table = markdown(["Method", *(f"{n_rows:,} target rows" for n_rows in ROWS)], rows)
    return f"{table}\n\nCPU time and peak memory to fit and predict synthetic rows of 256 features."


def vote_report() -> str:
    data = gaussian_classes(VOTE_ROWS, n_source=VOTE_ROWS)
    seconds, megabytes = measure(partial(_fit_and_predict, Vote(), data))
    return (
        f"Vote takes {seconds:.0f} s of CPU time and {megabytes:.0f} MB to fit and predict "
        f"{VOTE_ROWS:,} synthetic rows a domain, of 256 features."
    )


def _fit_and_predict(method: Method, data: dict[str, Any]) -> None:
    forget_spectra()
    method.fit(**data).predict(data["X_unlabeled"])
