import json
from dataclasses import replace

import numpy as np
import pytest

import hdarepro
from hdarepro.errors import InputError
from hdarepro.reports.figures import tsne
from hdarepro.results.tables import frame
from tests.lab import CLASSES, method_file
from tests.made_up import made_up


def first_panel(result, kind, **options):
    return hdarepro.figure(result, kind, **options).figure.axes[0]


def texts(labels):
    return [label.get_text() for label in labels]


def test_a_recorded_grid_as_points_and_as_a_heat_map(lab):
    grid = {"dim": [1, 2, 4], "alpha": [1], "beta": [0.01, 1]}
    tune = {"by": "source_cv", "record_grid": True, "grid": grid}
    result = lab.run(methods={"jcsl": {"tune": tune}}, trials=1)
    stored = result.diagnostics.pivot(index="step", columns="metric", values="value").loc[1:6]
    ax = first_panel(result, "grid")
    candidates, chosen = (points.get_offsets() for points in ax.collections)
    np.testing.assert_allclose(candidates, stored[["candidate_validation", "candidate_test"]])
    assert chosen.tolist() == [[candidates[:, 0].max(), result.trials.accuracy[0]]]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Source accuracy (%)", "Target accuracy (%)")

    ax = first_panel(result, "heatmap")
    np.testing.assert_allclose(ax.images[0].get_array().ravel(), stored.candidate_test)
    assert (ax.get_ylabel(), texts(ax.get_yticklabels())) == ("dim", ["1", "2", "4"])
    column, row = (int(at + 0.5) for at in ax.patches[0].get_xy())
    selected = f'{{"dim": {grid["dim"][row]}, "alpha": 1, "beta": {grid["beta"][column]}}}'
    assert result.trials.selected[0] == selected


def test_a_heat_map_of_a_sweep_has_the_first_key_down():
    sweep = {"methods.a.params.p": [1, 2], "methods.a.params.q": [3, 4, 5]}
    scores = {f"p={p}, q={q}": {"a": [[10 * p + q]]} for p in (1, 2) for q in (3, 4, 5)}
    ax = first_panel(made_up(scores, sweep=sweep), "heatmap")
    assert ax.images[0].get_array().tolist() == [[13, 14, 15], [23, 24, 25]]
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("p", "q")
    assert texts(ax.get_xticklabels()) == ["3", "4", "5"]
    assert {text.get_position(): text.get_text() for text in ax.texts}[2, 0] == "15.0"


def test_a_confusion_matrix_has_the_true_class_down(lab):
    lab.write("m.py", method_file(predict="np.full(len(X), 'elm')"))
    ax = first_panel(lab.run(methods={"m": {"use": "m.py:Mine"}}), "confusion")
    assert ax.images[0].get_array().tolist() == [[0, 100, 0]] * 3
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("True", "Predicted")
    assert texts(ax.get_xticklabels()) == CLASSES.tolist()


def test_the_rank_diagram_joins_what_is_not_told_apart():
    scores = {name: [[score]] * 10 for name, score in zip("dcba", [1, 2, 3, 4], strict=True)}
    ax = first_panel(made_up(scores), "ranks")
    spans = {
        gid: [list(line.get_xdata()) for line in ax.lines if line.get_gid() == gid]
        for gid in ("group", "critical difference")
    }
    assert spans["group"] == [[1, 2], [2, 3], [3, 4]]
    assert spans["critical difference"] == [pytest.approx([1, 2.483], abs=1e-3)]
    assert {"a  1.00 ", " 4.00  d"} <= set(texts(ax.texts))


def test_time_is_that_of_one_job():
    result = made_up({"a": [[1, 2]], "b": [[1, 2]]}, {"": {"a": 0.5, "b": 20}})
    ax = first_panel(result, "time")
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[0.5, 0]], [[20, 1]]]
    assert texts(ax.get_yticklabels()) == ["a", "b"]


SHIFTING = """
    def embed(self, X_source, X_target):
        return [(X_source + self.k, X_target - self.k)]
"""


def test_tsne_shows_the_stored_trial_before_and_after(lab, monkeypatch):
    monkeypatch.setattr(tsne, "_in_a_plane", lambda parts: [part[:, :2] for part in parts])
    lab.write("m.py", method_file() + SHIFTING)
    mine = {"use": "m.py:Mine", "tune": {"by": "target_cv", "grid": {"k": [7]}}}
    result = lab.run(methods={"svm": {}, "mine": mine})
    np.random.seed(5)
    before, after, by_class, _ = hdarepro.figure(result, "tsne").figure.axes
    assert np.random.random() == np.random.RandomState(5).random()
    assert (before.get_title(), after.get_title()) == ("Before", "After mine")
    for domain, size, shift in ((0, 30, 7), (1, 51, -7)):
        points = before.lines[domain].get_xydata()
        assert len(points) == size
        np.testing.assert_allclose(after.lines[domain].get_xydata(), points + shift)
    field = lab.domain("field", seed=2)
    assert np.isin(by_class.lines[3].get_xdata().round(6), field.x0[:20].round(6)).all()
    assert "no `embed`" in lab.refused("figure", "tsne", "results", "--methods", "svm")


def test_tsne_is_drawn_after_a_default_dim_shrank(lab, monkeypatch):
    monkeypatch.setattr(tsne, "_in_a_plane", lambda parts: [part[:, :2] for part in parts])
    result = lab.run(methods=["jda"], trials=1)
    assert "dim" in result.trials.selected[0]
    figure = hdarepro.figure(result, "tsne", width="column", class_names={"elm": "Ulmus"}).figure
    assert figure.axes[1].get_title() == "After JDA"
    assert set(texts(figure.legends[0].texts)) == {"Source", "Target", "ash", "Ulmus", "oak"}


def test_classes_have_the_catalogues_names_or_the_users():
    cell = {"source": "s", "target": "t1", "variant": "", "method": "a", "labels": "[1,2,10]"}
    confusions = frame("confusions.csv", [cell | {"counts": json.dumps(np.eye(3).tolist())}])
    result = replace(made_up({"a": [[1]]}, dataset="office-caltech10"), confusions=confusions)
    ax = first_panel(result, "confusion", class_names="2=bicycle")
    assert texts(ax.get_yticklabels()) == ["backpack", "bicycle", "projector"]
    with pytest.raises(InputError, match="unknown label '11'"):
        first_panel(result, "confusion", class_names="11=other")
