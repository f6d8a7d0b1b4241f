import pytest

from hdarepro.config.load import Overrides, load_experiment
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


@pytest.mark.parametrize(
    "keys",
    [
        {"dataset": {"domains": {"lab": "lab.csv", "field": "field.csv"}}},
        {"variants": {"a": {"dataset.domains.lab": "lab.csv"}}},
        {"sweep": {"dataset.domains.lab.path": ["lab.csv"]}},
        {"sweep": {"dataset.domains.lab": ["lab"]}},
    ],
    ids=["short form", "variant", "sweep", "no suffix"],
)
def test_every_form_of_path_starts_at_the_base(lab, keys):
    lab.config(**keys)
    experiment = load_experiment(lab.write("sub/more.yaml", "extends: ../study.yaml\n"))
    assert experiment.variants[0].spec.dataset.domains["lab"].path.startswith("../lab")


def test_a_value_of_the_data_is_no_path(lab):
    domains = {"lab": {"path": "lab.csv", "where": {"path": "a.png"}}, "field": "field.csv"}
    lab.config(dataset={"domains": domains})
    experiment = load_experiment(lab.write("sub/more.yaml", "extends: ../study.yaml\n"))
    assert experiment.config.dataset.domains["lab"].where == {"path": ("a.png",)}


def test_without_holds_against_sweeps_and_figures(lab):
    sweep = {"methods.dca.params.rho": [1, 5], "methods": [["softmax", "dca"], ["svm", "dca"]]}
    figures = [
        {"name": "both", "kind": "sweep", "methods": ["dca", "softmax"]},
        {"name": "alone", "kind": "rounds", "methods": ["dca"]},
    ]
    lab.config(sweep=sweep, figures=figures)
    experiment = load_experiment({"extends": "study.yaml", "without": ["dca"]})
    assert [list(v.spec.methods) for v in experiment.variants] == [["softmax"], ["svm"]]
    assert [(f.name, f.methods) for f in experiment.config.figures] == [("both", ["softmax"])]


@pytest.mark.parametrize(
    ("quoted", "expected"),
    [("a.csv", "../a.csv"), ("a.tsv", "../a.tsv"), ("wang2022-cdspp/3", "wang2022-cdspp/3")],
)
def test_a_quoted_file_starts_at_the_base_whatever_its_suffix(lab, quoted, expected):
    lab.config(methods={"svm": {}, "ssan": {"quoted": quoted}})
    experiment = load_experiment(lab.write("sub/more.yaml", "extends: ../study.yaml\n"))
    assert experiment.config.methods["ssan"].quoted == expected


def test_notes_and_the_mark_are_inherited_while_their_settings_stay():
    def child(**keys):
        return load_experiment({"name": "mine", "extends": "office_decaf_to_surf", **keys}).config

    unit_rows = {side: {"preprocess": ["l2"]} for side in ("source", "target")}
    assert "z-scored" in child(seed=5).reading
    assert child(**unit_rows).reading == "CCA's ties are broken on the target."
    mine = child(without=["cca_softmax", "dca", "shfa", "cdls"], **unit_rows)
    assert (mine.reading, mine.notes, mine.claims) == (None, [], [])
    assert len(child(without=["shfa"]).notes) == len(child().notes) - 1


def test_a_variant_may_have_a_sweep_of_its_own():
    variants = {"full": {}, "by dim": {"sweep": {"methods.dca.params.dim": [2, 3]}}}
    config = {"name": "mine", "extends": "office_decaf_to_surf", "variants": variants}
    found = load_experiment(config).variants
    assert [each.spec.methods["dca"].params["dim"] for each in found] == [20, 2, 3]


def test_a_variant_or_a_setting_that_takes_the_recovered_settings_away_takes_the_mark_too():
    unit_rows = {"source.preprocess": ["l2"], "target.preprocess": ["l2"]}
    config = {"extends": "jcsl_wifi_full", "variants": {"same": {}, "unit": unit_rows}}
    assert [bool(each.spec.reading) for each in load_experiment(config).variants] == [True, False]
    assert not load_experiment("jcsl_wifi_full", Overrides(settings=unit_rows)).config.reading
    config = {"extends": "office_surf_to_decaf", "without": ["cca_softmax"]}
    ties = Overrides(settings={"methods.dca.params.ties": "both"})
    assert load_experiment(config).config.reading
    assert not load_experiment(config, ties).config.reading
