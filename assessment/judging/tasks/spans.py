"""Checks on the stretches of text that assessors mark."""

from collections.abc import Iterable, Sequence

from scoring.errors import InputError
from scoring.pyramid.structure import Contributor


def check_contributors(contributors: Sequence[Contributor], texts: Sequence[str]) -> None:
    if not contributors or not all(contributor.parts for contributor in contributors):
        raise InputError("Select some text first: an SCU is marked by the words that express it.")
    for contributor in contributors:
        for part in contributor.parts:
            if not 0 <= part.model < len(texts):
                raise InputError(f"There is no model {part.model + 1}.")
            _check_span(part.start, part.end, texts[part.model])


def check_units(units: Iterable[Sequence[int]], text: str) -> None:
    """Units follow one another, and leave out nothing but white space."""
    reached = 0
    for start, end in units:
        _check_span(start, end, text)
        if start < reached or text[reached:start].strip():
            raise InputError("Units must follow one another without gaps or overlaps.")
        reached = end
    if text[reached:].strip():
        raise InputError("The units must reach the end of the text.")


def _check_span(start: int, end: int, text: str) -> None:
    if not 0 <= start < end <= len(text):
        raise InputError(f"The span {start}-{end} is empty or lies outside the text.")
