"""Answers on a scale, as the entries `answer:METRIC`. Rating and grading both ask for them."""

from collections.abc import Iterable

from django.db.models import QuerySet

from assessment.campaigns.protocol import Question
from assessment.config.prepared import insert, prepared
from assessment.judging.models import Assignment, Rating
from assessment.judging.tasks.base import Entries, named
from scoring.errors import InputError


def read(assignment: Assignment) -> Entries:
    return {f"answer:{metric}": value for metric, value in _ratings(assignment)}


@prepared
def _ratings(assignment: Assignment) -> QuerySet[Rating, tuple[str, float]]:
    return Rating.objects.filter(assignment=assignment).values_list("metric", "value")


def write(
    assignment: Assignment, changed: Entries, before: Entries, questions: Iterable[Question]
) -> None:
    scales = {question.metric: question for question in questions}
    ratings = []
    for metric, value in named(changed, "answer"):
        if f"answer:{metric}" in before:
            Rating.objects.filter(assignment=assignment, metric=metric).delete()
        if value is None:
            continue
        question = scales.get(metric)
        if question is None:
            raise InputError(f"This campaign does not ask about “{metric}”.")
        if not question.low <= value <= question.high:
            raise InputError(f"{question.title} runs from {question.low} to {question.high}.")
        ratings.append(Rating(assignment=assignment, metric=metric, value=value))
    insert(*ratings)


def missing(entries: Entries, questions: Iterable[Question]) -> list[str]:
    return [f"{q.title} is not rated." for q in questions if f"answer:{q.metric}" not in entries]
