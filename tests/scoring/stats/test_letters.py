import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.stats.letters import letter_groups, letters


def letters_of(differ):
    return letters(letter_groups(differ), len(differ))


def test_letters_run_from_the_top_and_may_have_gaps():
    differ = np.zeros((4, 4), dtype=bool)
    for first, second in [(0, 2), (0, 3), (2, 3)]:
        differ[first, second] = differ[second, first] = True
    assert letters_of(differ) == ["A", "ABC", "B", "C"]


@given(st.integers(1, 40), st.floats(0, 1), st.integers(0, 99))
def test_peers_share_a_letter_exactly_when_they_do_not_differ(peers, density, seed):
    differ = np.triu(np.random.default_rng(seed).random((peers, peers)) < density, 1)
    differ |= differ.T
    groups = letter_groups(differ)
    held = [set(text.split() if len(groups) > 52 else text) for text in letters(groups, peers)]
    assert [[not mine & theirs for theirs in held] for mine in held] == differ.tolist()


@given(st.lists(st.integers(0, 12), min_size=1, max_size=25), st.integers(0, 6))
def test_with_equal_n_the_groups_are_the_longest_runs(means, reach):
    means = np.sort(means)
    runs = {tuple(np.flatnonzero((means >= low) & (means <= low + reach))) for low in means}
    longest = sorted(run for run in runs if not any(set(run) < set(other) for other in runs))
    groups = letter_groups(abs(means[:, None] - means) > reach)
    assert [group.members for group in groups] == longest


@pytest.mark.parametrize(("peers", "last"), [(27, "a"), (53, "A2"), (120, "P3")])
def test_more_than_26_groups_keep_distinct_names(peers, last):
    names = letters_of(~np.eye(peers, dtype=bool))
    assert len(set(names)) == peers
    assert names[-1] == last
