import pytest

from hdarepro.config.load import load_experiment
from hdarepro.errors import InputError
from tests.lab import method_file


def test_a_further_column_reuses_the_cached_ones(lab):
    base = lab.run().trials
    lab.write("more.yaml", "extends: study.yaml\nmethods:\n  svm: {}\n")
    assert "6 cached, 3 to compute" in lab.ok("run", "more.yaml").err
    more = lab.result("more").trials
    assert more[more.method != "svm"].equals(base)


def test_keys_override_and_sides_merge():
    base = load_experiment("quickstart").config
    changes = {"trials": 2, "target": {"subset": 50}, "methods": {"dca": {"label": "Mine"}}}
    config = load_experiment({"extends": "quickstart", **changes}).config
    assert (config.name, config.title, config.trials) == ("experiment", base.title, 2)
    assert config.target == base.target.model_copy(update={"subset": 50})
    assert (list(config.methods), config.methods["dca"].params) == (list(base.methods), {})


def test_the_bases_paths_start_at_the_base(lab):
    lab.write("mine.py", method_file())
    base = lab.run(methods={"mine": {"use": "mine.py:Mine"}, "svm": {}}, supporting=True).trials
    lab.write("sub/lab.csv", "a decoy")
    lab.ok("run", lab.write("sub/more.yaml", "extends: ../study.yaml\n"))
    assert lab.result("more").trials.equals(base)
    assert not lab.result("more").manifest.config.supporting


def test_without_drops_a_column_and_what_is_said_of_it(lab):
    claims = [
        {"method": "dca", "beats": ["svm", "softmax"], "statement": "DCA beats all"},
        {"method": "svm", "beats": ["dca"]},
    ]
    variants = {"a": {"methods.svm.params.C": 2}, "b": {"methods": ["svm", "dca"]}}
    lab.config(methods=["svm", "softmax", "dca"], claims=claims, variants=variants)
    experiment = load_experiment({"extends": "study.yaml", "without": ["svm"]})
    assert [list(v.spec.methods) for v in experiment.variants] == [["softmax", "dca"], ["dca"]]
    assert [(c.beats, c.statement) for c in experiment.config.claims] == [(["softmax"], None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("extends: loop.yaml", "extends itself"),
        ("extends: quikstart", "did you mean 'quickstart'"),
        ("extends: quickstart\nwithout: [dac]", "did you mean 'dca'"),
        (r'extends: "data\new.yaml"', "backslash"),
        (r'extends: "C:\Users\me.yaml"', "backslash"),
    ],
)
def test_a_bad_base_is_refused(lab, text, expected):
    with pytest.raises(InputError, match=expected):
        load_experiment(lab.write("loop.yaml", text))
