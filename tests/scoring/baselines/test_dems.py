from scoring.baselines import dems
from scoring.baselines.corpus import corpus_statistics
from scoring.baselines.wordnet import Term
from tests.scoring.baselines.samples import BAKERY, BRIDGE, BRIDGE_AGAIN, SHEEP, parsed


def features(*articles, subject=""):
    sentences = parsed(*articles)
    return dems.features(sentences, corpus_statistics(sentences), subject)


def test_lead_words_are_those_likelier_in_first_paragraphs():
    body = "The town waited in the town square."
    sentences = parsed(["A flood hit the town.", body], ["The flood left the town.", body])
    assert corpus_statistics(sentences).lead_words == {Term("flood", "NOUN")}


def test_a_verb_is_specific_if_it_keeps_to_one_subject():
    sentences = parsed(
        "Police arrested a man.",
        "A woman was arrested by police.",
        "An accident happened.",
        "A miracle happened.",
    )
    assert corpus_statistics(sentences).verb_specificity == {"arrest": 1, "happen": 0}


def test_synonyms_in_other_articles_count_for_a_sentence():
    values = features("The physician left.", "The surgeon left.", "The volcano left.")
    physician, surgeon, volcano = values["groups in the set"]
    assert physician == surgeon > volcano


def test_what_one_article_alone_dwells_on_is_its_unique_point():
    values = features(["The volcano smoked.", "The volcano slept.", "The river rose."], BRIDGE)
    assert values["groups in the article"][0] > values["groups in the article"][2]


def test_phrases_count_only_when_another_article_has_them():
    shared = features([BRIDGE, SHEEP, SHEEP], BRIDGE_AGAIN)["shared phrases"]
    assert shared[0] > 0 == shared[1]


def test_position_length_and_pronouns_are_measured():
    values = features(["They fed the volunteers.", "The volunteers fed them.", BAKERY])
    assert values["position"][0] > values["position"][1]
    assert values["length"] == [16, 16, 6]
    assert values["pronouns"][0] > values["pronouns"][1] > values["pronouns"][2] == 0


def test_the_biography_features_find_the_subject_and_other_people():
    story = ["Vega won the race.", "Mr. Holt praised Vega.", "Rain fell on Paris."]
    values = features(story, subject="Vega")
    assert values["names the subject"] == [True, True, False]
    assert values["prominence of the name"][0] > values["prominence of the name"][1] > 0
    assert values["names another person"] == [False, True, False]
    assert values.keys() == dems.WEIGHTS.keys()
