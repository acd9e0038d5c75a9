"""An annotation seen sentence by sentence."""

from collections.abc import Container
from typing import NamedTuple

from scoring.pyramid.structure import UNMATCHED, Annotation, Part
from scoring.suggestions.words import overlap, read


class Credit(NamedTuple):
    """An SCU, and the parts of one sentence that express it."""

    uid: int
    parts: tuple[Part, ...]


def matched_uids(annotation: Annotation) -> set[int]:
    return {match.uid for match in annotation.matches if match.contributors} - {UNMATCHED}


def credits_by_sentence(
    annotation: Annotation, uids: Container[int], language: str
) -> list[list[Credit]]:
    """What each sentence was credited with, among these SCUs."""
    words = read(annotation.text, language)
    credits: list[list[Credit]] = [[] for _ in words.sentences]
    for match in annotation.matches:
        if match.uid not in uids:
            continue
        for contributor in match.contributors:
            for number in words.sentences_at(contributor.parts):
                credit = Credit(match.uid, clip(contributor.parts, words.sentences[number]))
                if credit not in credits[number]:
                    credits[number].append(credit)
    return credits


def clip(parts: tuple[Part, ...], bounds: Part) -> tuple[Part, ...]:
    """As much of the parts as lies within the bounds, in the order of the text."""
    return tuple(
        Part(max(part.start, bounds.start), min(part.end, bounds.end))
        for part in sorted(parts, key=lambda part: part.start)
        if overlap(part, bounds)
    )
