"""Files and data in memory, made to agree with each other."""

import pandas as pd

from hdarepro.datasets.files.spec import DataFile
from hdarepro.datasets.own import own_domains


def test_a_frame_is_aligned_with_a_file(tmp_path):
    (tmp_path / "a.csv").write_text("p,q,label\n1,5,x\n7,2,y\n")
    frame = pd.DataFrame({"q": [5, 2], "p": [1, 7]})
    given = {"a": DataFile(path="a.csv"), "b": (frame, pd.Series(["x", "y"]))}
    a, b = own_domains(given, tmp_path).values()
    assert a.digest == b.digest
    assert (list(a.files), b.files, b.columns) == (["a.csv"], {}, ("p", "q"))
