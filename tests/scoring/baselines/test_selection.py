from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scoring.baselines.analysis import phrases
from scoring.baselines.selection import knapsack, phrase_weights, select
from tests.scoring.baselines.samples import BAKERY, BRIDGE, BRIDGE_AGAIN, SHEEP, parsed


def chosen(texts, worth, words):
    weights = {phrase: 1.0 for text in texts for phrase in phrases(text)}
    return select(texts, np.array(worth, float), weights, words, [])


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 20)), max_size=7), st.integers(1, 30))
def test_the_knapsack_is_as_good_as_trying_every_choice(items, limit):
    def total(choice, field):
        return sum(item[field] for item in choice)

    numbers = knapsack([length for length, _ in items], [value for _, value in items], limit)
    taken = [items[number] for number in set(numbers)]
    choices = (choice for size in range(8) for choice in combinations(items, size))
    assert total(taken, 0) <= limit
    assert total(taken, 1) == max(total(each, 1) for each in choices if total(each, 0) <= limit)


def test_a_repeat_is_left_out_even_if_there_is_room():
    assert chosen([BRIDGE, BRIDGE_AGAIN, BAKERY], [2, 3, 1], 100) == [1, 2]


def test_phrases_that_the_summary_has_used_count_for_less():
    texts = ["Owls hunt in and out of barns.", "Boats sail in and out of ports."]
    texts.append("Goats climb steep hills every single day.")
    assert chosen(texts[1:], [1.1, 1], 7) == [0]
    assert chosen(texts, [2, 1.1, 1], 14) == [0, 2]


def test_the_best_sentence_gives_way_to_two_that_fill_the_limit():
    texts = [
        "Owls hunt mice in old barns.",
        "Boats sail from small ports.",
        "Goats climb up hills.",
    ]
    assert chosen(texts, [1.2, 1, 1], 6) == [0]
    assert chosen(texts, [1.2, 1, 1], 9) == [1, 2]


def test_a_phrase_weighs_more_if_it_comes_early_or_often_or_has_no_stop_word():
    weights = phrase_weights(parsed([BRIDGE, SHEEP, BAKERY], ["Rain fell.", BAKERY]))
    assert weights["flood", "water"] > weights["hundr", "sheep"] < weights["warm", "loaf"]
    assert weights["flood", "water"] > weights["the", "river"] > weights["over", "the"]
