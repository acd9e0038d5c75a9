from collections import Counter

import pytest

from scoring.baselines import wordnet
from scoring.baselines.wordnet import Term
from tests.needs import need


@pytest.fixture(autouse=True)
def installed():
    need(not wordnet.obstacle(), wordnet.obstacle())


def heads(*nouns):
    groups = wordnet.semantic_groups(Counter(Term(noun, "NOUN") for noun in nouns))
    return {term.lemma: head.lemma for term, head in groups.items()}


def test_synonyms_hypernyms_and_hyponyms_join_the_most_frequent_word():
    groups = heads("physician", "doc", "doc", "surgeon", "medical_practitioner", "volcano")
    assert groups.pop("volcano") == "volcano"
    assert set(groups.values()) == {"doc"}


def test_a_word_of_more_than_five_senses_stays_alone():
    assert len(wordnet.senses(Term("dog", "NOUN"))) == 7
    assert heads("dog", "canine") == {"dog": "dog", "canine": "canine"}


def test_a_word_that_wordnet_lacks_is_its_own_group():
    assert heads("zzyzx") == {"zzyzx": "zzyzx"}
