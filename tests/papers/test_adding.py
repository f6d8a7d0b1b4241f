"""A paper and a data set are added as files, with no change to the source."""

from hdarepro import compare

DATA_SET = """
about: Two made-up samples of trees.
credit: Nobody; the rows are synthetic
features:
  sizes:
    lab: {path: lab.csv}
    field: {path: field.csv}
"""
CONFIG = """
dataset: trees
target: {labeled_per_class: 3}
tasks: [lab -> field]
trials: 3
methods: [softmax, svm]
reproduces: {paper: trees2020, table: README}
"""
PAPER = """
citation: A made-up paper
blocks:
  - {table: README, config: trees.yaml, trials: 3}
"""
VALUES = """table,block,source,target,method,mean,std
README,,lab,field,softmax,60,30
README,,lab,field,svm,1,
"""


def test_a_paper_and_a_data_set_need_only_their_files(lab, monkeypatch):
    monkeypatch.setenv("HDAREPRO_DATA", str(lab.folder))
    monkeypatch.setenv("HDAREPRO_CATALOGUE", str(lab.folder / "catalogue"))
    monkeypatch.setenv("HDAREPRO_PAPERS", str(lab.folder / "papers"))
    lab.write("catalogue/trees.yaml", DATA_SET)
    lab.write("papers/trees2020/paper.yaml", PAPER)
    lab.write("papers/trees2020/tables.csv", VALUES)
    lab.ok("run", lab.write("papers/trees2020/trees.yaml", CONFIG))
    assert compare(lab.result("trees")).cells.verdict.tolist() == ["agrees", "higher"]
    assert "A made-up paper" in lab.ok("compare", "results").out
