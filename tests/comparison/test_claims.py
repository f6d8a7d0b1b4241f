import pytest
from scipy.stats import ttest_rel

from tests.lab import CONFIG, method_file
from tests.made_up import judge_claims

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
    assert right.p == pytest.approx(expected.pvalue)
    assert (right.low, right.high) == pytest.approx(expected.confidence_interval())
    printed = " ".join(lab.ok("compare", "results").out.split())
    assert "Softmax beats guess" in printed
    assert "covers the choice of split on this data set, no more" in printed


def test_a_claim_is_only_as_good_as_its_weakest_comparison(lab):
    methods = GUESS | {"twin": {"use": "softmax"}}
    claims = [{"method": "softmax", "beats": ["guess", "twin"]}]
    strong, weak = judge_claims(lab.run(methods=methods, trials=6, claims=claims))
    assert [strong.verdict, weak.verdict] == ["supported", "inconclusive"]
    assert (strong.claim_verdict, weak.against, weak.effect) == ("inconclusive", "twin", 0)
    assert "inconclusive +0.00 twin" in " ".join(lab.ok("compare", "results").out.split())


def test_fallback_rows_are_left_out(lab):
    claims = [{"method": "softmax", "beats": ["guess"]}]
    result = lab.run(methods=GUESS, tasks=["lab -> field", "field -> lab"], claims=claims)
    trials = result.trials
    trials["fallback"] = trials.source == "lab"
    means = trials[~trials.fallback].groupby("method").accuracy.mean()
    (found,) = judge_claims(result)
    assert found.tasks == 1
    assert found.effect == pytest.approx(means["softmax"] - means["guess"])


def test_a_missing_column_is_not_judged(lab):
    claims = [{"method": "softmax", "beats": ["dca"]}]
    lab.run(claims=claims)
    lab.run("--methods", "softmax", claims=claims)
    assert (
        judge_claims(lab.result("study.partial"))[0].claim_verdict
        == "not judged: cells are missing"
    )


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
    assert across.effect == pytest.approx(means["rho=50"] - means["rho=1"])
    assert first_rounds.effect == pytest.approx(by_round[1] - by_round[3])
    assert across.verdict == first_rounds.verdict == "supported"
