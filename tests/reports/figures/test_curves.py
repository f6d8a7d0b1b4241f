import numpy as np
import pytest

import hdarepro
from hdarepro.errors import InputError
from hdarepro.papers.library import plotted_points
from tests.made_up import FAILED, made_up

SWEEP = {"methods.a.params.k": [1, 5]}


def band(ax, x):
    corners = ax.collections[0].get_paths()[0].vertices
    return sorted(set(corners[corners[:, 0] == x, 1]))


def test_a_sweep_has_the_key_across_and_the_metric_up_with_a_band_of_one_deviation():
    scores = {"k=1": {"a": [[10, 20, 30]]}, "k=5": {"a": [[54, 50, 58]]}}
    (ax,) = hdarepro.figure(made_up(scores, sweep=SWEEP, metric="macro_f1"), "sweep").figure.axes
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("k", "Macro-F1 (%)")
    np.testing.assert_allclose(ax.lines[0].get_data(), [[1, 5], [20, 54]])
    assert (band(ax, 1), band(ax, 5)) == ([10, 30], [50, 58])


def test_a_mean_with_a_failed_trial_is_not_drawn():
    scores = {"k=1": {"a": [[10, 20]]}, "k=5": {"a": [[90, FAILED]]}}
    figure = hdarepro.figure(made_up(scores, sweep=SWEEP, reading="Scaled."), "sweep").figure
    np.testing.assert_allclose(figure.axes[0].lines[0].get_data(), [[1], [15]])
    assert "in view. Scaled. A mean with a failed trial" in " ".join(figure.get_supxlabel().split())


def test_published_points_go_beside_their_own_task_and_are_labelled():
    scores = {label: {"a": [[1, 2], [3, 4]]} for label in ("k=1", "k=5")}
    result = made_up(scores, sweep=SWEEP, tasks=["dslr -> amazon", "amazon -> dslr"])
    figure = hdarepro.figure(result, "sweep", published="yan2017/1a").figure
    other, own = figure.axes
    (points,) = plotted_points("yan2017/1a")[1].values()
    assert len(other.lines) == 1
    assert dict(own.lines[1].get_xydata().tolist()) == points
    ours, theirs = (text.get_text() for text in figure.legends[0].texts)
    assert (ours, theirs.split()[:2]) == ("a, ours", ["Published", "(Yan"])
    with pytest.raises(InputError, match="cannot show `published`"):
        hdarepro.figure(result, "ranks", published="yan2017/1a")


def test_curves_of_diagnostics_show_the_stored_means(lab):
    result = lab.run(sweep={"methods.dca.params.rho": [1, 5]})
    values = result.diagnostics.groupby(["metric", "variant", "step"]).value.mean()
    ax = hdarepro.figure(result, "sweep", metric="epsilon").figure.axes[0]
    final = values["epsilon"].xs(3, level="step")
    np.testing.assert_allclose(ax.lines[0].get_data(), [[1, 5], final])
    ax = hdarepro.figure(result, "rounds", variants="rho=5").figure.axes[0]
    np.testing.assert_allclose(ax.lines[0].get_data(), [[1, 2, 3], values["accuracy"]["rho=5"]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Round", "Accuracy (%)")
    with pytest.raises(InputError, match="did you mean 'epsilon'"):
        hdarepro.figure(result, "rounds", metric="epsilom")


def test_a_sweep_can_show_the_mean_over_the_tasks():
    scores = {"k=1": {"a": [[10, 20], [30, 60]]}, "k=5": {"a": [[50, 50], [70, 70]]}}
    (ax,) = hdarepro.figure(made_up(scores, sweep=SWEEP), "sweep", mean=True).figure.axes
    np.testing.assert_allclose(ax.lines[0].get_data(), [[1, 5], [30, 60]])
    assert ax.get_title() == "Mean of 2 tasks"
    assert band(ax, 1) == pytest.approx([30 - 200**0.5, 30 + 200**0.5])
