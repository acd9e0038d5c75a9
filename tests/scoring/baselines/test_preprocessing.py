import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.baselines.preprocessing import preprocess
from tests.scoring.baselines.samples import document


def sentences(text):
    return [line for article in preprocess([document(text)]) for line in article.sentences]


@pytest.mark.parametrize(
    "opening",
    [
        "OSLO, May 6 (Wire) -- ",
        "OSLO (Norway), May 6 (Wire) -- ",
        "ST. PAUL, Minn. (AP) _ ",
        "OSLO, Norway (Wire) - ",
        "NEW YORK — ",
        "OSLO\xa0(Wire)\xa0-- ",
        "Dover, England -- ",
        "[Report by a correspondent] Oslo -- ",
        "A Night of Rain\n\nOSLO -- ",
    ],
)
def test_a_dateline_is_removed(opening):
    assert sentences(f"{opening}The river rose.") == ["The river rose."]


@pytest.mark.parametrize(
    "text",
    [
        "NASA -- the space agency -- sent a probe.",
        "The European Union (EU)-Japan talks ended.",
        "The World Health Organization (WHO) -- a UN body -- agreed.",
        "Acme -- Europe's oldest maker of anvils -- closed.",
        "-5 degrees was the low.",
    ],
)
def test_an_opening_that_only_resembles_a_dateline_or_bullet_stays(text):
    assert sentences(text) == [text]


def test_subtitles_and_bullet_marks_are_removed():
    text = "The river rose.\n\nWhat Comes Next\n\n-- Roads close.\n\n• Schools close"
    assert sentences(text) == ["The river rose.", "Roads close.", "Schools close"]


def test_a_text_of_one_short_line_is_not_a_subtitle():
    assert sentences("river rises") == ["river rises"]


def test_articles_go_by_day_then_id_with_undated_ones_first_and_empty_ones_left_out():
    days = {"d": 2, "c": 2, "z": None, "e": 1, "y": None}
    documents = [document("Rain.", day, name) for name, day in days.items()] + [document(" ", 9)]
    assert [article.id for article in preprocess(documents)] == ["z", "y", "e", "c", "d"]


@given(st.text("Aab .?\n-_()[]•1", max_size=80))
def test_each_sentence_is_a_piece_of_the_text(text):
    assert all(line and line in " ".join(text.split()) for line in sentences(text))
