"""Asking for figures, in a config and by the command."""

import pytest


def test_a_config_draws_its_figures_and_the_same_results_give_the_same_bytes(lab):
    def files():
        asked = [{"name": kind, "kind": kind, "title": r"$\not maths$"} for kind in kinds]
        lab.run(figures=asked, methods={"sa": {}, "dca": {"params": {"dim": 2, "rounds": 2}}})
        lab.ok("report", "results")
        paths = [*lab.folder.glob("results/report.*"), *lab.folder.glob("results/*/figure_*")]
        return {path: path.read_bytes() for path in paths}

    kinds = "rounds", "tsne"
    first = files()
    assert len(first) == 6
    assert "figure_tsne.png" in (lab.folder / "results/report.md").read_text("utf-8")
    assert files() == first


def test_the_command_writes_the_file_that_is_named(lab):
    lab.run(methods=["svm"])
    assert lab.ok("figure", "time", "results", "--out", "figs/t.pdf").out == "figs/t.pdf\n"
    assert (lab.folder / "figs/t.pdf").read_bytes().startswith(b"%PDF")
    assert ".pdf or .png" in lab.refused("figure", "time", "results", "--out", "t.jpg")
    assert "needs a `sweep`" in lab.refused("figure", "sweep", "results")
    assert "did you mean 'ranks'" in lab.refused("figure", "rank", "results")


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"kind": "pie"}, "unknown kind"),
        ({"kind": "heatmap"}, "two keys"),
        ({"kind": "ranks"}, "two or more tasks"),
        ({"kind": "rounds", "published": "yan2017/9"}, "unknown figure"),
    ],
)
def test_a_figure_that_cannot_be_drawn_is_refused_before_any_work(lab, figure, message):
    assert message in lab.refuses(figures=[{"name": "f", **figure}])


def test_a_figure_without_data_costs_only_a_note(lab):
    config = lab.config(methods=["svm"], figures=[{"name": "f", "kind": "rounds"}])
    assert "figure f: no stored job" in lab.ok("run", config).err


NEW_KIND = """
from hdarepro.reports.figures.canvas import panels

def draw(request):
    figure, (ax,) = panels(1, request.title)
    ax.plot(request.jobs().accuracy.tolist())
    return figure
"""
