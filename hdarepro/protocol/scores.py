"""What is measured of a fitted method. Every score is in percent."""

from collections.abc import Sequence

import numpy as np
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Labels

DIVERGENCE_REPEATS = 10


def classification_scores(truth: Labels, predicted: Labels) -> dict[str, float]:
    """Return the accuracy, the balanced accuracy and the macro-averaged F1."""
    classes, codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    true, said = np.split(codes, 2)
    hits, n_true, n_said = (
        np.bincount(part, minlength=len(classes)) for part in (true[true == said], true, said)
    )
    return {
        "accuracy": float(100 * hits.sum() / len(truth)),
        "balanced_accuracy": float(100 * np.mean(hits[n_true > 0] / n_true[n_true > 0])),
        "macro_f1": float(100 * np.mean(2 * hits / (n_true + n_said))),
    }


def divergence(
    embeddings: Sequence[tuple[Floats, Floats]], rng: np.random.Generator, equal_sizes: bool = True
) -> float:
    """HΔH: how well a linear SVM tells the domains apart, averaged over the embeddings.

    Half of each domain trains, and the other half tests. Cut to equal sizes, chance is 50.
    """
    sizes = [len(Z) for Z in embeddings[0]]
    halves = [min(sizes) // 2 if equal_sizes else size // 2 for size in sizes]
    is_target, accuracies = np.repeat([False, True], halves), []
    for _ in range(DIVERGENCE_REPEATS):
        source, target = (
            rng.permutation(size)[: 2 * half].reshape(2, half)
            for size, half in zip(sizes, halves, strict=True)
        )
        for Z_source, Z_target in embeddings:
            train, test = (np.vstack([Z_source[source[i]], Z_target[target[i]]]) for i in (0, 1))
            svm = SVC(kernel="linear", C=1).fit(train, is_target)
            accuracies.append(np.mean((test @ svm.coef_[0] + svm.intercept_ > 0) == is_target))
    return float(100 * np.mean(accuracies))


def chance_divergence(sizes: Sequence[int]) -> float:
    """The HΔH of always naming the larger domain, where each keeps its own size."""
    halves = [size // 2 for size in sizes]
    return 100 * max(halves) / sum(halves)
