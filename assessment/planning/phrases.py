"""Counts in words."""

from collections.abc import Mapping

from assessment.judging.models import Kind

_TASKS: dict[str, tuple[str, str, str]] = {
    Kind.TOPIC: ("topic", "topics", "to develop"),
    Kind.WRITE: ("model", "models", "to write"),
    Kind.PYRAMID: ("pyramid", "pyramids", "to build"),
    Kind.REVIEW: ("pyramid", "pyramids", "to review"),
    Kind.MATCH: ("summary", "summaries", "to match"),
    Kind.SEGMENT: ("model", "models", "to segment"),
    Kind.GRADE: ("summary", "summaries", "to grade"),
    Kind.RATE: ("summary", "summaries", "to rate"),
}


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def nobody_free(unfilled: Mapping[str, int]) -> str:
    return (
        f"Nobody was free for {tasks(unfilled)}. Those who take part have the item already, "
        "built the pyramid, or have a conflict. Add people, and plan again."
    )


def tasks(counts: Mapping[str, int]) -> str:
    """Such as "2 pyramids to build, 1 summary to rate"."""
    return ", ".join(
        f"{counted(counts[kind], one, many)} {verb}"
        for kind, (one, many, verb) in _TASKS.items()
        if counts.get(kind)
    )
