"""Turns news documents into dated lists of sentences, without datelines, subtitles or bullets."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import regex

from scoring.formats.news import Document
from scoring.text import sentence_spans, word_count

_DATELINE = regex.compile(
    r"""(?: \[ [^\]]{1,200} \] \s* )?  # An editor's note.
        (?: (?: \p{Lu}[\w.,'/() -]{1,60} \( \p{Lu}[\w./ -]{1,30} \)   # ROME, May 6 (ANSA)
              | \p{Lu}[\p{Lu}.'/ -]{3,40} (?: ,\ \p{Lu}[\w. ]{1,20} ){0,2}   # ST. PAUL, Minn.
              | \p{Lu}\p{Ll}+ (?: ,?\ \p{Lu}\p{Ll}+\.? ){0,2} (?=\ (?:--|_)\ (?!.{,60}(?:--|_)))
            ) \s? (?: --+ | [_–—] | -\s ) \s*+ (?!\p{Ll})
        )?""",
    regex.VERBOSE,
)
_BULLET = regex.compile(r"(?:--+|[•●▪]|_(?=\p{Lu})|[-_*–—](?=\s)|\d{1,2}[.)](?=\s))\s*")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"' ]{0,5}$")
_LONGEST_SUBTITLE = 12


class Article(NamedTuple):
    id: str
    day: date | None
    paragraphs: tuple[tuple[str, ...], ...]
    """The sentences of each paragraph."""

    @property
    def sentences(self) -> list[str]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


def preprocess(documents: Iterable[Document], language: str = "en") -> tuple[Article, ...]:
    """The documents that have text, oldest first. Undated ones come first, in their order."""
    articles = (
        Article(document.id, document.date and document.date.date(), _body(document, language))
        for document in sorted(documents, key=_publication_order)
    )
    return tuple(article for article in articles if article.paragraphs)


def ends_as_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-6:]))


def _publication_order(document: Document) -> tuple[date, str]:
    # Within a day ids decide, as at NIST: agencies give their times in different zones.
    return (document.date.date(), document.id) if document.date else (date.min, "")


def _body(document: Document, language: str) -> tuple[tuple[str, ...], ...]:
    paragraphs = _paragraphs(document.text, language)
    # A text of nothing but short lines has no subtitles: the lines are all that it says.
    body = [lines for lines in paragraphs if not _is_subtitle(lines)] or paragraphs
    cleaned = (tuple(text for line in lines if (text := _without(_BULLET, line))) for lines in body)
    return tuple(filter(None, cleaned))


def _paragraphs(text: str, language: str) -> list[list[str]]:
    paragraphs: list[list[str]] = []
    for block in regex.split(r"\n[^\S\n]*\n\s*", text.replace("\xa0", " ").strip()):
        # A dateline follows the title or byline, if there is one.
        if len(paragraphs) < 3 and all(map(_is_subtitle, paragraphs)):
            block = _without(_DATELINE, block)
        spans = sentence_spans(block, language)
        if sentences := [" ".join(block[start:end].split()) for start, end in spans]:
            paragraphs.append(sentences)
    return paragraphs


def _is_subtitle(paragraph: list[str]) -> bool:
    text = " ".join(paragraph)
    return word_count(text) <= _LONGEST_SUBTITLE and not (
        ends_as_a_sentence(text) or _BULLET.match(text)
    )


def _without(prefix: regex.Pattern[str], text: str) -> str:
    found = prefix.match(text)
    return text[found.end() :] if found else text
