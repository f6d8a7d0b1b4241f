"""What `predict` writes joins back to its input."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hdarepro
from hdarepro.errors import InputError
from tests.prediction.domains import domain, table

pytestmark = pytest.mark.usefixtures("lab")

READERS = {
    "json": lambda name: pd.DataFrame(json.loads(Path(name).read_text()), dtype=object),
    "parquet": lambda name: pd.read_parquet(name, dtype_backend="pyarrow"),
    "xlsx": lambda name: pd.read_excel(name, dtype=object),
    "csv": lambda name: pd.read_csv(name, dtype=str),
}


def predict(target, out, labels=("ash", "elm", "oak")):
    table(*domain(0, labels=labels)).to_csv("lab.csv", index=False)
    return hdarepro.predict("lab.csv", target, out=out, method="nn")


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("first", [7, 2**53 + 1])
def test_ids_keep_every_digit_and_a_missing_one_stays_missing(suffix, first):
    ids = pd.array([None, *range(first, first + 2 * 89, 2)], dtype="Int64")
    predict(table(domain(1)[0]).assign(plot_id=ids), f"p.{suffix}")
    found = READERS[suffix](f"p.{suffix}").plot_id
    assert pd.isna(found[0])
    assert list(map(str, found[1:])) == list(map(str, ids[1:]))
    is_text = suffix == "csv" or (suffix == "xlsx" and first > 10**15)
    assert isinstance(found[1], str) == is_text


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("labels", [("01", "02", "10"), ("250.10", "250.20", "401.9")])
def test_classes_keep_their_spelling(suffix, labels):
    predict(table(domain(1)[0]), f"p.{suffix}", labels)
    assert set(READERS[suffix](f"p.{suffix}").prediction) == set(labels)


@pytest.mark.parametrize("out", ["p.v2", "lab.csv/p.csv", "."])
def test_an_out_that_cannot_be_written_is_refused_before_anything_is_read(out):
    with pytest.raises(InputError, match="cannot write"):
        hdarepro.predict("absent.csv", "absent.csv", out=out)


def test_only_the_same_targets_predictions_are_replaced():
    first, second = (table(domain(seed, order=np.roll([0, 1, 2], seed))[0]) for seed in (1, 2))
    predict(first, "p.csv")
    predict(first, "p.csv", labels=("a", "b", "c"))
    written = Path("p.csv").read_text()
    assert not list(Path().glob("p*kept*"))
    predict(second, "p.csv")
    assert [kept.read_text() for kept in Path().glob("p*kept*")] == [written]
