"""What each solver's Numba kernels save on a whole fit. To stay, they must speed one by a third.

Without Numba, a solver's loops are interpreted, and NumPy or SciPy takes over the innermost ones.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import ModuleType
from typing import Any
from unittest.mock import patch

from numba.extending import is_jitted

from benchmarks.literal.kernels import STAND_INS
from benchmarks.measure import cpu_seconds, markdown
from benchmarks.problems import gaussian_classes, heterogeneous, homogeneous
from benchmarks.scale import fit_and_predict
from hdarepro.methods import CDLS, HFA, JCSL, NA, SHFA, STN, stn
from hdarepro.methods.base import Method
from hdarepro.methods.cdls import landmark_qp
from hdarepro.methods.jcsl import exact, released, sgd
from hdarepro.methods.shfa import estimator as shfa
from hdarepro.numerics import smo, svm

TARGET = 4 / 3


def report() -> str:
    office = heterogeneous()
    leaderboard = heterogeneous(("webcam", "decaf6"), ("dslr", "surf"))
    X_source, y_source, X_target = homogeneous("amazon", "webcam", per_class=20)
    surf = {"X_source": X_source, "y_source": y_source, "X_unlabeled": X_target}
    cases: list[tuple[list[ModuleType], Method, dict[str, Any]]] = [
        ([shfa], SHFA(), office),
        ([landmark_qp], CDLS(), gaussian_classes(2000)),
        ([sgd], JCSL(random_state=0), surf),
        ([exact], JCSL(solver="exact"), surf),
        ([released], JCSL(solver="released", max_iter=10, random_state=0), surf),
        ([stn], STN(epochs=50, random_state=0), leaderboard),
        ([smo], HFA(rounds=3), office),
        ([svm], NA(), gaussian_classes(3000, n_classes=200, n_source=600)),
    ]
    rows = []
    for modules, method, data in cases:
        run = partial(fit_and_predict, method, data)
        run()  # Numba compiles on the first call.
        compiled = cpu_seconds(run)
        with without_numba(modules):
            plain = cpu_seconds(run)
        names = ", ".join(module.__name__.removeprefix("hdarepro.") for module in modules)
        figures = f"{compiled:.3g} s", f"{plain:.3g} s", f"{plain / compiled:.2f}"
        rows.append([names, *figures, "met" if plain >= TARGET * compiled else "missed"])
    return markdown(["Kernels", "With Numba", "Without", "Ratio", "Verdict"], rows)


@contextmanager
def without_numba(modules: list[ModuleType]) -> Iterator[None]:
    with ExitStack() as stack:
        for module in modules:
            for name, kernel in list(vars(module).items()):
                if is_jitted(kernel):
                    plain = STAND_INS.get(kernel.py_func, kernel.py_func)
                    stack.enter_context(patch.object(module, name, plain))
        yield
