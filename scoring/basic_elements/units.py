"""Basic Elements as ROUGE-1.5.5 reads and compares them: `head|modifier|relation`."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from scoring.errors import InputError
from scoring.rouge.options import Options
from scoring.rouge.stemmer import porter
from scoring.rouge.wordlists import exceptions

Element = Sequence[str]
"""Head, modifier and relation, in lower case and not yet stemmed."""

_ABSENT = "nil"
_UNIT_OF: dict[str, Callable[[str, str, str], tuple[str, ...] | None]] = {
    "H": lambda head, modifier, _: (head,) if modifier == _ABSENT else None,
    "HM": lambda head, modifier, _: (head, modifier) if modifier != _ABSENT else None,
    "HM1": lambda head, modifier, _: (head, modifier),
    "HMR": lambda *element: element if element[2] != _ABSENT else None,
    "HMR1": lambda *element: element,
    "HMR2": lambda *element: element,
}
MODES = tuple(_UNIT_OF)
_LETTER_OR_DIGIT = re.compile("[a-z0-9]")


def read_elements(lines: Iterable[str], file: str = "") -> tuple[Element, ...]:
    """Reads the lower-case lines of a file in the format SIMPLE."""
    elements: list[Element] = []
    for number, line in enumerate(lines, 1):
        fields = line.rstrip("|").split("|")
        if len(fields) == 3:
            elements.append(tuple(fields))
        elif line.strip():
            raise InputError(f"expected head|modifier|relation, not {line[:60]!r}", file, number)
    return tuple(elements)


def units(elements: Iterable[Element], mode: str, options: Options) -> list[tuple[str, ...]]:
    """What is compared under one of `MODES`."""
    if mode == "HMR1":  # Only in this mode does the original look for "nil" before it stems.
        elements = [element for element in elements if element[1] != _ABSENT]
    if options.stem:
        elements = [
            (_stem(head, options.exceptions), _stem(modifier, options.exceptions), relation)
            for head, modifier, relation in elements
        ]
    return [unit for element in elements if (unit := _UNIT_OF[mode](*element))]


@lru_cache(maxsize=1 << 16)
def _stem(phrase: str, with_exceptions: bool) -> str:
    """Short words escape only when they stand alone: `old men` becomes `old man`."""
    if len(phrase) <= 3:
        return phrase
    irregular = exceptions() if with_exceptions else {}
    return " ".join(
        irregular.get(word) or porter(word) if _LETTER_OR_DIGIT.search(word) else word
        for word in re.split(r"\s+", phrase.rstrip(" \t\r\f\v"), flags=re.ASCII)
    )
