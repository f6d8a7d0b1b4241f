"""Small synthetic problems."""

import numpy as np


def blobs(widths=(12, 12), n_classes=3, per_class=(10, 3, 12), noise=0.6, seed=0):
    """Gaussian classes: `fit`'s arguments by name, and the labels of the unlabeled rows.

    `per_class` counts source, labeled and unlabeled rows. Domains of equal width share their
    class centres up to a small shift; otherwise the centres are unrelated.
    """
    rng = np.random.default_rng(seed)
    source, target = (rng.normal(size=(n_classes, width)) for width in widths)
    if widths[0] == widths[1]:
        target = source + 0.3 * target

    def draw(centres, count):
        y = rng.permutation(np.repeat(np.arange(n_classes), count))
        return centres[y] + noise * rng.normal(size=(len(y), centres.shape[1])), y

    (Xs, ys), (Xl, yl), (Xu, yu) = map(draw, (source, target, target), per_class)
    data = {"X_source": Xs, "y_source": ys, "X_unlabeled": Xu, "X_labeled": Xl, "y_labeled": yl}
    return data, yu
