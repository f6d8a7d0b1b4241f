import numpy as np
import pandas as pd
import pytest
from scipy.stats import friedmanchisquare

from hdarepro.analysis.ranks import Ranking, rank_methods
from hdarepro.datasets.catalogue import find_dataset
from hdarepro.errors import InputError
from tests.made_up import FAILED, made_up


def single_runs(**by_method):
    return {name: [[score] for score in scores] for name, scores in by_method.items()}


def ranking_of(*rows):
    return Ranking(pd.DataFrame(rows, columns=list("abcdefghij"[: len(rows[0])])), [], [])


def test_friedmans_test_agrees_with_scipy_under_ties():
    scores = np.random.default_rng(0).integers(0, 4, (4, 9)) + np.arange(4)[:, None]
    ranking = rank_methods([made_up(single_runs(**dict(zip("abcd", scores, strict=True))))])
    assert (ranking.statistic, ranking.p) == pytest.approx(tuple(friedmanchisquare(*scores)))


@pytest.mark.parametrize(("n_methods", "q"), [(2, 1.960), (4, 2.569), (10, 3.164)])
def test_the_critical_difference_follows_the_tabulated_values(n_methods, q):
    found = ranking_of(*[range(1, n_methods + 1)] * 14).critical_difference
    assert found == pytest.approx(q * np.sqrt(n_methods * (n_methods + 1) / (6 * 14)), rel=1e-3)


@pytest.mark.parametrize(("metric", "order"), [("accuracy", "ba"), ("divergence", "ab")])
def test_the_best_has_rank_one(metric, order):
    ranking = rank_methods([made_up(single_runs(a=[1, 1, 5], b=[2, 2, 5]), metric=metric)])
    assert ranking.means.to_dict() == pytest.approx(dict(zip(order, [7 / 6, 11 / 6], strict=True)))
    assert "".join(ranking.means.index) == order


def test_groups():
    # The critical difference is 1.48 for ten tasks, 2.10 for five and 0.86 for thirty.
    assert ranking_of(*[[1, 2, 3, 4]] * 10).groups() == [["a", "b"], ["b", "c"], ["c", "d"]]
    assert ranking_of(*[[1, 2, 3, 4]] * 5).groups() == [["a", "b", "c"], ["b", "c", "d"]]
    assert ranking_of(*[[1, 2, 3, 4]] * 30).groups() == []
    all_tied = ranking_of([1.5, 1.5], [1.5, 1.5])
    assert (all_tied.p, all_tied.groups()) == (1, [["a", "b"]])


def test_an_incomplete_method_is_left_out_unless_it_is_named():
    result = made_up(single_runs(a=[1, 1, 1], b=[2, 2, 2], c=[3, 3, FAILED]))
    ranking = rank_methods([result])
    assert (list(ranking.means.index), len(ranking.ranks)) == (["b", "a"], 3)
    assert ranking.notes == ["Left out, for want of a score in every task: c."]
    ranking = rank_methods([result], keep_methods=True)
    assert (list(ranking.means.index), len(ranking.ranks)) == (["c", "b", "a"], 2)


def test_an_oracle_is_not_ranked_and_a_task_counts_once():
    methods = {"a": {}, "b": {}, "top": {"tune": {"by": "oracle", "grid": {"C": [1]}}}}
    result = made_up(single_runs(a=[1, 1], b=[2, 2], top=[3, 3]), methods=methods)
    assert rank_methods([result, result]).ranks.to_numpy().tolist() == [[2, 1], [2, 1]]


def test_one_task_has_no_ranks():
    with pytest.raises(InputError, match="two or more tasks"):
        rank_methods([made_up(single_runs(a=[1], b=[2]))])


A_LEADS, B_LEADS = single_runs(a=[2, 2], b=[1, 1]), single_runs(a=[1, 1], b=[9, 9])


def leaders(*results):
    return "".join(sorted(rank_methods(results).ranks.idxmin(axis="columns")))


@pytest.mark.parametrize(
    "other",
    [
        {"source": {"features": "profiles"}},
        {"target": {"features": "profiles"}},
        {"dataset": "wifi"},
    ],
)
def test_other_features_or_data_make_other_tasks(other):
    assert leaders(made_up(A_LEADS), made_up(B_LEADS, **other)) == "aabb"


def test_a_data_sets_only_feature_type_need_not_be_named():
    (only_type,) = find_dataset("coil20").features
    named = made_up(B_LEADS, dataset="coil20", source={"features": only_type})
    assert leaders(made_up(A_LEADS, dataset="coil20"), named) == "bb"


def on_files(scores, path, checksum):
    domains = {"s": path, "t1": "one.csv", "t2": "two.csv"}
    result = made_up(scores, dataset={"domains": domains}, tasks=["s + t2 -> t1", "s -> t2"])
    result.manifest.data[path] = checksum
    return result


def test_files_are_told_apart_by_their_content_and_not_their_names():
    first = on_files(A_LEADS, "s.csv", "aaa")
    assert leaders(first, on_files(B_LEADS, "s.csv", "bbb")) == "aabb"
    assert leaders(first, on_files(B_LEADS, "copy.csv", "aaa")) == "bb"


def in_memory(scores, digest):
    names = "s", "t1", "t2"
    result = made_up(scores, dataset={"domains": dict.fromkeys(names, ([[0]], [0]))})
    if digest:
        result.manifest.domain_digests[""] = dict.fromkeys(names, digest)
    return result


@pytest.mark.parametrize(
    ("digests", "found"), [(("x", "y"), "aabb"), (("x", "x"), "bb"), ((None, None), "aabb")]
)
def test_arrays_are_one_data_set_only_if_their_digests_say_so(digests, found):
    assert leaders(in_memory(A_LEADS, digests[0]), in_memory(B_LEADS, digests[1])) == found


def test_a_rerun_on_another_seed_is_averaged():
    assert leaders(made_up(A_LEADS), made_up(B_LEADS, seed=1)) == "bb"


@pytest.mark.parametrize(
    "other",
    [
        {"methods": {"a": {}, "b": {"params": {"k": 2}}}},
        {"source": {"preprocess": ["l2"]}},
        {"target": {"labeled_per_class": 9}},
    ],
)
def test_a_run_with_other_settings_is_left_out_and_named(other):
    results = made_up(A_LEADS, name="main"), made_up(B_LEADS, name="other", **other)
    assert (leaders(*results), leaders(*reversed(results))) == ("aa", "bb")
    note = rank_methods(results).notes[0]
    assert "first run (main)" in note
    assert note.endswith("other settings: other.")


def test_a_sweep_yields_to_a_plain_run_and_is_never_averaged():
    sweep = {"methods.b.params.k": [1, 5]}
    assert leaders(made_up({"k=1": A_LEADS, "k=5": B_LEADS}, sweep=sweep)) == "aa"
    swept = made_up({"k=1": B_LEADS, "k=5": B_LEADS}, sweep=sweep)
    assert leaders(swept, made_up(A_LEADS)) == "aa"


def test_methods_of_two_results_are_ranked_together_only_on_like_rows():
    ours, mine = made_up(A_LEADS), single_runs(c=[5, 5])
    assert leaders(ours, made_up(mine, source={"preprocess": ["l2"]})) == "cc"
    assert leaders(ours, made_up(mine, target={"labeled_per_class": 9})) == "aa"


def test_a_run_that_is_left_out_lends_no_mark():
    later = made_up(B_LEADS, source={"preprocess": ["l2"]}, reading="Scaled.")
    (counted,) = rank_methods([made_up(A_LEADS), later]).results
    assert counted.manifest.variants[0].spec.reading is None


def test_a_run_on_stand_in_data_is_no_rerun():
    other = made_up(B_LEADS)
    other.trials["fallback"] = True
    assert leaders(made_up(A_LEADS), other) == "aa"


def test_a_default_that_is_spelled_out_is_the_same_setting():
    first = made_up(A_LEADS)
    first.manifest.parameters[""] = {"b": {"k": 2}}
    assert leaders(first, made_up(B_LEADS, methods={"a": {}, "b": {"params": {"k": 2}}})) == "bb"
