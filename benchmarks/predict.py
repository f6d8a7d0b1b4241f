"""The default of `hdarepro predict` beside two plain classifiers, on real pairs of tables.

Each pair is cut to a random 800 source rows and 600 target rows. An accuracy is that on the target
rows whose labels were hidden. "Skewed" has no labels, and nine rows in ten are of one class.
Shares are told to the nearest tenth. Draws that `predict` refuses count for no contender.
"""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import hdarepro
from benchmarks.measure import markdown
from hdarepro.arrays import Ints
from hdarepro.datasets.catalogue import catalogue_domain
from hdarepro.errors import ChoiceError

# The default's constants were chosen on other pairs of these tables.
PAIRS = (
    ("heart-disease", "hungarian", "cleveland"),
    ("heart-disease", "va", "hungarian"),
    ("aeeem", "pde", "jdt"),
    ("aeeem", "pde", "eq"),
    ("nasa-mdp", "pc4", "pc3"),
    ("nasa-mdp", "kc1", "pc3"),
    ("gas-drift", "batch2", "batch3"),
    ("gas-drift", "batch6", "batch1"),
    ("wine-quality", "red", "white"),
    ("adult", "women", "men"),
    ("adult", "government", "private"),
)
SOURCE_ROWS, TARGET_ROWS = 800, 600
LABEL_COUNTS, DRAWS = (20, 100), 10
CONTENDERS = ["Default", "Logistic regression", "Forest"]
CLEAR_LOSS = 2  # points


def report() -> str:
    with quietly():
        scores = pd.DataFrame([line for pair in PAIRS for line in _score_pair(*pair)])
    by_pair = scores.groupby(["setting", "pair"], sort=False)[CONTENDERS].mean().dropna()
    return "\n\n".join([_means(scores), _losses(by_pair)])


@contextmanager
def quietly() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _score_pair(dataset: str, source_name: str, target_name: str) -> Iterator[dict[str, Any]]:
    source = sampled_table(dataset, source_name, SOURCE_ROWS)
    whole = sampled_table(dataset, target_name, TARGET_ROWS)
    if source.shape[1] == whole.shape[1]:  # one of the hospitals' files has no header
        whole.columns = source.columns
    for setting, seed, rows, n_labeled in _draws(whole.label.to_numpy()):
        target = whole.iloc[rows].reset_index(drop=True)
        truth = target.label.copy()
        target["label"] = target.label.where(target.index < n_labeled)
        target = target.sample(frac=1, random_state=seed)  # a block of labels would be suspect
        shares = truth.value_counts(normalize=True).round(1) if "told" in setting else None
        line: dict[str, Any] = {
            "setting": setting,
            "pair": f"{dataset}, {source_name} → {target_name}",
        }
        try:
            told = None if shares is None else (shares / shares.sum()).to_dict()
            model = hdarepro.fit(source, target, seed=seed, shares=told)
        except ChoiceError:  # it asks for the shares
            yield line
            continue
        guesses = [
            model.predictions.prediction.to_numpy(),
            _plain(LogisticRegression(max_iter=1000), source, target),
            _plain(RandomForestClassifier(random_state=seed), source, target),
        ]
        yield line | {
            name: 100 * np.mean((guess == truth[target.index])[target.label.isna()])
            for name, guess in zip(CONTENDERS, guesses, strict=True)
        }


def sampled_table(dataset: str, name: str, most_rows: int) -> pd.DataFrame:
    domain = catalogue_domain(dataset, name)
    table = pd.DataFrame(domain.X)
    for at, categories in domain.categories.items():
        table[at] = table[at].map(dict(enumerate(categories)))
    table.columns = domain.columns or [f"x{at}" for at in table.columns]
    table["label"] = [f"class {label}" for label in domain.y]
    return table.sample(min(len(table), most_rows), random_state=0).reset_index(drop=True)


def _draws(y: np.ndarray) -> Iterator[tuple[str, int, Ints, int]]:
    """Each setting's name, a seed, the target's rows, and how many of the first are labeled."""
    for setting in ("None", "None, told the shares"):
        yield setting, 0, np.arange(len(y)), 0
    for label in pd.Series(y).value_counts().index[:2]:
        many = np.flatnonzero(y == label)
        rows = np.r_[many, np.flatnonzero(y != label)[: len(many) // 9]]
        for setting in ("None, skewed", "None, skewed, told the shares"):
            yield setting, 0, rows, 0
    for count in LABEL_COUNTS:
        for seed in range(DRAWS):
            order = np.random.default_rng([count, seed]).permutation(len(y))
            yield f"{count} at random", seed, order, count


def _plain(classifier: Any, source: pd.DataFrame, target: pd.DataFrame) -> np.ndarray:
    """The classifier's labels for the target, from every labeled row, in the shared columns."""
    known = pd.concat([source, target.dropna(subset="label")], join="inner")
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    preparation = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    X = known.drop(columns="label")
    return make_pipeline(preparation, classifier).fit(X, known.label).predict(target[X.columns])


def _means(scores: pd.DataFrame) -> str:
    rows = []
    for setting, draws in scores.groupby("setting", sort=False):
        means = draws.groupby("pair")[CONTENDERS].mean().mean()
        answered = draws["Default"].notna().mean()
        rows.append([str(setting), f"{answered:.0%}", *(f"{mean:.1f}" for mean in means)])
    legend = f"Mean accuracy in percent, over {len(PAIRS)} pairs."
    return f"{markdown(['Target labels', 'Answered', *CONTENDERS], rows)}\n\n{legend}"


def _losses(by_pair: pd.DataFrame) -> str:
    lost = by_pair[by_pair.max(axis=1) - by_pair["Default"] > CLEAR_LOSS]
    rows = [[*key, *(f"{score:.1f}" for score in scores)] for key, *scores in lost.itertuples()]
    legend = f"Where a plain classifier beats the default by over {CLEAR_LOSS} points."
    return f"{markdown(['Target labels', 'Pair', *CONTENDERS], rows)}\n\n{legend}"
