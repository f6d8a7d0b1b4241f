"""DCA, JCSL and TCA against their literal forms and skada."""

from functools import partial
from itertools import product

import numpy as np
from sklearn.svm import SVC

from benchmarks.literal.dca import literal_dca
from benchmarks.literal.jcsl import jcsl_grid
from benchmarks.measure import Comparison, Run
from benchmarks.problems import heterogeneous, homogeneous
from hdarepro.arrays import Floats, Ints
from hdarepro.methods import DCA, JCSL, TCA, CCASoftmax
from hdarepro.numerics.subspaces import forget_spectra

COSTS = (0.001, 0.01, 0.1, 1, 10)
DIMS = range(10, 101, 10)


def dca(scale: int = 1) -> tuple[Run, Run]:
    data = heterogeneous(("amazon", "surf"), ("dslr", "decaf6"), scale)
    X_target = np.vstack([data["X_labeled"], data["X_unlabeled"]])
    pairs = CCASoftmax(random_state=0).fit(**data).pairs_
    return (
        lambda: DCA(random_state=0).fit(**data).predict(X_target),
        lambda: literal_dca(data["X_source"], X_target, data["y_labeled"], pairs),
    )


def jcsl(scale: int = 1) -> tuple[Run, Run]:
    data = homogeneous("amazon", "webcam", scale, per_class=20)
    grid = [{"dim": d, "alpha": a, "beta": b} for d, a, b in product(DIMS, COSTS, COSTS)]

    def fast() -> object:
        forget_spectra()
        return [model.weights_ for _, model in JCSL(random_state=0).fit_grid(grid, *data)]

    def literal() -> object:
        forget_spectra()
        return jcsl_grid(*data, grid, averaged=True)

    return fast, literal


def tca() -> tuple[Run, Run]:
    return _tca_pair(*homogeneous("amazon", "caltech"))


def tca_10x() -> tuple[Run, Run]:
    Xs, ys, Xt = homogeneous("amazon", "caltech", scale=10)
    return _tca_pair(Xs[::5], ys[::5], Xt[::5])


def _tca_pair(Xs: Floats, ys: Ints, Xt: Floats) -> tuple[Run, Run]:
    """Each side finds 30 components, trains LIBSVM on them and labels the target."""
    from skada import TransferComponentAnalysisAdapter  # It is an extra.

    X, domains = np.vstack([Xs, Xt]), np.repeat([1, -2], [len(Xs), len(Xt)])

    def with_skada() -> object:
        adapter = TransferComponentAnalysisAdapter(kernel="linear", n_components=30, mu=0.1)
        Z = adapter.fit_transform(X, sample_domain=domains)
        Z /= np.sqrt(np.vdot(Z, Z) / len(Z))  # As in the library; LIBSVM crawls on long rows.
        return SVC(kernel="linear").fit(Z[: len(Xs)], ys).predict(Z[len(Xs) :])

    return lambda: TCA(dim=30).fit(Xs, ys, Xt).predict(Xt), with_skada


COMPARISONS = [
    Comparison(
        "dca", "one fit against the literal form; amazon SURF → dslr DeCAF6 (157 rows)", dca
    ),
    Comparison("dca_10x", "the same at ten times the rows", partial(dca, scale=10)),
    Comparison(
        "jcsl",
        "the paper's 250 candidates against the literal loop, PCA included; "
        "amazon (200 rows) → webcam",
        jcsl,
    ),
    Comparison("jcsl_10x", "the same at ten times the rows", partial(jcsl, scale=10)),
    Comparison(
        "tca", "linear TCA and its SVM against skada's; amazon → caltech, all 2,081 rows", tca
    ),
    Comparison(
        "tca_10x",
        "the same at ten times a fifth of the rows, 4,162, as skada's cost is cubic",
        tca_10x,
    ),
]
