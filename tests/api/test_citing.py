import re

import pytest

import hdarepro
from hdarepro.datasets.catalogue import dataset_files, find_dataset
from hdarepro.methods import DCA, SA, STN
from hdarepro.methods import METHODS as BUILT_IN
from hdarepro.results.manifest import Quotation
from tests.made_up import made_up

METHODS = {"dca": {}, "again": {"use": "dca"}, "sa": {"use": "mine.py:SA", "label": "@Mine"}}


def result():
    scores = {name: [[1, 2]] for name in METHODS}
    block = {"paper": "yan2017", "table": 1, "block": "decaf6-surf"}
    return made_up(scores, methods=METHODS, dataset="office-caltech10", reproduces=block)


def test_each_entry_comes_once_and_an_own_method_borrows_none(lab):
    text = hdarepro.bibtex(result())
    assert text.count(DCA.bibtex.strip()) == 1
    assert find_dataset("office-caltech10").bibtex.strip().split("\n")[0] in text
    assert SA.bibtex not in text
    assert "Mine" not in text


def test_a_table_cites_exactly_the_entries_that_bibtex_gives():
    cited = re.findall(r"\\cite\{(.*?)\}", hdarepro.table(result(), "latex", cite=True))
    keys = re.findall(r"^@\w+\{(.*),", hdarepro.bibtex(result()), re.M)
    assert set(",".join(cited).split(",")) == set(keys)


def test_no_entry_breaks_a_line_at_a_hyphen():
    """BibTeX reads the break as a space, which would show in the title."""
    for cited in [*BUILT_IN.values(), *map(find_dataset, dataset_files())]:
        assert "-\n" not in cited.bibtex


def keys_in(text):
    return set(re.findall(r"^@\w+\{(.*),", text, re.M))


@pytest.mark.parametrize(
    ("keys", "is_fallback", "extra"),
    [
        ({}, False, set()),
        ({"target": {"features": "decaf6"}}, False, {"donahue2014decaf"}),
        ({"source": {"features": "inception-resnet"}}, False, {"zhang2019modified"}),
        ({"splits": "hoffman2013"}, False, {"hoffman2013efficient"}),
        ({"source": {"fallback": "decaf6-sample"}}, False, set()),
        ({"source": {"fallback": "decaf6-sample"}}, True, {"donahue2014decaf", "tsai2016learning"}),
    ],
)
def test_only_the_features_and_splits_that_were_used_are_cited(keys, is_fallback, extra):
    surf = {"source": {"features": "surf"}, "target": {"features": "surf"}}
    found = made_up({"mine": [[1]]}, dataset="office-caltech10", **surf | keys)
    found.trials["fallback"] = is_fallback
    always = {"saenko2010adapting", "griffin2007caltech", "gong2012geodesic"}
    assert keys_in(hdarepro.bibtex(found)) == always | extra


def test_a_table_of_several_variants_cites_the_features_of_each():
    variants = {"a": {"source.features": "decaf6"}, "b": {"source.features": "inception-resnet"}}
    scores = {name: {"dca": [[1]]} for name in variants}
    found = made_up(scores, dataset="office-caltech10", variants=variants)
    latex = hdarepro.table(found, "latex", cite=True)
    assert "donahue2014decaf" in latex and "zhang2019modified" in latex


def test_a_conditional_entry_is_one_of_its_data_sets():
    for dataset in map(find_dataset, dataset_files()):
        assert set(dataset.cited_only_for) <= keys_in(dataset.bibtex)


def test_a_quoted_column_cites_its_method_and_the_paper_that_it_comes_from():
    quoted = {"quoted": "wang2022-cdspp/3"}
    methods = {"dca": {}, "ssan": quoted, "theirs": quoted | {"published_as": "stn"}}
    found = made_up({"dca": [[1]]}, methods=methods)
    quotation = Quotation(source="Table 3", paper="wang2022-cdspp", scores={})
    found.manifest.quoted[""] = {"ssan": quotation, "theirs": quotation}
    cited = keys_in(hdarepro.bibtex(found))
    assert cited >= {"wang2022cross", "li2020simultaneous", *keys_in(STN.bibtex)}
    assert "wang2022cross" not in hdarepro.bibtex(found, methods="dca")


def test_one_method_is_explained_with_its_parameters(lab):
    assert "neighbors : int, default=10\n    How many" in lab.ok("methods", "poisson").out
