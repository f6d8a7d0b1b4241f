import shutil

import pytest

from hdarepro.config.load import load_experiment
from hdarepro.config.shipped import shipped_configs
from hdarepro.errors import InputError
from hdarepro.methods import METHODS
from hdarepro.papers.library import all_blocks, find_block, host_of, papers, plotted_points
from hdarepro.planning.changes import nearest_reference

SHIPPED_BLOCKS = all_blocks()


def test_a_plot_is_found_by_its_paper_and_its_number():
    paper, points = plotted_points("yan2017/2a")
    assert paper.id == "yan2017"
    assert all(list(each) == list(range(1, 11)) for each in points.values())
    with pytest.raises(InputError, match="unknown figure '3'"):
        plotted_points("yan2017/3")


def test_the_two_main_papers_come_first_with_their_methods_bibtex():
    assert list(papers())[:2] == ["yan2017", "fernando2015"]
    for paper in list(papers().values())[:2]:
        assert paper.keys.bibtex == METHODS[paper.keys.column].bibtex


@pytest.mark.parametrize("block", SHIPPED_BLOCKS, ids=lambda block: block.id)
def test_every_run_that_a_block_names_is_a_shipped_config_of_that_block(block):
    keys = block.keys
    names = {keys.config, keys.first_reading, keys.rerun, *(cause.run for cause in keys.causes)}
    for name in names - {None}:
        experiment = load_experiment(shipped_configs()[name])
        variants = [
            variant
            for variant in experiment.variants
            if variant.spec.reproduces and find_block(variant.spec.reproduces) is host_of(block)
        ]
        assert variants, name
        assert experiment.config.supporting == (name != host_of(block).keys.config), name
        if name in (keys.config, keys.first_reading):
            assert all(nearest_reference(variant) == (name, []) for variant in variants)
        if keys.first_reading:
            assert (variants[0].spec.reading is None) == (name == keys.first_reading), name


def test_every_claim_of_a_paper_is_made_by_a_shipped_config():
    texts = " ".join(path.read_text("utf-8") for path in shipped_configs().values())
    for paper in papers().values():
        assert all(statement in texts for statement in paper.keys.claims)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("paper.yaml", "citation:", "citaton:", "did you mean 'citation'?"),
        ("paper.yaml", "columns: [tsl]", "columns: [tls]", "unknown published column 'tls'"),
        ("paper.yaml", "run: jcsl_test_labels\n", "\n", "needs the `run` that shows it"),
        ("paper.yaml", "block: mnist-usps", "block: digits", "tables.csv has no row"),
        ("paper.yaml", "config: jcsl_mnist_usps", "same_run_as: a/1", "unknown block 'a/1'"),
        ("tables.csv", "38.1,2.6", "38.1%,2.6", "tables.csv: could not convert"),
        ("tables.csv", "method,mean", "method;mean", "its first line should be"),
        ("tables.csv", "caltech,pca_t", "caltech,na", "is listed twice"),
    ],
)
def test_a_faulty_folder_is_named(tmp_path, monkeypatch, file, old, new, message):
    path = shutil.copytree(papers()["fernando2015"].folder, tmp_path / "mine") / file
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    monkeypatch.setenv("HDAREPRO_PAPERS", str(tmp_path))
    with pytest.raises(InputError, match="mine") as caught:
        papers()
    assert message in str(caught.value)
