"""Which judgments count in the scores."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

from assessment.judging.models import Purpose, Status
from assessment.judging.tasks.base import Assignments, live_assignments

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def finished() -> Assignments:
    """Finished judgments, without the hidden repeats."""
    return live_assignments().filter(status=Status.DONE).exclude(purpose=Purpose.REPEAT)


def decisive(judgments: Iterable[tuple[Key, str, Value]]) -> dict[Key, list[Value]]:
    """Group (what was judged, purpose, value): the adjudicated value if any, else all of them."""
    regular: dict[Key, list[Value]] = defaultdict(list)
    adjudicated: dict[Key, list[Value]] = defaultdict(list)
    for key, purpose, value in judgments:
        (adjudicated if purpose == Purpose.ADJUDICATION else regular)[key].append(value)
    return {**regular, **adjudicated}
