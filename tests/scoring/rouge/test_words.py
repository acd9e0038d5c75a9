import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.rouge import Options, stem, tokenize
from scoring.rouge.pairs import Group, Pairs
from scoring.rouge.tokens import Tokens
from scoring.rouge.vocabulary import new_vocabulary


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("The U.S. co-op’s $1,200.50", "the u s co op s 1 200 50"),
        ("Naïve nai\u0308ve STRASSE Straße İzmir", "naïve naïve strasse strasse izmir"),
        ("Привет,мир—да", "привет мир да"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("东京abc很大。カナ", "东 京 abc 很 大 カ ナ"),
        ("ที่นี่", "ที่ นี่"),
        ("한국어 문장", "한국어 문장"),
        ("ﬁne ＡＢ１ Acme™ hy\u00adphen a\u200bb", "fine ab1 acme hyphen a b"),
        ("good ❤️ \ud83d x", "good x"),
    ],
)
def test_letters_of_every_script_are_kept(text, tokens):
    assert tokenize(text) == tokens.split()


@given(st.text())
def test_ascii_tokens_are_the_runs_of_ascii_letters_and_digits(text):
    assert tokenize(text, ascii=True) == [run.lower() for run in re.findall("[A-Za-z0-9]+", text)]


@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_text_gives_the_same_tokens_in_both_modes(text):
    assert tokenize(text) == tokenize(text, ascii=True)


@given(st.lists(st.text() | st.lists(st.text("ab", max_size=19)).map(("a" * 7).join), max_size=4))
def test_numbered_tokens_spell_the_texts(texts):
    tokens = Tokens(texts, Pairs([Group(texts, [])]), Options(), new_vocabulary())
    terms = list(tokens.vocabulary)
    assert [terms[number] for number in tokens.ids] == tokenize(" ".join(texts))
    assert tokens.text_lengths.tolist() == [len(tokenize(text)) for text in texts]


def test_stems_follow_rouges_variant_of_porter():
    words = "was men said says took best agreement environmental professional statement 1990s"
    stems = "was men say sai take well agreem environ profess statem 1990"
    assert list(map(stem, words.split())) == stems.split()
