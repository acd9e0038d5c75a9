"""Answers on a scale, as the entries `answer:METRIC`. Rating and grading both ask for them."""

from collections.abc import Iterable

from assessment.campaigns.protocol import Question
from assessment.judging.models import Assignment, Entries
from assessment.judging.task import Answers, Measure, named
from scoring.errors import InputError


def key_of(question: Question) -> str:
    return f"answer:{question.metric}"


def check(assignment: Assignment, changed: Entries, questions: Iterable[Question]) -> None:
    scales = {question.metric: question for question in questions}
    for metric, value in named(changed, "answer").items():
        if (question := scales.get(metric)) is None:
            raise InputError(f"This campaign does not ask about “{metric}”.")
        on_scale = question.low <= value <= question.high
        if not on_scale or (value % 1 and not _imported(assignment, key_of(question), value)):
            scale = f"runs from {question.low} to {question.high}"
            raise InputError(f"{question.title} {scale}, in whole numbers.")


def _imported(assignment: Assignment, key: str, value: float) -> bool:
    """A file may hold a mean, which an adjudication can take and a restore can bring back."""
    same = Assignment.objects.filter(item=assignment.item, batch__isnull=False)
    stored = [version.entries for version in same.values_list("finished", flat=True) if version]
    replaced = same.exclude(changes=None).values_list("changes__before", flat=True)
    return any(entries.get(key) == value for entries in [*stored, *replaced])


def missing(entries: Entries, questions: Iterable[Question]) -> list[str]:
    return [f"{q.title} is not rated." for q in questions if key_of(q) not in entries]


def describe(key: str, value: float | None, questions: Iterable[Question]) -> tuple[str, str]:
    words = "" if value is None else f"{value:g}"
    for question in questions:
        if key_of(question) == key:
            points = range(question.low, question.high + 1)
            if value is not None and len(question.labels) == len(points) and value in points:
                words += f" ({question.labels[int(value) - question.low]})"
            return question.title, words
    return key.partition(":")[2], words


def measures(questions: Iterable[Question]) -> dict[str, Measure]:
    return {q.metric: Measure(q.title, q.high - q.low) for q in questions}


def answers(entries: Entries) -> Answers:
    return {(metric, 0): value for metric, value in named(entries, "answer").items()}
