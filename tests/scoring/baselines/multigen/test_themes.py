from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from scoring.baselines.multigen.ordering import order
from scoring.baselines.multigen.similarity import feature_vectors
from scoring.baselines.multigen.themes import (
    Theme,
    exchange_clusters,
    find_themes,
    lexical_chain_scores,
)
from tests.scoring.baselines import samples
from tests.scoring.baselines.samples import parsed


def test_paraphrases_form_themes():
    sentences = parsed(
        [samples.BRIDGE, samples.SCHOOLS],
        [samples.SCHOOLS_AGAIN, samples.BRIDGE_AGAIN, samples.SHEEP],
    )
    themes = [[sentence.text for sentence in theme.sentences] for theme in find_themes(sentences)]
    assert themes == [
        [samples.BRIDGE, samples.BRIDGE_AGAIN],
        [samples.SCHOOLS, samples.SCHOOLS_AGAIN],
        [samples.SHEEP],
    ]


def test_a_passive_has_the_relations_of_its_active_and_not_of_the_reverse():
    vectors = feature_vectors(
        parsed(
            "The dog chased the cat.", "The cat was chased by the dog.", "The cat chased the dog."
        )
    )
    for relation in ("subject-verb", "verb-object"):
        assert (vectors[relation] @ vectors[relation].T).toarray()[0].round(6).tolist() == [1, 1, 0]


@given(st.lists(st.sampled_from([0, 0.3, 0.7, 1]), min_size=15, max_size=15))
def test_no_single_move_improves_the_exchange_methods_clusters(values):
    similar = squareform(np.array(values, dtype=float))

    def quality(clusters):
        return sum(similar[pair] - 0.5 for each in clusters for pair in combinations(each, 2))

    clusters = [set(each) for each in exchange_clusters(csr_array(similar), 0.5)]
    assert sorted(item for each in clusters for item in each) == list(range(6))
    for item in range(6):
        for target in [*clusters, set()]:
            moved = [each - {item} for each in clusters if each is not target] + [target | {item}]
            assert quality(moved) <= quality(clusters) + 1e-6


def test_a_sentence_on_the_articles_strongest_chain_scores_highest():
    story = ["The physician came.", "The physician spoke.", "A surgeon left.", "A volcano slept."]
    assert list(lexical_chain_scores(parsed(story)).values()) == [1, 1, 1, 0]


def test_a_later_theme_follows_the_earlier_one_that_it_is_told_with():
    flood, election, flood_again, repairs = parsed("Flood.", "Election.", ["Flood.", "Repairs."])
    themes = [Theme(each, 0, 0) for each in ([repairs], [election], [flood_again, flood])]
    assert order(themes) == [2, 0, 1]
