import numpy as np
import pytest

import hdarepro
from hdarepro.errors import InputError
from tests.made_up import FAILED, made_up
from tests.reports.test_escaping import Page


def test_the_summary_has_sample_deviations_and_withholds_a_mean_with_a_failure():
    summary = made_up({"a": [[50, 60, 70], [10, FAILED, 30]]}).summary()
    assert summary.target.tolist() == ["t1", "t2"]
    np.testing.assert_allclose(summary[["mean", "std"]], [[60, 10], [np.nan, np.nan]])
    assert summary[["count", "failed"]].to_numpy().tolist() == [[3, 0], [2, 1]]


def test_the_summary_takes_each_variants_own_metric():
    variants = {"x": {}, "y": {"metric": "macro_f1"}}
    result = made_up({"x": {"a": [[10]]}, "y": {"a": [[20]]}}, variants=variants)
    assert result.summary()[["metric", "mean"]].to_numpy().tolist() == [
        ["accuracy", 10],
        ["macro_f1", 20],
    ]
    assert result.summary("accuracy")["mean"].tolist() == [10, 80]
    with pytest.raises(InputError, match="did you mean 'accuracy'"):
        result.summary("acuracy")


def test_a_notebook_shows_a_table_and_no_markup_of_the_users():
    title = "<script>alert(1)</script> $x$"
    html = made_up({"a": [[1, 3]], "b": [[5, 7]]}, title=title)._repr_html_()
    page = Page(html)
    assert {title, "s → t1", "2.00 ± 1.41"} <= set(page.texts)
    assert "table" in page.tags
    assert "script" not in page.tags
    assert "<b>6.00 ± 1.41</b>" in html


def test_load_opens_one_result(lab):
    stored = lab.run(methods=["svm"])
    assert hdarepro.load("results/study").summary()["mean"][0] == pytest.approx(
        stored.trials.accuracy.mean()
    )
    lab.run(methods=["svm"], name="other")
    with pytest.raises(InputError, match="several results"):
        hdarepro.load("results")
