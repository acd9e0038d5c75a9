"""Parses a set's articles once, for all Columbia summarizers and word limits."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from scoring import parser
from scoring.baselines.preprocessing import Article, ends_as_a_sentence
from scoring.baselines.wordnet import Term
from scoring.rouge import stem, tokenize
from scoring.rouge.wordlists import stop_words
from scoring.text import cut_to_words, word_count

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
SUBJECTS = frozenset({"nsubj", "nsubjpass"})
SHORTEST_STATEMENT = 10
LONGEST_SENTENCE = 150
"""Anything longer is a table or text without punctuation, and only its start is read."""

Phrase = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    parse: "Doc"
    article: int
    """Articles are numbered from the oldest."""
    day: date | None
    paragraph: int
    position: int
    """How many sentences of the article come before it."""

    @property
    def place(self) -> tuple[int, int]:
        return self.article, self.position

    @property
    def prominence(self) -> float:
        """1 for an article's first sentence, and less further down."""
        return math.sqrt(1 / (1 + self.position))

    @cached_property
    def words(self) -> int:
        return word_count(self.text)

    @cached_property
    def terms(self) -> list[Term]:
        return [term(token) for token in self.parse if is_content(token)]

    @cached_property
    def stems(self) -> list[str]:
        return content_stems(self.text)

    @cached_property
    def phrases(self) -> dict[Phrase, int]:
        return phrases(self.text)

    @cached_property
    def subject_verbs(self) -> list[tuple[str, str]]:
        """Who does what. The agent of a passive counts as the subject."""
        return [
            (term(token).lemma, term(verb).lemma)
            for token in self.parse
            if is_content(token) and (verb := _verb_of_subject(token)) is not None
        ]

    @cached_property
    def verb_objects(self) -> list[tuple[str, str]]:
        """What is done to whom. The subject of a passive counts as the object."""
        return [
            (term(token.head).lemma, term(token).lemma)
            for token in self.parse
            if token.dep_ in ("dobj", "nsubjpass") and is_content(token)
        ]

    @cached_property
    def is_statement(self) -> bool:
        """Whether it can stand in a summary: no fragment, question or piece of a quotation."""
        return (
            SHORTEST_STATEMENT <= self.words < LONGEST_SENTENCE
            and ends_as_a_sentence(self.text)
            and "?" not in self.text[-4:]
            and not self.text[0].islower()
            and quotes_are_paired(self.text)
            and any(token.dep_ in SUBJECTS or token.dep_ == "expl" for token in self.parse)
        )


@lru_cache(maxsize=2)
def analyse(articles: tuple[Article, ...]) -> tuple[Sentence, ...]:
    return tuple(parse_articles(articles))


def parse_articles(articles: Iterable[Article]) -> Iterator[Sentence]:
    for number, article in enumerate(articles):
        lines = [
            (cut_to_words(text, LONGEST_SENTENCE), paragraph)
            for paragraph, texts in enumerate(article.paragraphs)
            for text in texts
        ]
        parses = parser.load().pipe(lines, as_tuples=True, disable=["ner"])
        for position, (parse, paragraph) in enumerate(parses):
            yield Sentence(parse.text, parse, number, article.day, paragraph, position)


def term(token: "Token") -> Term:
    return Term(token.lemma_.lower(), token.pos_)


def is_content(token: "Token") -> bool:
    return token.pos_ in CONTENT_TAGS and not token.is_stop and token.text[0].isalnum()


def content_stems(text: str) -> list[str]:
    return [stem(word) for word in tokenize(text) if word not in stop_words()]


def phrases(text: str) -> dict[Phrase, int]:
    """The stems of each two adjacent words, and how many of the two are stop words."""
    stopped = stop_words()
    pairs = pairwise(tokenize(text))
    return {(stem(a), stem(b)): (a in stopped) + (b in stopped) for a, b in pairs}


def quotes_are_paired(text: str) -> bool:
    pairs = [("``", "''"), ("“", "”"), ("(", ")"), ("[", "]")]
    return text.count('"') % 2 == 0 and all(text.count(a) == text.count(b) for a, b in pairs)


def _verb_of_subject(token: "Token") -> "Token | None":
    if token.dep_ == "nsubj" and token.head.pos_ == "VERB":
        return token.head
    return token.head.head if token.head.dep_ == "agent" else None
