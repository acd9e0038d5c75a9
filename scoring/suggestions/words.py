"""A text as the matcher reads it: sentences, and words reduced to numbered terms."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, zip_longest
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray

from scoring.pyramid.structure import Part
from scoring.text import sentence_spans

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Passage = list[int]
"""The terms of some stretch of text, in order."""

TERM_BITS = 34
_STEM_LETTERS = 5
_UNSPACED_SOUNDS = r"\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = rf"\p{{Han}}{_UNSPACED_SOUNDS}"
_SOUND = regex.compile(f"[{_UNSPACED_SOUNDS}]")
_WORD = regex.compile(
    rf"([{_UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+)", regex.V1
)
_ASCII_WORD = re.compile("([A-Za-z0-9]+)")
"""The same on ASCII text, and several times as fast."""
_SUBSTANCE = np.array([0.15, 0.3, 0.7, 1], np.float32)


@lru_cache(maxsize=1 << 16)
def term(word: str) -> int:
    """A hash of the word's first letters, with its length (up to four) in the two lowest bits.

    The first letters match inflected forms as well as a stemmer does, and need no language.
    """
    word = unicodedata.normalize("NFKC", word).casefold()
    stem = word if word.isdigit() else word[:_STEM_LETTERS]
    is_full = stem.isdigit() or unicodedata.east_asian_width(stem[0]) == "W"
    return crc32(stem.encode()) << 2 | (3 if is_full else min(len(stem), 4) - 1)


def substance(terms: Integers) -> Floats:
    """Short words mostly carry grammar, which a few texts are too little to show by rarity."""
    return _SUBSTANCE.take(terms & 3)


class Words:
    def __init__(self, text: str, language: str) -> None:
        self.text, self._language = text, language
        pieces = (_ASCII_WORD if text.isascii() else _WORD).split(text)
        offsets = list(accumulate(map(len, pieces)))
        self.starts, self.ends = offsets[:-1:2], offsets[1::2]
        self.terms = list(map(term, pieces[1::2] if text.isascii() else _paired(pieces)))

    @cached_property
    def sentences(self) -> list[Part]:
        return [Part(start, end) for start, end in sentence_spans(self.text, self._language)]

    @cached_property
    def sentence_terms(self) -> list[Passage]:
        return [self.terms[self.within(sentence)] for sentence in self.sentences]

    def within(self, part: Part) -> slice:
        """The words that a part touches."""
        return slice(bisect_right(self.ends, part.start), bisect_left(self.starts, part.end))

    def passage(self, parts: Iterable[Part]) -> Passage:
        return [each for part in parts for each in self.terms[self.within(part)]]

    def run(self, sentence: int, first: int, last: int) -> Part:
        """From the start of one word of a sentence to the end of another."""
        offset = self.within(self.sentences[sentence]).start
        return Part(self.starts[offset + first], self.ends[offset + last])

    def marked(self, parts: Iterable[Part], among: slice) -> list[bool]:
        """Whether each of these words is in one of the parts."""
        marks = [False] * (among.stop - among.start)
        for inside in map(self.within, parts):
            for number in range(max(inside.start, among.start), min(inside.stop, among.stop)):
                marks[number - among.start] = True
        return marks

    def sentences_at(self, parts: Iterable[Part]) -> list[int]:
        """The sentences that these parts mainly lie in, the one with the most of them first.

        A selection that slips a little way into the next sentence does not count for it.
        """
        sentences = self.sentences
        overlaps: dict[int, int] = {}
        for part in parts:
            number = bisect_right(sentences, part.start, key=lambda sentence: sentence.end)
            while number < len(sentences) and (shared := overlap(part, sentences[number])):
                overlaps[number] = overlaps.get(number, 0) + shared
                number += 1
        order = sorted(overlaps, key=lambda number: -overlaps[number])
        return [number for number in order if 2 * overlaps[number] >= overlaps[order[0]]]


def _paired(pieces: list[str]) -> Iterator[str]:
    """The words, from gaps and words in turn. In scripts without spaces each character is a word,
    but one that only spells a sound says little without the next."""
    for word, gap, following in zip_longest(pieces[1::2], pieces[2::2], pieces[3::2], fillvalue=""):
        yield word + following if not gap and _SOUND.match(word) else word


@lru_cache(maxsize=256)
def read(text: str, language: str) -> Words:
    """Cached, since a set's texts are read again for each peer."""
    return Words(text, language)


def overlap(first: Part, second: Part) -> int:
    return max(0, min(first.end, second.end) - max(first.start, second.start))
