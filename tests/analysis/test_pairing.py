from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest, ttest_rel

from hdarepro.analysis.pairing import MCNEMAR, T_TEST, paired_test
from tests.lab import CLASSES
from tests.made_up import judge_claims

# Gives the first `right` rows of each class their label, which the last feature holds in disguise.
KNOWING = """
import numpy as np

class Knowing:
    def __init__(self, right):
        self.right = right

    def fit(self, X_source, y_source, X_unlabeled):
        self.classes = np.unique(y_source)
        return self

    def predict(self, X):
        code, place = np.divmod(X[:, -1].astype(int), 1000)
        return self.classes[np.where(place < np.array(self.right)[code], code, code - 1)]
"""
ONE_SPLIT = {"source": {}, "target": {}, "claims": [{"method": "one", "beats": ["two"]}]}


@pytest.fixture
def run(lab):
    lab.write("knowing.py", KNOWING)
    lab.domain("other", seed=3)
    table = lab.domain("field", counts=(40, 8, 8))
    codes = np.searchsorted(CLASSES, table.label)
    table["x5"] = 1000 * codes + table.groupby("label").cumcount() + 0.5  # or it is taken for an id
    table.to_csv("field.csv", index=False)

    def with_rights(one, two, **changes):
        methods = {
            name: {"use": "knowing.py:Knowing", "params": {"right": right}}
            for name, right in (("one", one), ("two", two))
        }
        keys = ONE_SPLIT | changes
        raw = {role: keys.get(role, {}) | {"preprocess": []} for role in ("source", "target")}
        return lab.run(methods=methods, **keys | raw)

    return with_rights


@pytest.mark.parametrize("trials", [1, 10])
@pytest.mark.parametrize(
    ("two", "won", "lost", "verdict"),
    [
        ([19, 4, 4], 1, 0, "inconclusive"),
        ([8, 5, 4], 12, 1, "supported"),
        ([30, 4, 3], 1, 10, "not supported"),
    ],
)
def test_trials_with_the_same_rows_are_one_run(run, trials, two, won, lost, verdict):
    (found,) = judge_claims(run([20, 4, 4], two, trials=trials))
    assert (found.test, found.verdict) == (MCNEMAR, verdict)
    assert found.p == pytest.approx(binomtest(won, won + lost).pvalue)
    assert found.effect == pytest.approx(100 * (won - lost) / 56)


def test_the_metric_decides_a_claim(run):
    """One wins the 16 rows of the small classes, and loses 36 of the large one."""
    (by_rows,) = judge_claims(run([4, 8, 8], [40, 0, 0]))
    (by_classes,) = judge_claims(run([4, 8, 8], [40, 0, 0], metric="balanced_accuracy"))
    assert (by_rows.verdict, by_classes.verdict) == ("not supported", "supported")
    assert by_classes.effect == pytest.approx(100 * (2.1 - 1) / 3)
    signs = np.random.default_rng(0).choice([1, -1], (40_000, 52))
    sums = signs @ np.repeat([5, 1], [16, 36])
    assert by_classes.p == pytest.approx(np.mean(np.abs(sums) >= 80 - 36), abs=0.003)


def test_a_target_row_counts_once_however_many_tasks_test_it(run):
    domains = {name: {"path": f"{name}.csv"} for name in ("lab", "other", "field")}
    tasks = ["lab -> field", "other -> field"]
    (found,) = judge_claims(run([20, 4, 4], [16, 4, 4], dataset={"domains": domains}, tasks=tasks))
    assert found.p == pytest.approx(binomtest(4, 4).pvalue)


def test_a_task_with_one_split_lends_no_weight_to_those_with_many(run):
    domains = {name: {"path": f"{name}.csv"} for name in ("lab", "other", "field")}
    changes = {"tasks": ["lab -> field", "other -> field"], "dataset": {"domains": domains}}
    result = run(
        [20, 4, 4], [19, 4, 4], source={"per_class": {"lab": "all", "other": 5}}, **changes
    )
    (found,) = judge_claims(result)
    assert (found.test, found.tasks) == (T_TEST, 1)


def test_a_single_run_is_descriptive_without_hits_or_by_macro_f1(run):
    result = run([20, 4, 4], [0, 4, 4])
    assert judge_claims(replace(result, hits=result.hits[:0]))[0].verdict == "descriptive"
    assert judge_claims(run([20, 4, 4], [0, 4, 4], metric="macro_f1"))[0].verdict == "descriptive"


def test_a_table_gets_the_test_that_claims_use(lab, run):
    one, two = ("", "one"), ("", "two")
    single = run([20, 4, 4], [10, 4, 4])
    (variant,) = single.manifest.variants
    found = paired_test(single, two, one, variant.spec.tasks, "accuracy")
    assert found == (pytest.approx(-1000 / 56), pytest.approx(2**-9), MCNEMAR)
    assert paired_test(single, one, ("", "absent"), variant.spec.tasks, "accuracy") is None

    drawn = run([20, 4, 4], [10, 4, 4], target={"subset": 30}, trials=5)
    (variant,) = drawn.manifest.variants
    scores = drawn.trials.groupby("method").accuracy
    expected = ttest_rel(scores.get_group("one").to_numpy(), scores.get_group("two").to_numpy())
    found = paired_test(drawn, one, two, variant.spec.tasks, "accuracy")
    assert found[1:] == (pytest.approx(expected.pvalue), T_TEST)


def test_a_lower_divergence_beats_a_higher_one(lab):
    claims = [{"method": "sa", "beats": ["na"]}]
    methods = {"na": {}, "sa": {"params": {"dim": 2}}}
    result = lab.run(methods=methods, target={}, metric="divergence", claims=claims)
    means = result.trials.groupby("method").divergence.mean()
    assert means["na"] != means["sa"]
    assert judge_claims(result)[0].effect == pytest.approx(means["na"] - means["sa"])
