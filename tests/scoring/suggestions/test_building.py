from dataclasses import replace

from scoring.suggestions import (
    likely_duplicates,
    likely_peer_units,
    scus_for_selection,
    similar_spans,
)
from tests.scoring.suggestions.ferry import (
    ARRESTED,
    MODELS,
    PYRAMID,
    RESCUED,
    SANK,
    at,
    quoted,
    scu,
)

RESCUE = "forty passengers were rescued by fishermen"
SELECTION = [at(MODELS[1].text, RESCUE, 1)]
HALF = scu(RESCUED, "Fishermen rescued forty passengers", (0, "Fishermen rescued forty passengers"))
UNFINISHED = replace(PYRAMID, scus=(PYRAMID.scus[0], *PYRAMID.scus[2:], HALF))
EMPTY = replace(PYRAMID, scus=())


def test_a_selection_is_offered_the_scus_that_its_model_is_not_in_yet():
    assert [uid for uid, _ in scus_for_selection(UNFINISHED, SELECTION)] == [RESCUED, ARRESTED]
    assert scus_for_selection(EMPTY, SELECTION) == scus_for_selection(PYRAMID, []) == []


def test_similar_spans_are_found_in_the_other_models_before_any_scu_exists():
    [(part, _)] = similar_spans(EMPTY, SELECTION)
    assert part.model == 0
    assert quoted(MODELS[0].text, [part]) == ["Fishermen rescued forty passengers"]
    assert similar_spans(EMPTY, [at(MODELS[1].text, "violent storm had been forecast", 1)]) == []


def test_two_halves_of_one_scu_are_likely_duplicates():
    split = replace(UNFINISHED, scus=(*UNFINISHED.scus, scu(20, "Many were saved", (1, RESCUE))))
    assert [pair[:2] for pair in likely_duplicates(split)] == [(RESCUED, 20)]
    assert likely_duplicates(PYRAMID) == likely_duplicates(EMPTY) == []


def test_scus_that_share_a_model_are_duplicates_only_by_their_labels():
    def with_second(label):
        second = scu(20, label, (0, "A ferry sank near the harbour on Monday"))
        return [
            pair[:2] for pair in likely_duplicates(replace(PYRAMID, scus=(*PYRAMID.scus, second)))
        ]

    assert with_second("It sank on Monday") == []
    assert with_second("a ferry  sank near the harbour.") == [(SANK, 20)]


def test_each_model_unit_is_hinted_the_peer_units_that_cover_it():
    model_units = ["The ferry sank near the harbour,", RESCUE, "A violent storm was forecast.", ""]
    peer_units = ["Prices rose.", "Fishermen rescued forty.", "", "A ferry sank in the harbour."]
    hints = likely_peer_units(model_units, peer_units)
    assert [[unit for unit, _ in own] for own in hints] == [[3], [1], [], []]
    assert likely_peer_units(model_units, []) == [[]] * 4
