"""Asking for figures, in a config and by the command."""

import sys

import pytest

import hdarepro
from hdarepro.reports import figures
from tests.made_up import made_up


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
from hdarepro.reports.figures._canvas import panels

def draw(request):
    figure, (ax,) = panels(1, request.title)
    ax.plot(request.jobs().accuracy.tolist())
    return figure
"""


def test_a_new_kind_is_one_file(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(NEW_KIND)
    monkeypatch.setattr(figures, "__path__", [*figures.__path__, str(tmp_path)])
    drawing = hdarepro.figure(made_up({"a": [[3, 4]]}), "mine", title="caf\udce9")
    del sys.modules["hdarepro.reports.figures.mine"]
    assert list(drawing.figure.axes[0].lines[0].get_ydata()) == [3, 4]
    assert drawing._repr_png_().startswith(b"\x89PNG")
