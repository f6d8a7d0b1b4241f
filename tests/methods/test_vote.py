import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize, scale

from hdarepro.errors import InputError
from hdarepro.methods import JGSA, MEDA, SPL, EasyTL, Vote
from hdarepro.methods.base import Sizes
from hdarepro.methods.vote import stratified_sample, tally
from tests.methods.geometry import overlapping


def test_it_is_the_majority_of_its_members_on_zscored_rows():
    Xs, ys, Xt = overlapping(n_classes=6)
    S, T = scale(Xs), scale(Xt)
    ballots = [each.fit(S, ys, T).predict(T) for each in (MEDA(mu=0.5), SPL(), JGSA(), EasyTL())]
    ballots.append(LogisticRegression().fit(normalize(S), ys).predict(normalize(T)))
    expected = [max(row, key=row.count) for row in np.transpose(ballots).tolist()]
    model = Vote().fit(5 * Xs + 3, ys, Xt / 7 - 1)
    assert_array_equal(model.predict(Xt / 7 - 1), expected)
    assert model.note_ is None


@pytest.mark.parametrize(
    ("ballots", "winner"),
    [([4, 3, 2, 1, 0], 4), ([0, 2, 1, 1, 2], 2), ([3, 1, 1, 0, 3], 3), ([2, 2, 0, 0, 0], 0)],
)
def test_most_votes_win_and_then_the_earliest_member(ballots, winner):
    assert tally([np.array([label]) for label in ballots], 5).argmax() == winner


def test_many_rows_are_sampled_by_seed_and_the_note_says_so():
    Xs, ys, Xt = overlapping()
    first, again, other = (Vote(20, seed).fit(Xs, ys, Xt) for seed in (0, 0, 1))
    assert "20 of the 30 source rows and 20 of the 36 target rows" in first.note_
    assert len(first.members_["MEDA"].rows_) == 40
    assert_array_equal(first.class_scores(Xt), again.class_scores(Xt))
    assert not np.array_equal(first.class_scores(Xt), other.class_scores(Xt))


def test_a_sample_keeps_the_shares_of_the_classes_and_a_rare_one():
    y, rng = np.repeat([0, 1, 2], [900, 300, 1]), np.random.default_rng(0)
    assert_array_equal(np.bincount(y[stratified_sample(y, 41, rng)]), [30, 10, 1])
    assert_array_equal(y[stratified_sample(y, 2, rng)], [0, 1, 2])


def test_twenty_thousand_rows_a_domain_need_under_two_gigabytes():
    assert Vote().memory_needed(Sizes(20_000, 0, 20_000, 256, 256, 10)) < 2e9


def test_a_failed_second_fit_leaves_it_unfitted():
    Xs, ys, Xt = overlapping()
    model = Vote().fit(Xs, ys, Xt)
    with pytest.raises(InputError):
        model.fit(Xs, ys, Xt[:1])
    with pytest.raises(NotFittedError):
        model.predict(Xt)


@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.filterwarnings("error")
def test_a_tiny_table_of_two_classes_is_labeled(width):
    y, rng = np.arange(12) % 2, np.random.default_rng(0)
    Xs, Xt = 6 * y[:, None] + rng.normal(size=(2, 12, width))
    assert_array_equal(Vote().fit(Xs, y, 10 * Xt + 50).predict(10 * Xt + 50), y)


def test_a_single_target_row_cannot_be_zscored():
    Xs, ys, Xt = overlapping()
    with pytest.raises(InputError, match="target rows that differ"):
        Vote().fit(Xs, ys, Xt[:1])
