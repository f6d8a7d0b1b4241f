import json

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from hdarepro.results.tables import unpack_hits


def test_a_single_split_keeps_which_rows_were_right(lab):
    field = lab.domain("field", counts=(9, 20, 13)).sample(frac=1, random_state=0)
    field.to_csv("field.csv", index=False)
    result = lab.run(source={}, target={}, methods=["na"], trials=2)
    assert result.splits.same_as.tolist() == [1, 1]
    assert json.loads(result.splits.class_sizes[0]) == [9, 20, 13]
    with np.load(result.folder / "predictions.npz") as file:
        said = pd.DataFrame(dict(file)).assign(truth=field.label.to_numpy()[file["row"] - 1])
    first = said[said.cell == 0].sort_values(["truth", "row"])
    assert unpack_hits(result.hits.hits[0], 42).tolist() == list(first.truth == first.prediction)
    counts = confusion_matrix(said.truth, said.prediction)
    assert json.loads(result.confusions.counts[0]) == counts.tolist()


def test_drawn_splits_are_told_apart_and_keep_no_hits(lab):
    result = lab.run(methods=["svm"])
    assert (result.splits.same_as.tolist(), len(result.hits)) == ([1, 2, 3], 0)
