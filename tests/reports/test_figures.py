import numpy as np
import pytest

from hdarepro.reports.canvas import Drawing


@pytest.fixture
def drawn(monkeypatch):
    """Each figure's first panel, by file stem."""
    panels, save = {}, Drawing.of

    def keep(figure, stem, title):
        panels[stem] = figure.axes[0]
        return save(figure, stem, title)

    monkeypatch.setattr(Drawing, "of", keep)
    return panels


def test_curves_show_the_stored_means(lab, drawn):
    figures = [
        {"name": "accuracy", "kind": "sweep", "title": r"$\not maths$"},
        {"name": "epsilon", "kind": "sweep", "metric": "epsilon"},
        {"name": "rounds", "kind": "rounds"},
    ]
    result = lab.run(sweep={"methods.dca.params.rho": [1, 5]}, figures=figures)
    values = result.diagnostics.groupby(["metric", "variant", "step"]).value.mean()
    accuracy = result.trials.groupby(["method", "variant"]).accuracy.mean()
    for name, line, x, y in [
        ("accuracy", 1, [1, 5], accuracy["dca"]),
        ("epsilon", 0, [1, 5], values["epsilon"].xs(3, level="step")),
        ("rounds", 0, [1, 2, 3], values["accuracy"]["rho=1"]),
    ]:
        np.testing.assert_allclose(drawn[f"figure_{name}"].lines[line].get_data(), [x, y])
        assert (result.folder / f"figure_{name}.pdf").read_bytes().startswith(b"%PDF")


def test_the_grid_figure_stars_the_chosen_candidate(lab, drawn):
    tune = {"by": "source_cv", "record_grid": True, "grid": {"dim": [1, 2, 4], "beta": [0.01, 1]}}
    result = lab.run(methods={"jcsl": {"tune": tune}}, figures=[{"name": "g", "kind": "grid"}])
    candidates, chosen = (points.get_offsets() for points in drawn["figure_g"].collections)
    assert len(candidates) == 6
    assert chosen.tolist() == [[candidates[:, 0].max(), result.trials.accuracy[0]]]


def test_the_same_results_give_the_same_bytes(lab):
    def files():
        lab.run(figures=[{"name": "rounds", "kind": "rounds"}])
        lab.ok("report", "results")
        paths = [*lab.folder.glob("results/report.*"), *lab.folder.glob("results/*/figure_*")]
        return {path: path.read_bytes() for path in paths}

    first = files()
    assert len(first) == 4
    assert files() == first
