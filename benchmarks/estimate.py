"""How often `predict` gives an estimate from random labels, and how often its interval holds.

The truth is the accuracy on the target rows whose labels were hidden.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

import hdarepro
from benchmarks.measure import markdown
from benchmarks.predict import SOURCE_ROWS, TARGET_ROWS, quietly, sampled_table
from hdarepro.datasets.files.spec import PairBy

PAIRS = {
    2: [("aeeem", "pde", "jdt"), ("adult", "women", "men")],
    10: [("mnist-usps", "mnist", "usps"), ("mnist-usps", "usps", "mnist")],
    31: [("office31", "amazon", "dslr"), ("office31", "dslr", "amazon")],
}
LABEL_COUNTS, DRAWS = (20, 50, 100), 60
HEADER = ["Classes", "Labels", "With an estimate", "Interval holds the truth", "Estimate − truth"]


def report() -> str:
    rows = []
    for (n_classes, pairs), n_labeled in product(PAIRS.items(), LABEL_COUNTS):
        with quietly():
            draws = pd.DataFrame(
                [each for pair in pairs for each in _draws(pair, n_labeled, DRAWS // len(pairs))]
            )
        given = draws.dropna()
        holds = given.truth.between(given.low, given.high).mean()
        bias = (given.accuracy - given.truth).mean()
        figures = f"{len(given) / len(draws):.0%}", f"{holds:.0%}", f"{bias:+.1f}"
        rows.append([str(n_classes), str(n_labeled), *figures])
    return f"{markdown(HEADER, rows)}\n\n{DRAWS} draws in each row."


def _draws(pair: tuple[str, str, str], n_labeled: int, n_draws: int) -> Iterator[dict[str, float]]:
    dataset, source_name, target_name = pair
    source = sampled_table(dataset, source_name, SOURCE_ROWS)
    whole = sampled_table(dataset, target_name, TARGET_ROWS)
    pair_by: PairBy = (
        "none" if dataset == "office31" else "auto"
    )  # each domain has its own codebook
    for seed in range(n_draws):
        is_labeled = np.random.default_rng([seed, n_labeled]).permutation(len(whole)) < n_labeled
        target = whole.assign(label=whole.label.where(is_labeled))
        model = hdarepro.fit(source, target, seed=seed, pair_by=pair_by)
        truth = 100 * np.mean((model.predictions.prediction == whole.label)[~is_labeled])
        estimate = model.validation[["accuracy", "low", "high"]].reindex([0]).iloc[0]
        yield {"truth": truth, **estimate}
