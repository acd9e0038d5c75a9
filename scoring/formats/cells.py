"""What a single cell says, whatever kind of file it is from."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache

Lines = Iterator[tuple[int, list[str]]]

MOST_VALUES = 500_000
"""In one row of text, or one record."""
MOST_COLUMNS = 2000
NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?", re.ASCII)
ATTRIBUTE = re.compile(r"\s*(?:topic|peer)\s*:", re.IGNORECASE)

_BLANKS = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"}
_SHORTEST_PROSE = 12


class Unreadable(str):
    """Stands for a cell without a usable value, and says why. It matters only if it is read."""

    __slots__ = ()


def cell_text(value: object) -> str:
    """A typed value, as it would stand in a CSV file."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value != value:
            return ""
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case bytes():
            return value.decode(errors="replace")
        case datetime():
            return value.isoformat()
        case {"text": str() | list() as text}:
            return cell_text(text)
        case list() if all(isinstance(sentence, str) for sentence in value):
            return "\n".join(value)
    return str(value)


@lru_cache(maxsize=1024)
def _folded(heading: str) -> str:
    return "" if ATTRIBUTE.match(heading) else re.sub(r"[\W_]", "", heading).casefold()


def folded(heading: str) -> str:
    """Without the differences in case and punctuation that do not make another column."""
    return _folded(heading) if len(heading) < 60 else ""


def reads_as_number(cell: str) -> bool:
    return len(cell) <= 400 and bool(NUMBER.fullmatch(cell.replace("−", "-").rstrip(" %")))


def is_blank(cell: str) -> bool:
    return len(cell) < 5 and cell.lower() in _BLANKS


def is_prose(cell: str) -> bool:
    """Not a label, id or address. Some scripts have no spaces."""
    return len(cell) >= _SHORTEST_PROSE and (len(cell.split(maxsplit=1)) > 1 or not cell.isascii())
