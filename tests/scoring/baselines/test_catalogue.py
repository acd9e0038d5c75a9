import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import parser
from scoring.baselines import SUMMARIZERS, learn_from, summarize
from scoring.baselines.analysis import analyse
from scoring.errors import InputError
from scoring.text import word_count
from tests.scoring.baselines import samples
from tests.scoring.baselines.samples import document, flood, need_nlp

COLUMBIA = ["columbia", "dems", "dems-biography", "multigen"]


@pytest.mark.parametrize("system", SUMMARIZERS)
@pytest.mark.parametrize("words", [1, 13, 30, 10_000])
def test_a_summary_keeps_to_the_limit_whatever_the_order_of_the_documents(system, words):
    need_nlp()
    summary = summarize(system, flood(), words)
    assert 0 < word_count(summary) <= words
    assert summary == summarize(system, flood()[::-1], words)


@settings(max_examples=25)
@given(
    st.lists(st.text('Aab ,.?\n"é水1', max_size=60).map("Rain ".__add__), min_size=1, max_size=3)
)
def test_any_text_gets_a_summary(texts):
    need_nlp()
    for system in SUMMARIZERS:
        assert 0 < word_count(summarize(system, [document(text) for text in texts], 5)) <= 5


@pytest.mark.parametrize("system", COLUMBIA)
def test_what_most_documents_report_is_told_and_only_once(system):
    need_nlp()
    assert "bridge" in summarize(system, flood(), 15)
    assert summarize(system, flood(), 200).count("bridge") == 1


@pytest.mark.parametrize("system", COLUMBIA)
def test_what_an_earlier_set_said_is_passed_over(system):
    need_nlp()
    summary = summarize(system, flood(), 200, earlier=[document(samples.BRIDGE_AGAIN)])
    assert "bridge" not in summary
    assert "schools" in summary
    assert summarize(system, flood(), 200, earlier=flood()) == ""


def test_a_set_is_parsed_once_for_all_systems_and_limits():
    need_nlp()
    before = analyse.cache_info().misses
    for system in COLUMBIA:
        for words in (50, 100, 200, 400):
            summarize(system, flood(days_apart=3), words)
    assert analyse.cache_info().misses == before + 1


def test_a_named_corpus_decides_the_lead_words():
    need_nlp()
    bakers = "The bakers carried the loaves to the square in the morning."
    pilots = "The pilots landed the gliders on the beach after the storm."
    documents = [document(bakers, name="a"), document(pilots, name="b")]
    for lead, rest in [(bakers, pilots), (pilots, bakers)]:
        corpus = learn_from([document(f"{lead}\n\n{rest}")] * 2)
        assert summarize("dems", documents, 11, corpus=corpus) == lead


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("best", flood(), 100), "no summarizer 'best'"),
        (("lead", flood(), 0), "from 1 to 10,000"),
        (("lead", [document(" ")], 100), "no document with any text"),
        (("dems", flood(), 100, (), "de"), "English only"),
        (("dems", [document("rain " * 200_001)], 100), "200,000 at most"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_cause(arguments, message):
    need_nlp()
    with pytest.raises(InputError, match=message):
        summarize(*arguments)


def test_missing_parts_are_named_with_their_commands(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    monkeypatch.setattr(parser, "MODEL", "a_model_that_is_not_installed")
    assert SUMMARIZERS["lead"].obstacle("de") == ""
    with pytest.raises(InputError, match=r"spacy download.*install wordnet-base"):
        summarize("columbia", flood(), 100)
