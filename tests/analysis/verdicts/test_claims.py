import pytest
from scipy.stats import ttest_rel

from hdarepro.analysis.verdicts.claims import judge_claims
from tests.lab import CONFIG, method_file

GUESS = CONFIG["methods"] | {"guess": {"use": "mine.py:Mine"}}


@pytest.fixture(autouse=True)
def guessing_method(lab):
    lab.write("mine.py", method_file())


def test_a_claim_is_a_paired_test_on_each_trials_block_mean(lab):
    claims = [{"method": "softmax", "beats": ["guess"]}, {"method": "guess", "beats": ["dca"]}]
    result = lab.run(methods=GUESS, tasks=["lab -> field", "field -> lab"], trials=6, claims=claims)
    means = result.trials.groupby(["method", "trial"]).accuracy.mean()
    expected = ttest_rel(means["softmax"], means["guess"])
    right, wrong = judge_claims(result)
    assert (right.verdict, wrong.verdict) == ("supported", "not supported")
    assert right.comparisons[0].p == pytest.approx(expected.pvalue)
    assert right.comparisons[0].effect.interval == pytest.approx(expected.confidence_interval())
    printed = " ".join(lab.ok("compare", "results").out.split())
    assert "Softmax beats guess" in printed
    assert "covers the choice of split on this data set, no more" in printed


def test_a_claim_is_only_as_good_as_its_weakest_comparison(lab):
    methods = GUESS | {"twin": {"use": "softmax"}}
    claims = [{"method": "softmax", "beats": ["guess", "twin"]}]
    (found,) = judge_claims(lab.run(methods=methods, trials=6, claims=claims))
    assert [each.verdict for each in found.comparisons] == ["supported", "inconclusive"]
    assert (found.verdict, found.weakest.against, found.weakest.mean) == ("inconclusive", "twin", 0)


def test_fallback_rows_are_left_out(lab):
    claims = [{"method": "softmax", "beats": ["guess"]}]
    result = lab.run(methods=GUESS, tasks=["lab -> field", "field -> lab"], claims=claims)
    trials = result.trials
    trials["fallback"] = trials.source == "lab"
    means = trials[~trials.fallback].groupby("method").accuracy.mean()
    (found,) = judge_claims(result)
    assert found.n_tasks == 1
    assert found.comparisons[0].effect.mean == pytest.approx(means["softmax"] - means["guess"])


def test_a_missing_column_is_not_judged(lab):
    claims = [{"method": "softmax", "beats": ["dca"]}]
    lab.run(claims=claims)
    lab.run("--methods", "softmax", claims=claims)
    assert judge_claims(lab.result("study.partial"))[0].verdict == "not judged: cells are missing"


def test_claims_across_variants_and_rounds(lab):
    claims = [
        {"method": "dca", "across": ["rho=1", "rho=50"], "within": 40},
        {"method": "dca", "rounds": [1, 3], "within": 40},
    ]
    result = lab.run(sweep={"methods.dca.params.rho": [1, 50]}, claims=claims)
    across, first_rounds, _ = judge_claims(result)
    means = result.trials.query("method == 'dca'").groupby("variant").accuracy.mean()
    rounds = result.diagnostics.query("metric == 'accuracy' and variant == 'rho=1'")
    by_round = rounds.groupby("step").value.mean()
    assert across.comparisons[0].effect.mean == pytest.approx(means["rho=50"] - means["rho=1"])
    assert first_rounds.comparisons[0].effect.mean == pytest.approx(by_round[1] - by_round[3])
    assert across.verdict == first_rounds.verdict == "supported"
