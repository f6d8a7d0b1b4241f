"""What belongs together stays together, and clean data is taken as it is."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import hdarepro
from hdarepro.errors import InputError

pytestmark = pytest.mark.usefixtures("lab")

SCALED = {"preprocess": ["zscore"]}


def study(source, target, dataset=None, /, **keys):
    return {
        "name": "study",
        "dataset": {"domains": {"a": source, "b": target}} | (dataset or {}),
        "tasks": ["a -> b"],
        "target": {"labeled_per_class": 10},
        "trials": 3,
        "methods": {"nn": {"use": "sklearn.neighbors:KNeighborsClassifier", "train_on": "target"}},
    } | keys


def accuracy(config):
    return hdarepro.run(config, jobs=1).trials.accuracy.mean()


def rows(config):
    splits = pd.read_csv(hdarepro.export_splits(config)[0], comment="#")
    return splits[splits.role != "source"]


def subjects(seed, n_subjects=60, n_each=4, spread=0.01):
    """Each subject's rows are alike, and their label is noise."""
    rng = np.random.default_rng(seed)
    who = np.repeat(np.arange(n_subjects), n_each)
    X = rng.normal(size=(n_subjects, 5))[who] + spread * rng.normal(size=(len(who), 5))
    table = pd.DataFrame(X, columns=list("vwxyz"))
    return table.assign(subject_id=[f"s{seed}-{n}" for n in who], label=who % 2)


@pytest.mark.parametrize("tie", ["id", "group", "copies"])
def test_labels_that_are_noise_score_as_chance(tie):
    source, target = subjects(0), subjects(1, spread=0.01 * (tie != "copies"))
    if tie == "group":
        target = {"data": target.rename(columns={"subject_id": "site"}), "group": "site"}
    elif tie == "copies":
        target = target.drop(columns="subject_id")
    config = study(source, target, target={"labeled_per_class": 60})
    assert accuracy(config) < 65
    table = rows(config)
    table = table[table.role.isin(["labeled", "test"])]
    assert table.groupby([table.trial, (table.row - 1) // 4]).role.nunique().max() == 1


def test_target_rows_that_the_source_holds_are_not_tested_unless_that_is_meant():
    source, target = (subjects(seed, n_each=1).drop(columns="subject_id") for seed in (0, 1))
    target.iloc[:5] = source.iloc[:5]
    assert rows(study(source, target)).row.min() == 6
    assert rows(study(source, target, {"allow_overlap": True})).row.min() == 1


def test_rows_of_a_coarse_table_are_equal_by_chance():
    rng = np.random.default_rng(0)
    source, target = ((rng.integers(2, size=(200, 3)), np.arange(200) % 2) for _ in range(2))
    assert rows(study(source, target)).row.nunique() == 200


def test_two_views_of_one_file_are_refused_until_they_are_parted():
    subjects(0, n_subjects=120, n_each=1).drop(columns="subject_id").to_csv("v.csv", index=False)
    first, second = ({"path": "v.csv", "ignore": list(names)} for names in ("vw", "xyz"))
    with pytest.raises(InputError, match="half: first"):
        accuracy(study(first, second))
    assert accuracy(study(first | {"half": "first"}, second | {"half": "second"})) < 70


def test_columns_with_other_names_are_one_space_only_when_told():
    source, target = (subjects(seed, n_each=1) for seed in (0, 1))
    target = target.rename(columns=dict(zip("vwxyz", "abcde", strict=True)))
    keys = {"methods": ["na"], "target": {}}
    with pytest.raises(InputError, match="pair_by: position"):
        accuracy(study(source, target, **keys))
    assert 20 < accuracy(study(source, target, {"pair_by": "position"}, **keys)) < 80


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_well_known_tables_meet_no_refusal_and_lose_no_column(name, caplog):
    table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    table = table.rename(columns={"target": "label"})
    config = study(table[::2], table[1::2], source=SCALED, target=SCALED, methods=["na", "sa"])
    assert accuracy(config) > 80
    assert "`keep`" not in caplog.text


def test_unlike_units_are_refused_until_preprocess_is_stated():
    X, y = datasets.load_wine(return_X_y=True)
    domains, raw = ((X[::2], y[::2]), (X[1::2], y[1::2])), {"preprocess": []}
    with pytest.raises(InputError, match=r"preprocess: \[zscore\]"):
        accuracy(study(*domains))
    assert accuracy(study(*domains, source=raw, target=raw | {"labeled_per_class": 10})) > 50


def test_a_splits_file_without_unlabeled_rows_gives_the_test_rows(lab):
    config = study(subjects(0, n_each=1), subjects(1, n_each=1), methods=["cdspp"])
    drawn = hdarepro.run(config, jobs=1).trials.accuracy
    table = pd.read_csv(hdarepro.export_splits(config)[0], comment="#")
    table[table.role != "unlabeled"].to_csv("mine.csv", index=False)
    fixed = hdarepro.run(config | {"splits": "mine.csv", "target": {}}, jobs=1).trials.accuracy
    assert fixed.tolist() == drawn.tolist()


@pytest.mark.parametrize("name", ["subject", "Subject No", "subject#"])
def test_an_id_ties_the_domains_under_either_of_its_names(name):
    both = subjects(0, n_subjects=120, spread=1)
    target = both[both.index % 4 > 1].rename(columns={"subject_id": name})
    source = both[(both.index % 4 < 2) & (both.index < 160)]
    tested = rows(study(source, target)).query("role == 'test'").row
    assert tested.min() > 80  # the first 40 subjects, with two rows each, are the source's


def test_unique_ids_tie_two_files_only_where_the_labels_agree():
    def visit(seed, label_seed):
        labels = np.random.default_rng(label_seed).integers(2, size=120)
        return subjects(seed, 120, 1).assign(subject_id=[f"p{n}" for n in range(120)], label=labels)

    def first_tested(label_seed):
        splits = rows(study(visit(0, 0)[:60], visit(1, label_seed)))
        return splits.query("role == 'test'").row.min()

    assert first_tested(label_seed=0) > 60 > first_tested(label_seed=1)


def test_a_copy_in_single_precision_is_a_copy():
    both = subjects(0, 200, 1).drop(columns="subject_id")
    target = both.astype(dict.fromkeys("vwxyz", "float32"))
    assert rows(study(both[:100], target)).query("role == 'test'").row.min() > 100
