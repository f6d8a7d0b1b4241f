import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hdarepro.protocol.draws import TrialName, draw_source, draw_target, shuffled

labels = st.lists(st.integers(8, 15), min_size=2, max_size=5).map(
    lambda counts: np.repeat(7 * np.arange(len(counts)) - 3, counts)
)
names = st.builds(TrialName, st.integers(0, 99), st.just("a"), st.just("b"), st.integers(1, 50))


@given(labels, names, st.integers(1, 8))
def test_the_source_has_so_many_distinct_rows_of_each_class(y, name, count):
    rows = draw_source(y, np.unique(y), count, name)
    assert len(set(rows)) == len(rows)
    assert sorted(y[rows]) == sorted(np.repeat(np.unique(y), count))


@given(labels, names, st.integers(0, 3), st.none() | st.integers(5, 10), st.none() | st.just(0.4))
def test_the_target_parts_are_disjoint_and_of_the_right_size(y, name, count, subset, fraction):
    labeled, unlabeled, test = draw_target(y, np.unique(y), name, count, subset, fraction)
    assert sorted(y[labeled]) == sorted(np.repeat(np.unique(y), count))
    assert not set(labeled) & {*unlabeled, *test}
    n_others = subset or len(y) - len(labeled)
    assert len({*unlabeled, *test}) == n_others
    if fraction:
        assert (len(test), len(unlabeled) + len(test)) == (round(0.4 * n_others), n_others)
    else:
        assert unlabeled.tolist() == test.tolist()


@given(labels, names)
def test_the_target_split_depends_on_the_trial_and_not_on_the_source(y, name):
    def drawn(name):
        return [part.tolist() for part in draw_target(y, np.unique(y), name, 3)]

    assert drawn(name) == drawn(name._replace(source="another"))
    assert drawn(name) != drawn(name._replace(trial=name.trial + 1))
    assert drawn(name) != drawn(name._replace(seed=name.seed + 1))


@given(labels, names)
def test_only_the_chosen_classes_are_drawn(y, name):
    classes = np.unique(y)[:2]
    rows = [draw_source(y, classes, None, name), *draw_target(y, classes, name, 1)]
    assert set(y[np.concatenate(rows)]) == set(classes)
    assert len(rows[0]) == np.isin(y, classes).sum()


def test_every_row_is_as_likely_to_be_labeled():
    y, counts = np.repeat([0, 1], 10), np.zeros(20)
    for trial in range(2000):
        counts[draw_target(y, np.unique(y), TrialName(0, "a", "b", trial), 3)[0]] += 1
    np.testing.assert_allclose(counts / 2000, 0.3, atol=0.04)


def test_row_order_does_not_give_the_file_order_away():
    rows = dict.fromkeys(["source", "labeled", "unlabeled", "test"], np.arange(1000))
    split = shuffled(rows, TrialName(0, "a", "b", 1))
    assert all(abs(np.corrcoef(part, np.arange(1000))[0, 1]) < 0.1 for part in split)
    assert split.test.tolist() == split.unlabeled.tolist()
