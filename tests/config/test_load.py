import json

import jsonschema
import pytest

from hdarepro.api.init import STARTER
from hdarepro.config.experiment import json_schema
from hdarepro.config.load import Overrides, load_experiment
from hdarepro.config.shipped import shipped_configs
from hdarepro.documents import read_document


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"trails": 3}, "unknown key 'trails'; did you mean 'trials'?"),
        ({"source": {"perclass": 3}}, "source: unknown key 'perclass'; did you mean 'per_class'?"),
        ({"source": {"preprocess": ["z-score"]}}, "did you mean 'zscore'?"),
        ({"source": {"per_class": {"labb": 3}}}, "source.per_class: unknown domain 'labb'"),
        ({"methods": ["dac"]}, "methods.dac: unknown method 'dac'; did you mean 'dca'?"),
        ({"methods": {"dca": {"params": {"roh": 1}}}}, "unknown parameter 'roh'; did you mean"),
        ({"methods": {"dca": {"params": {"rho": -1}}}}, "methods.dca: "),
        ({"methods": {"svm": {"tune": {"by": "orcale", "grid": {"C": [1]}}}}}, "'oracle'?"),
        ({"methods": {"svm": {"tune": {"by": "oracle", "grid": {"C": [1, -1]}}}}}, "methods.svm"),
        ({"tasks": ["lab -> feild"]}, "tasks: unknown domain 'feild'; did you mean 'field'?"),
        ({"tasks": ["lab -> lab"]}, "would train on its own test rows"),
        ({"tasks": ["lab -> field", "lab:field"]}, "is listed twice"),
        ({"trials": 0}, "trials: should be greater than or equal to 1"),
        ({"trials": True}, "trials: should be a valid integer"),
        ({"dataset": "office-caltech"}, "did you mean 'office-caltech10'?"),
        ({"claims": [{"method": "dca", "beats": ["sofmax"]}]}, "claims[1]: unknown method"),
        ({"figures": [{"name": "f", "kind": "sweep"}]}, "needs a `sweep`"),
        ({"sweep": {"trails": [1, 2]}}, "did you mean 'trials'?"),
        ({"reproduces": {"paper": "yan2018", "table": 1}}, "did you mean 'yan2017'?"),
        ({"trials": 10**9}, "over the limit of 100,000"),
        ({"sweep": {"seed": list(range(40)), "trials": list(range(1, 41))}}, "1,000 variants"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_nearest_spelling(lab, changes, expected):
    message = lab.refuses(**changes)
    assert message.startswith("error: study.yaml: ")
    assert expected in message


@pytest.mark.parametrize("name", ["../up", "/tmp/elsewhere", "a/b", "a\\b", "..", ".hidden", ""])
def test_a_name_cannot_leave_the_output_folder(lab, name):
    assert "cannot name a file" in lab.refuses(name=name)
    assert "cannot name a file" in lab.refuses(figures=[{"name": name, "kind": "rounds"}])


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--methods", "dcaa"], "did you mean 'dca'?"),
        (["--tasks", "field:lab"], "--tasks: unknown task"),
        (["--set", "trials"], "write it as key=value"),
        (["--set", "source.per_clas=3"], "did you mean 'per_class'?"),
    ],
)
def test_a_bad_flag_is_refused(lab, flags, expected):
    assert expected in lab.refuses(*flags)


def test_variants_and_sweeps_multiply(lab):
    config = lab.config(
        variants={"plain": {}, "few": {"source.per_class": 4, "methods": ["dca"]}},
        sweep={"methods.dca.params.rho": [1, 5]},
    )
    variants = load_experiment(lab.folder / config).variants
    found = {
        v.label: (v.spec.source.per_class, len(v.spec.methods), v.spec.methods["dca"].params["rho"])
        for v in variants
    }
    assert found == {
        "plain, rho=1": (10, 2, 1),
        "plain, rho=5": (10, 2, 5),
        "few, rho=1": (4, 1, 1),
        "few, rho=5": (4, 1, 5),
    }


def test_flags_narrow_and_change_the_spec(lab):
    config = lab.config(tasks=["lab -> field", "field -> lab"])
    overrides = Overrides(2, "dca", "field:lab", ["methods.dca.params.C=1e-2"])
    spec = load_experiment(lab.folder / config, overrides).variants[0].spec
    assert (spec.trials, spec.tasks, list(spec.methods)) == (2, [("field", "lab")], ["dca"])
    assert spec.methods["dca"].params == {"dim": 2, "rounds": 3, "C": 0.01}


@pytest.mark.parametrize(
    "path", [*shipped_configs().values(), STARTER / "experiment.yaml"], ids=lambda path: path.stem
)
def test_shipped_configs_fit_the_schema_and_reproduce_without_an_oracle(path):
    jsonschema.validate(read_document(path), json.loads(json_schema()))
    for variant in load_experiment(path).variants:
        oracles = [column for column in variant.spec.methods.values() if column.is_oracle]
        assert not (variant.spec.reproduces and oracles) or load_experiment(path).config.supporting


def test_the_schema_catches_a_misspelt_key():
    document = read_document(shipped_configs()["quickstart"]) | {"trails": 3}
    with pytest.raises(jsonschema.ValidationError, match="trails"):
        jsonschema.validate(document, json.loads(json_schema()))


def test_without_on_a_base_with_a_list_of_variants_is_refused(lab):
    lab.config("base.yaml", variants=["a", "b"])
    lab.write("more.yaml", "extends: base.yaml\nwithout: [dca]\n")
    assert "variants" in lab.refused("run", "more.yaml")
