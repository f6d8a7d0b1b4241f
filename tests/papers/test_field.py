"""The further papers' folders and configs, and the two leaderboards."""

from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hdarepro import load_domain
from hdarepro.config.load import load_experiment
from hdarepro.datasets.catalogue import cdspp_splits
from hdarepro.methods import METHODS
from hdarepro.methods.base import Setting
from hdarepro.papers.library import papers

LEADERBOARDS = {
    "leaderboard_unlabeled": {Setting.HOMOGENEOUS},
    "leaderboard_heterogeneous": {Setting.HETEROGENEOUS, Setting.TARGET_ONLY},
}


@pytest.mark.parametrize(
    "name",
    [
        "wang2018-meda",
        "long2013-jda",
        "zhang2017-jgsa",
        "wang2019-easytl",
        "hsieh2016-gjda",
        "li2014-shfa",
        "yao2019-stn",
        "wang2022-cdspp",
    ],
)
def test_a_paper_has_its_methods_bibtex(name):
    method = name.partition("-")[2]
    assert papers()[name].keys.bibtex == METHODS[method].bibtex


@pytest.mark.parametrize("name", LEADERBOARDS)
def test_a_leaderboard_has_every_method_of_its_setting_and_no_test_labels(name):
    wanted = {key for key, cls in METHODS.items() if cls.setting in LEADERBOARDS[name]}
    for variant in load_experiment(name).variants:
        columns = variant.spec.methods
        real = {key for key, column in columns.items() if not column.control}
        has_stn = all(set(task) == {"dslr", "webcam"} for task in variant.spec.tasks)
        assert real == (wanted if has_stn else wanted - {"stn"}), variant.label
        assert not any(column.is_oracle for column in columns.values())
        assert variant.spec.reading is None


def test_a_noise_control_differs_from_its_method_in_the_source_alone():
    for variant in load_experiment("leaderboard_heterogeneous").variants:
        columns = variant.spec.methods
        controls = [column for column in columns.values() if column.control == "noise_source"]
        assert controls
        for control in controls:
            assert (control.params, control.tune) == (
                columns[control.use].params,
                columns[control.use].tune,
            )


@pytest.mark.parametrize(
    ("name", "other", "label", "shared_columns"),
    [
        (
            "field_surf",
            "leaderboard_unlabeled",
            "Office+Caltech SURF",
            "jda jgsa meda coral easytl",
        ),
        ("field_decaf", "leaderboard_unlabeled", "Office DeCAF6", "jda jgsa meda coral"),
        ("field_bda", "field_bda_test_labels", "SURF", "nn jda"),
    ],
)
def test_configs_ask_for_the_same_jobs_so_that_the_cache_serves_both(
    name, other, label, shared_columns
):
    first = load_experiment(name).variants[0].spec
    second = next(v.spec for v in load_experiment(other).variants if v.label == label)
    for key in ("dataset", "source", "target", "tasks", "seed"):
        assert getattr(first, key) == getattr(second, key)
    for name in shared_columns.split():
        assert first.methods[name] == second.methods[name]


def test_wang_and_breckons_splits_have_the_stated_rows_of_each_domain(benchmarks, monkeypatch):
    monkeypatch.setenv("HDAREPRO_DATA", str(benchmarks))
    for source, target in permutations(["amazon", "caltech", "dslr", "webcam"], 2):
        trials, _ = cdspp_splits(source, target)
        ys, yt = (load_domain("office-caltech10", name, "surf")[1] for name in (source, target))
        assert len({tuple(rows["labeled"]) for rows in trials}) == len(trials) == 10
        for rows in trials:
            assert_array_equal(np.bincount(ys[rows["source"] - 1]), np.bincount(ys).clip(max=20))
            assert_array_equal(np.bincount(yt[rows["labeled"] - 1])[1:], 3)
            assert sorted([*rows["labeled"], *rows["test"]]) == list(range(1, len(yt) + 1))
