import re

import hdarepro
from hdarepro.datasets.catalogue import catalogue
from hdarepro.methods import DCA, SA
from hdarepro.methods import METHODS as BUILT_IN
from tests.made_up import made_up

METHODS = {"dca": {}, "again": {"use": "dca"}, "sa": {"use": "mine.py:SA", "label": "@Mine"}}


def result():
    scores = {name: [[1, 2]] for name in METHODS}
    block = {"paper": "yan2017", "table": 1, "block": "decaf6-surf"}
    return made_up(scores, methods=METHODS, dataset="office-caltech10", reproduces=block)


def test_each_entry_comes_once_and_an_own_method_borrows_none(lab):
    text = hdarepro.bibtex(result())
    assert text.count(DCA.bibtex.strip()) == 1
    assert catalogue()["office-caltech10"].bibtex.strip().split("\n")[0] in text
    assert SA.bibtex not in text
    assert "Mine" not in text


def test_a_table_cites_exactly_the_entries_that_bibtex_gives():
    cited = re.findall(r"\\cite\{(.*?)\}", hdarepro.table(result(), "latex", cite=True))
    keys = re.findall(r"^@\w+\{(.*),", hdarepro.bibtex(result()), re.M)
    assert set(",".join(cited).split(",")) == set(keys)


def test_no_entry_breaks_a_line_at_a_hyphen():
    """BibTeX reads the break as a space, which would show in the title."""
    for cited in [*BUILT_IN.values(), *catalogue().values()]:
        assert "-\n" not in cited.bibtex
