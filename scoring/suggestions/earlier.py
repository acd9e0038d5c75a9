"""Finds the sentences that were judged before, and carries their decisions to a new text."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from scoring.pyramid.structure import Annotation, Part
from scoring.suggestions.decisions import Credit, credits_by_sentence
from scoring.suggestions.words import read

_SHORTEST_FRAGMENT = 20
"""Characters that a sentence cut by the word limit needs, to be known as the start of another."""
_LEAST_KEPT = 0.6
"""The share of a credit that must survive the cut for it to be carried over."""


class EarlierDecision(NamedTuple):
    peer: int
    """Index into the judged annotations."""
    sentence: Part
    """Where the sentence stands in that peer."""
    credits: tuple[Credit, ...]
    """With offsets in the new text. Empty where the sentence was credited with nothing."""
    complete: bool
    """False if the word limit cut the sentence there, so that its end is still to be judged."""
    same: bool
    """False if the word limit cut it in either place."""


class _Occurrence(NamedTuple):
    key: str
    peer: int
    sentence: int


class EarlierDecisions:
    """The sentences of the judged peers, given oldest first. Only credits for `uids` count."""

    def __init__(self, judged: Sequence[Annotation], uids: Container[int], language: str) -> None:
        self._judged, self._language = judged, language
        # Few peers ever have a sentence again, and only theirs are worked out.
        self._credits = cache(lambda peer: credits_by_sentence(judged[peer], uids, language))
        self._latest: dict[str, _Occurrence] = {}
        self._maybe_cut: list[_Occurrence] = []
        for peer, annotation in enumerate(judged):
            keys = _keys(annotation.text, language)
            own = [_Occurrence(key, peer, n) for n, key in enumerate(keys)]
            # Of a sentence that stands twice in a peer, often just one copy is marked.
            twice = len(set(keys)) < len(own)
            marked = [each for each in own if twice and self._credits(peer)[each.sentence]]
            self._latest |= {each.key: each for each in own + marked}
            self._maybe_cut += [last for last in own[-1:] if len(last.key) >= _SHORTEST_FRAGMENT]

    def find(self, text: str) -> list[EarlierDecision | None]:
        """For each sentence of the text, the latest decision on it, if there is one."""
        sentences, keys = read(text, self._language).sentences, _keys(text, self._language)
        found = (self._recall(key, n == len(keys)) for n, key in enumerate(keys, 1))
        return [
            old and self._carry(old, text, sentence)
            for old, sentence in zip(found, sentences, strict=True)
        ]

    def _recall(self, key: str, is_last: bool) -> _Occurrence | None:
        """The same sentence; else one that this is the start of; else the start of this one."""
        if key in self._latest:
            return self._latest[key]
        longer = []
        if is_last and len(key) >= _SHORTEST_FRAGMENT:
            longer = [old for old in self._latest.values() if old.key.startswith(key)]
        shorter = [old for old in self._maybe_cut if key.startswith(old.key)]
        return max(longer or shorter, key=lambda old: old.peer, default=None)

    def _carry(self, old: _Occurrence, text: str, sentence: Part) -> EarlierDecision:
        annotation = self._judged[old.peer]
        there = read(annotation.text, self._language).sentences[old.sentence]
        source, target = _places(annotation.text, there), _places(text, sentence)
        credits = []
        for uid, parts in self._credits(old.peer)[old.sentence]:
            ranges = [(bisect_left(source, p.start), bisect_left(source, p.end)) for p in parts]
            kept = [(a, min(b, len(target))) for a, b in ranges if a < min(b, len(target))]
            if kept and _length(kept) >= _LEAST_KEPT * _length(ranges):
                moved = tuple(Part(target[start], target[end - 1] + 1) for start, end in kept)
                credits.append(Credit(uid, moved))
        complete, same = len(source) >= len(target), len(source) == len(target)
        return EarlierDecision(old.peer, there, tuple(credits), complete, same)


@lru_cache(maxsize=256)
def _keys(text: str, language: str) -> list[str]:
    return [_key(text[part.start : part.end]) for part in read(text, language).sentences]


def _key(sentence: str) -> str:
    """The sentence without spacing, case or closing stop."""
    return "".join(sentence.casefold().split()).rstrip(".。")


def _places(text: str, sentence: Part) -> list[int]:
    """The offset in the text of each character of the sentence's key."""
    piece = text[sentence.start : sentence.end]
    places = [
        place
        for place, character in enumerate(piece, sentence.start)
        if not character.isspace()
        for _ in character.casefold()
    ]
    return places[: len(_key(piece))]


def _length(ranges: list[tuple[int, int]]) -> int:
    return sum(end - start for start, end in ranges)
