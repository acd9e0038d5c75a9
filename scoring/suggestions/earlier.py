"""Finds the sentences that were judged before, and carries their decisions to a new text."""

from bisect import bisect_left
from collections.abc import Container, Sequence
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
    is_last: bool


class EarlierDecisions:
    """The sentences of the judged peers, given oldest first. Only credits for `uids` count."""

    def __init__(self, judged: Sequence[Annotation], uids: Container[int], language: str) -> None:
        self._judged, self._uids, self._language = judged, uids, language
        self._by_opening: dict[str, list[_Occurrence]] = {}
        for peer, annotation in enumerate(judged):
            for occurrence in self._occurrences(annotation.text, peer):
                opening = occurrence.key[:_SHORTEST_FRAGMENT]
                self._by_opening.setdefault(opening, []).append(occurrence)
        self._credits: dict[int, list[list[Credit]]] = {}

    def find(self, text: str) -> list[list[EarlierDecision]]:
        """For each sentence of the text, its decision in each peer that had it, the best first."""
        sentences = read(text, self._language).sentences
        found = []
        for new, sentence in zip(self._occurrences(text, -1), sentences, strict=True):
            alike = self._by_opening.get(new.key[:_SHORTEST_FRAGMENT], [])
            by_peer: dict[int, EarlierDecision] = {}
            for old in alike:
                # Of a sentence that stands twice in a peer, only one copy is usually marked.
                known = by_peer.get(old.peer)
                if (_is_repeat(new, old) or _is_repeat(old, new)) and not (known and known.credits):
                    by_peer[old.peer] = self._carry(old, text, sentence)
            found.append(sorted(by_peer.values(), key=_guidance, reverse=True))
        return found

    def _occurrences(self, text: str, peer: int) -> list[_Occurrence]:
        sentences = read(text, self._language).sentences
        return [
            _Occurrence(_key(text[part.start : part.end]), peer, number, part is sentences[-1])
            for number, part in enumerate(sentences)
        ]

    def _carry(self, old: _Occurrence, text: str, sentence: Part) -> EarlierDecision:
        annotation = self._judged[old.peer]
        if old.peer not in self._credits:
            self._credits[old.peer] = credits_by_sentence(annotation, self._uids, self._language)
        there = read(annotation.text, self._language).sentences[old.sentence]
        source, target = _places(annotation.text, there), _places(text, sentence)
        credits = []
        for uid, parts in self._credits[old.peer][old.sentence]:
            ranges = [(bisect_left(source, p.start), bisect_left(source, p.end)) for p in parts]
            kept = [(a, min(b, len(target))) for a, b in ranges if a < min(b, len(target))]
            if kept and _length(kept) >= _LEAST_KEPT * _length(ranges):
                moved = tuple(Part(target[start], target[end - 1] + 1) for start, end in kept)
                credits.append(Credit(uid, moved))
        complete, same = len(source) >= len(target), len(source) == len(target)
        return EarlierDecision(old.peer, there, tuple(credits), complete, same)


def _guidance(decision: EarlierDecision) -> tuple[bool, bool, int]:
    return decision.same, decision.complete, decision.peer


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


def _is_repeat(one: _Occurrence, other: _Occurrence) -> bool:
    """Whether `one` is the other sentence, or what the word limit left of it."""
    may_be_cut = one.is_last and len(one.key) >= _SHORTEST_FRAGMENT
    return other.key.startswith(one.key) if may_be_cut else other.key == one.key


def _length(ranges: list[tuple[int, int]]) -> int:
    return sum(end - start for start, end in ranges)
