"""Changing the protocol of a campaign that is under way.

A change is refused only where it would touch judged work or remove material. This package cannot
import `judging`, so it reaches assignments through the campaign, and names their kinds as text.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from assessment.campaigns.contents import complete_topics
from assessment.campaigns.models import Campaign, Case, DocumentSet, Peer, Summary
from assessment.campaigns.protocol import Protocol
from assessment.campaigns.protocol_rules import check_protocol
from assessment.campaigns.setup import lock_campaign
from scoring.errors import InputError, Problem
from scoring.text import cut_to_words

STARTED = Q(revision__gt=0) | Q(finished_at__isnull=False)
# The protocol's switch -> its kinds of task, and its name in a sentence.
TASKS = {
    "develop_topics": (["topic"], "Topic development"),
    "write_models": (["write"], "Model writing"),
    "pyramids": (["pyramid", "match"], "Pyramids"),
    "review_pyramids": (["review"], "Pyramid review"),
    "grading": (["segment", "grade"], "Grading"),
    "questions": (["rate"], "Rating"),
}
SCORED = ("pyramids", "grading")

Value = TypeVar("Value", str, int)
Cuts = list[tuple[int, int]]
"""For each summary that changes: how many characters of its submitted text count, and its id."""
PreparedCuts = dict[tuple[int, int, int], Cuts]
"""By the case's id, its revision when it was read, and its new limit."""


def change_protocol(campaign: Campaign, new: Protocol) -> list[str]:
    """Store the protocol and bring the cases into step. Returns what the organizer should know."""
    check_protocol(new)
    # Cutting is slow, and on SQLite the lock stops every assessor of every campaign.
    cuts = {
        (case.pk, case.revision, successor): _cuts(case, successor)
        for words, successor in _gone(campaign.protocol.word_limits, new.word_limits).items()
        if successor is not None
        for case in campaign.cases.filter(words=words)
    }
    return _change(campaign, new, cuts)


@transaction.atomic
def _change(campaign: Campaign, new: Protocol, cuts: PreparedCuts) -> list[str]:
    lock_campaign(campaign)
    old = campaign.protocol
    if new == old:
        return []
    work = campaign.assignments.filter(archived=False)
    # Archived judgments count too: they can be brought back, and must mean the same then.
    judged = campaign.assignments.filter(STARTED)
    causes = [
        *_task_obstacles(judged.filter(archived=False), old, new),
        *_question_obstacles(judged, old, new),
        *_set_obstacles(campaign, judged, old.sets, new.sets),
        *_limit_obstacles(campaign, judged, old.word_limits, new.word_limits),
    ]
    if causes:
        raise InputError(map(Problem, causes))
    campaign.protocol = new
    campaign.save(update_fields=["protocol_data"])

    notes = []
    kinds = [kind for switch in _switched_off(old, new) for kind in TASKS[switch][0]]
    if dropped := work.filter(kind__in=kinds).exclude(STARTED).update(archived=True):
        notes.append(f"Tasks taken off the plan, none of them begun: {dropped:,}.")
    if old.sets != new.sets:
        _reshape_sets(campaign, old.sets, new.sets)
    if recut := _reshape_limits(campaign, old.word_limits, new.word_limits, cuts):
        notes.append(f"Summaries cut anew from their submitted text: {recut:,}.")
    if (old.sets, old.word_limits) != (new.sets, new.word_limits):
        complete_topics(campaign, campaign.topics.all())
    added = {q.metric for q in new.questions} - {q.metric for q in old.questions}
    if added and (rated := work.filter(kind="rate", status="done").count()):
        notes.append(f"Finished ratings, which have no answer to a new question: {rated:,}.")
    if _basis_of_scores(old) != _basis_of_scores(new):
        Case.touch(campaign=campaign)
    return notes


def _basis_of_scores(protocol: Protocol) -> tuple[object, ...]:
    asked = {question.metric for question in protocol.questions}
    return protocol.sets, protocol.word_limits, protocol.pyramids, protocol.grading, asked


def _switched_off(old: Protocol, new: Protocol) -> list[str]:
    return [switch for switch in TASKS if getattr(old, switch) and not getattr(new, switch)]


def _gone(old: Sequence[Value], new: Sequence[Value]) -> dict[Value, Value | None]:
    """Each value that is gone, with the new one that took its place in the list, if any."""
    replaced = {before: after for before, after in zip(old, new, strict=False) if after not in old}
    return {value: replaced.get(value) for value in old if value not in new}


def _task_obstacles(judged: QuerySet[Any], old: Protocol, new: Protocol) -> Iterator[str]:
    for switch in _switched_off(old, new):
        kinds, name = TASKS[switch]
        begun = judged.filter(kind__in=kinds)
        if switch in SCORED:
            if count := begun.count():
                yield f"{name} cannot be turned off: work has begun on {count:,} of its tasks."
        # What the other tasks produced stays in use, so only work in hand is at stake.
        elif count := begun.exclude(status="done").count():
            yield f"{name} cannot be turned off: {count:,} of its tasks are begun but not finished."


def _question_obstacles(judged: QuerySet[Any], old: Protocol, new: Protocol) -> Iterator[str]:
    kept = {question.metric: question for question in new.questions}
    for before in old.questions:
        after = kept.get(before.metric)
        if after is None:
            change = "it cannot be removed, nor its metric name changed"
        elif (after.low, after.high) != (before.low, before.high):
            change = f"its scale must stay {before.low} to {before.high}"
        elif after.blind != before.blind:
            change = "what assessors see while they answer cannot change"
        else:
            continue
        if judged.filter(kind="rate", ratings__metric=before.metric).exists():
            yield f"“{before.title}” has been answered, so {change}."


def _set_obstacles(
    campaign: Campaign, judged: QuerySet[Any], old: Sequence[str], new: Sequence[str]
) -> Iterator[str]:
    gone = _gone(old, new)
    if gone and judged.filter(kind="topic").exists():
        yield "Assessors have chosen documents for the sets, so no set can be renamed or removed."
        return
    for position, label in enumerate(old):
        if old[: position + 1] == new[: position + 1]:
            continue
        name = f"Set {label}" if label else "The document set"
        if judged.filter(case__document_set__label=label).exists():
            yield f"{name} has judged work, so its label and the sets before it cannot change."
        elif label in gone and gone[label] is None:
            sets = DocumentSet.with_staged.filter(topic__campaign=campaign, label=label)
            cases = Case.with_staged.filter(document_set__in=sets)
            if sets.filter(documents__isnull=False).exists() or _in_use(cases):
                yield f"{name} holds documents or summaries, so it cannot be removed."


def _limit_obstacles(
    campaign: Campaign, judged: QuerySet[Any], old: Sequence[int], new: Sequence[int]
) -> Iterator[str]:
    for words, successor in _gone(old, new).items():
        name = f"The limit of {words} words" if words else "The unlimited length"
        cases = Case.with_staged.filter(campaign=campaign, words=words)
        if judged.filter(case__in=cases).exists():
            yield f"{name} has judged work, so it cannot change."
        elif successor is None and _in_use(cases):
            yield f"{name} has summaries, so it cannot be removed."


def _in_use(cases: QuerySet[Case]) -> bool:
    return (
        Summary.with_staged.filter(case__in=cases).exists()
        or cases.filter(pyramids__isnull=False).exists()
    )


def _remove(campaign: Campaign, cases: QuerySet[Case]) -> None:
    campaign.assignments.filter(case__in=cases).delete()
    cases.delete()


def _reshape_sets(campaign: Campaign, old: Sequence[str], new: Sequence[str]) -> None:
    sets = DocumentSet.with_staged.filter(topic__campaign=campaign)
    for label, successor in _gone(old, new).items():
        if successor is None:
            _remove(campaign, Case.with_staged.filter(document_set__in=sets.filter(label=label)))
            sets.filter(label=label).delete()
        else:
            sets.filter(label=label).update(label=successor)
    for position, label in enumerate(new):
        sets.filter(label=label).update(position=position)


def _reshape_limits(
    campaign: Campaign, old: Sequence[int], new: Sequence[int], prepared: PreparedCuts
) -> int:
    cuts: Cuts = []
    for words, successor in _gone(old, new).items():
        cases = Case.with_staged.filter(campaign=campaign, words=words)
        if successor is None:
            _remove(campaign, cases)
        else:
            for case in cases:
                key = (case.pk, case.revision, successor)
                cuts += prepared[key] if key in prepared else _cuts(case, successor)
            cases.update(words=successor)
    # Plain SQL, as `bulk_update` would hold the write lock several times as long.
    with connection.cursor() as cursor:
        changes = "text = SUBSTR(submitted_text, 1, %s), units = NULL"
        cursor.executemany(f"UPDATE {Summary._meta.db_table} SET {changes} WHERE id = %s", cuts)
    return len(cuts)


def _cuts(case: Case, words: int) -> Cuts:
    cuttable = case.summaries.exclude(peer__kind=Peer.Kind.HUMAN).exclude(submitted_text="")
    return [
        (len(text), pk)
        for pk, submitted, stored in cuttable.values_list("pk", "submitted_text", "text")
        if (text := cut_to_words(submitted, words) if words else submitted) != stored
    ]
