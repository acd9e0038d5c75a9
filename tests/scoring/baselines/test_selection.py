from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scoring.baselines.selection import knapsack, select
from tests.scoring.baselines.samples import BAKERY, BRIDGE, BRIDGE_AGAIN


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 20)), max_size=7), st.integers(1, 30))
def test_the_knapsack_is_as_good_as_trying_every_choice(items, limit):
    def total(choice, field):
        return sum(item[field] for item in choice)

    numbers = knapsack([length for length, _ in items], [value for _, value in items], limit)
    chosen = [items[number] for number in set(numbers)]
    choices = (choice for size in range(8) for choice in combinations(items, size))
    assert total(chosen, 0) <= limit
    assert total(chosen, 1) == max(total(each, 1) for each in choices if total(each, 0) <= limit)


def test_a_repeat_is_left_out_even_if_there_is_room():
    assert select([BRIDGE, BRIDGE_AGAIN, BAKERY], np.array([2.0, 3.0, 1.0]), 100, []) == [1, 2]
