import pytest

import hdarepro
from hdarepro.comparison.cells import JUDGED

NAME = "office_decaf_to_surf"
RUN = "run", NAME, "--methods", "svm,softmax", "--tasks", "amazon:dslr,webcam:dslr"


@pytest.fixture
def office(lab, benchmarks, monkeypatch):
    monkeypatch.setenv("HDAREPRO_DATA", str(benchmarks))

    def verdicts(*flags):
        lab.ok(*RUN, *flags)
        return hdarepro.compare(lab.result(NAME)).cells.set_index(["source", "method"]).verdict

    return verdicts


def test_fallback_rows_are_set_apart_and_the_untuned_baselines_are_owned_up_to(lab, office):
    verdicts = office()
    assert verdicts["amazon", "svm"] == "fallback"
    assert verdicts["webcam", "svm"] in JUDGED
    details = lab.ok("compare", "results", "--details").out
    assert "Published values: Yan et al. 2017, Table 1" in details


@pytest.mark.parametrize(
    "flags",
    [["--trials", 3], ["--set", "target.labeled_per_class=5"], ["--set", "target.preprocess=[l1]"]],
)
def test_a_changed_protocol_gets_no_verdict(office, flags):
    assert set(office(*flags)) == {"changed protocol"}


def test_a_changed_parameter_sets_only_its_own_column_apart(office):
    verdicts = office("--set", "methods.svm.params.C=10")
    assert verdicts["webcam", "svm"] == "changed protocol"
    assert verdicts["webcam", "softmax"] in JUDGED


def test_other_data_is_not_passed_off_as_a_reproduction(lab):
    block = {"paper": "yan2017", "table": 1, "block": "decaf6-surf"}
    domains = {"amazon": {"path": "lab.csv"}, "dslr": {"path": "field.csv"}}
    result = lab.run(
        dataset={"domains": domains},
        tasks=["amazon -> dslr"],
        reproduces=block,
        claims=[
            {"method": "dca", "beats": ["softmax"], "statement": "DCA beats each baseline"},
            {"method": "dca", "beats": ["softmax"], "statement": "My own claim"},
        ],
    )
    found = hdarepro.compare(result)
    assert found.cells.verdict.tolist() == ["changed protocol"] * 2
    assert found.claims.claim_verdict[0] == "not judged: changed protocol"
    assert found.claims.p.notna().tolist() == [False, True]
    assert found.claims.published_effect.isna().all()
    assert "are not tuned" in " ".join(lab.ok("compare", "results").out.split())
