"""JDA, JGSA and G-JDA against their literal forms, and CORAL against skada's."""

import numpy as np
from sklearn.preprocessing import scale as zscore
from sklearn.svm import SVC

from benchmarks.literal import jda as literal_jda
from benchmarks.literal import jgsa as literal_jgsa
from benchmarks.measure import Comparison, Run
from benchmarks.problems import heterogeneous, homogeneous, office
from hdarepro.methods import CORAL, GJDA, JDA, JGSA


def jda() -> tuple[Run, Run]:
    Xs, ys, Xt = homogeneous("caltech", "webcam")
    return lambda: JDA().fit(Xs, ys, Xt).predict(Xt), lambda: literal_jda.jda(Xs, ys, Xt)


def jgsa() -> tuple[Run, Run]:
    Xs, ys, Xt = homogeneous("caltech", "webcam")
    return lambda: JGSA().fit(Xs, ys, Xt).predict(Xt), lambda: literal_jgsa.jgsa(Xs, ys, Xt)


def gjda() -> tuple[Run, Run]:
    data = heterogeneous(("amazon", "surf"), ("dslr", "surf"))
    return lambda: GJDA().fit(**data).predict(data["X_unlabeled"]), lambda: literal_jda.gjda(**data)


def coral() -> tuple[Run, Run]:
    """Each side maps the source, trains LIBSVM on it and labels the target."""
    from skada import CORALAdapter  # It is an extra.

    source, target = office("webcam", "decaf6"), office("dslr", "decaf6")
    Xs, ys, Xt = zscore(source.X), source.y, zscore(target.X)
    X, domains = np.vstack([Xs, Xt]), np.repeat([1, -2], [len(Xs), len(Xt)])

    def with_skada() -> object:
        # A fixed shrinkage, like the library's fixed ridge, spares skada from estimating one.
        Z = CORALAdapter(reg=0.5).fit_transform(X, sample_domain=domains)
        return SVC(kernel="linear").fit(Z[: len(Xs)], ys).predict(Z[len(Xs) :])

    return lambda: CORAL(classifier="mapped").fit(Xs, ys, Xt).predict(Xt), with_skada


SURF_TASK = "caltech → webcam SURF, all 1,418 rows, near the mean size of the twelve tasks"

# The references are cubic in the rows or the features, so ten times the rows is left out.
COMPARISONS = [
    Comparison("jda", f"one fit against the literal form; {SURF_TASK}", jda),
    Comparison("jgsa", f"one fit against the literal form; {SURF_TASK}", jgsa),
    Comparison(
        "gjda",
        "one fit against the literal form; amazon SURF (200 rows) → dslr SURF (157). With a DeCAF6 "
        "side, the literal eigenproblem would be three times as wide, and ours the same",
        gjda,
    ),
    Comparison(
        "coral",
        "CORAL and its SVM against skada's; webcam → dslr DeCAF6, 452 rows of 4,096 features",
        coral,
    ),
]
