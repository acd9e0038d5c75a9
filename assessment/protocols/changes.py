"""Changing the protocol of a campaign that is under way.

A change is refused only where it would touch judged work or remove material.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeVar
from zlib import crc32

from django.db import connection, transaction
from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Concat
from msgspec.structs import replace

from assessment.campaigns import jobs
from assessment.campaigns.contents import complete_topics
from assessment.campaigns.locks import lock_campaign
from assessment.campaigns.models import Campaign, Case, DocumentSet, Job, Peer, Summary
from assessment.campaigns.protocol import Protocol, Question
from assessment.campaigns.protocol_rules import check_protocol
from assessment.config.rows import in_groups
from assessment.judging import guard, machines, queue
from assessment.judging.assignments import erase, withdraw_for_good
from assessment.judging.models import STARTED, Assignment, Assignments, Status, lasting_assignments
from assessment.judging.task import TASKS, Aspect, kinds
from assessment.protocols import questions
from scoring.errors import InputError, Problem
from scoring.text import cut_to_words

SUMMARIES_WITHOUT_A_JOB = 5000

Item = TypeVar("Item", str, int)
Cuts = list[tuple[int, int]]
"""For each summary that changes: how many characters of its submitted text count, and its id."""
PreparedCuts = dict[tuple[int, int, int], Cuts]
"""By the case's id, its revision when it was read, and its new limit."""


def change_protocol(campaign: Campaign, new: Protocol) -> list[str]:
    """Store what differs from the protocol in hand. Returns what the organizer should know.

    Word limits to which many summaries must be cut anew are left to a job.
    """
    check_protocol(new)
    old = campaign.protocol
    limit_changes(campaign).filter(status=Job.Status.FAILED).delete()
    if old.word_limits == new.word_limits:
        return _change(campaign, new)
    cuttable = Summary.objects.filter(case__in=_replaced(campaign, old, new))
    if not cuttable[SUMMARIES_WITHOUT_A_JOB:].exists():
        return _change(campaign, new)
    with transaction.atomic():
        lock_campaign(campaign)
        if causes := objections(campaign, campaign.protocol.changed(**_edited(old, new))):
            raise InputError(map(Problem, causes))
        others = _edited(old, new.changed(word_limits=old.word_limits))
        notes = _change(campaign, campaign.protocol.changed(**others))
        # The last wish counts. Without its job, a worker that is at an earlier one stops.
        limit_changes(campaign).delete()
        order = {",".join(map(str, new.word_limits)): _stamp(old.word_limits)}
        jobs.enqueue(campaign, change_word_limits, order, priority=-1)
    return notes


def limit_changes(campaign: Campaign) -> QuerySet[Job]:
    """The job that is changing the word limits, or has failed to."""
    known = campaign.jobs.filter(action=jobs.action_name(change_word_limits))
    return known.exclude(status=Job.Status.DONE)


def change_word_limits(job: Job) -> None:
    old, limits = job.campaign.protocol, tuple(map(int, job.subject.split(",")))
    if old.word_limits != limits:
        if _stamp(old.word_limits) != job.revision:
            raise InputError("The word limits have been changed since.")
        _change(job.campaign, old.changed(word_limits=limits), job)


def _stamp(limits: Sequence[int]) -> int:
    return crc32(repr(list(limits)).encode())


def _edited(old: Protocol, new: Protocol) -> dict[str, object]:
    seen = old.data
    return {name: value for name, value in new.data.items() if value != seen[name]}


def _change(campaign: Campaign, new: Protocol, job: Job | None = None) -> list[str]:
    edited = _edited(campaign.protocol, new)
    # Cutting is slow, and on SQLite the lock stops every assessor of every campaign.
    cuts = _cuts(campaign, campaign.protocol, new, {})
    with transaction.atomic():
        lock_campaign(campaign)
        if job:
            jobs.hold(job)
        old, new = campaign.protocol, campaign.protocol.changed(**edited)
        check_protocol(new)
        if causes := objections(campaign, new):
            raise InputError(map(Problem, causes))
        notes = adopt(campaign, new, cuts)
        if (old.sets, old.word_limits) != (new.sets, new.word_limits):
            _reshape_sets(campaign, old.sets, new.sets)
            _reshape_limits(campaign, old.word_limits, new.word_limits)
            complete_topics(campaign, campaign.topics.all())
        return notes


def objections(campaign: Campaign, new: Protocol, from_files: bool = False) -> list[str]:
    """The guard on every change of the protocol: why this one would touch judged work.

    Files may describe imported judgments better than those before them, but change no judged text.
    """
    old = campaign.protocol
    judged = lasting_assignments().filter(
        guard.MADE_HERE if from_files else STARTED, campaign=campaign
    )
    judged = judged.exclude(guard.idle_tests(lasting_assignments().filter(campaign=campaign)))
    causes = [
        *_task_obstacles(judged, old, new),
        *questions.obstacles(judged, old, new),
        *machines.collisions(machines.names_of(campaign), new, ()),
        *_set_obstacles(campaign, judged, old.sets, new.sets),
        *_limit_obstacles(campaign, judged, old.word_limits, new.word_limits),
    ]
    cuts = _cuts(campaign, old, new, {}) if from_files and not causes else {}
    for some in in_groups(chain.from_iterable(cuts.values()), 2000):
        cut = Summary.objects.filter(pk__in=[pk for _, pk in some])
        if guard.objection(Aspect.TEXT, cut):
            resting = guard.resting_on(Aspect.TEXT, cut).filter(STARTED)
            words = min(resting.values_list("case__words", flat=True))
            return [f"{_limit_name(words)} has judged work, so it cannot change."]
    return causes


def adopt(campaign: Campaign, new: Protocol, prepared: PreparedCuts) -> list[str]:
    """Store a protocol that has met no objection under the lock, and bring the work into step."""
    old, notes = campaign.protocol, []
    if new == old:
        return []
    work = lasting_assignments().filter(campaign=campaign)
    if dropped := withdraw_for_good(work.filter(kind__in=_turned_off(old, new)).exclude(STARTED)):
        notes.append(f"Tasks taken off the plan, none of them begun: {dropped:,}.")
    if recut := _cut_anew(campaign, old, new, prepared):
        notes.append(f"Summaries cut anew from their submitted text: {recut:,}.")
    notes += questions.notes(work.filter(status=Status.DONE), old, new)
    for name, task in TASKS.items():
        if task.parts(old) and _as_put(old) - _as_put(new):
            guard.outdate(work.filter(kind=name))
        added = "".join(f" {part}" for part in task.parts(new) if part not in task.parts(old))
        unasked = Concat("unasked", Value(added), output_field=TextField())
        if added and (count := work.filter(kind=name, status=Status.DONE).update(unasked=unasked)):
            notes.append(
                f"Finished judgments, which count as they are: {count:,}. "
                "To have them asked the new question too, plan again under Assign."
            )
    campaign.protocol = new
    campaign.save(update_fields=["protocol_data"])
    if dropped or _awaited(old) != _awaited(new):
        queue.settle(campaign)
    if _basis_of_scores(old) != _basis_of_scores(new):
        Case.touch(campaign=campaign)
    return notes


def _awaited(protocol: Protocol) -> list[str]:
    """What each kind of task waits for, as the query that says so."""
    return [str(task.ready(lasting_assignments(), protocol).query) for task in TASKS.values()]


def _as_put(protocol: Protocol) -> set[Question]:
    """Whether a question may be left blank bears on no answer to it."""
    return {replace(question, optional=False) for question in protocol.all_questions}


def _basis_of_scores(protocol: Protocol) -> tuple[object, ...]:
    asked = {question.metric for question in protocol.questions} | protocol.rated.keys()
    return protocol.sets, protocol.word_limits, protocol.settings, protocol.judged_priorities, asked


def _gone(old: Sequence[Item], new: Sequence[Item]) -> dict[Item, Item | None]:
    """Each value that is gone, with the new one that took its place in the list, if any."""
    replaced = {before: after for before, after in zip(old, new, strict=False) if after not in old}
    return {value: replaced.get(value) for value in old if value not in new}


def _turned_off(old: Protocol, new: Protocol) -> list[str]:
    return kinds(lambda task: task.is_on(old) and not task.is_on(new))


def _task_obstacles(judged: Assignments, old: Protocol, new: Protocol) -> Iterator[str]:
    for name, task in TASKS.items():
        yield from task.objections(judged.filter(kind=name), old, new)
    scored = {task.setting for task in TASKS.values() if task.shared}
    for name in _turned_off(old, new):
        task, begun = TASKS[name], judged.filter(kind=name)
        # What the other tasks made stays in use, so only work in hand is at stake.
        at_stake = begun if task.setting in scored else begun.exclude(status=Status.DONE)
        if count := at_stake.count():
            yield f"“{task.title}” cannot be turned off: work has begun on {count:,} of its tasks."


def _set_obstacles(
    campaign: Campaign, judged: Assignments, old: Sequence[str], new: Sequence[str]
) -> Iterator[str]:
    gone = _gone(old, new)
    if gone and judged.filter(kind__in=kinds(lambda task: task.develops)).exists():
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
    campaign: Campaign, judged: Assignments, old: Sequence[int], new: Sequence[int]
) -> Iterator[str]:
    for words, successor in _gone(old, new).items():
        name = _limit_name(words)
        cases = Case.with_staged.filter(campaign=campaign, words=words)
        if judged.filter(case__in=cases).exists():
            yield f"{name} has judged work, so it cannot change."
        elif successor is None and _in_use(cases):
            yield f"{name} has summaries, so it cannot be removed."


def _limit_name(words: int) -> str:
    return f"The limit of {words} words" if words else "The unlimited length"


def _in_use(cases: QuerySet[Case]) -> bool:
    return (
        Summary.with_staged.filter(case__in=cases).exists()
        or Assignment.objects.filter(STARTED, case__in=cases).exists()
    )


def _remove(campaign: Campaign, cases: QuerySet[Case]) -> None:
    erase(campaign.assignments.filter(case__in=cases))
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


def _reshape_limits(campaign: Campaign, old: Sequence[int], new: Sequence[int]) -> None:
    for words, successor in _gone(old, new).items():
        cases = Case.with_staged.filter(campaign=campaign, words=words)
        if successor is None:
            _remove(campaign, cases)
        else:
            cases.update(words=successor)


def _successors(old: Protocol, new: Protocol) -> dict[int, int]:
    gone = _gone(old.word_limits, new.word_limits)
    return {words: successor for words, successor in gone.items() if successor is not None}


def _replaced(campaign: Campaign, old: Protocol, new: Protocol) -> QuerySet[Case]:
    """The cases that get another word limit."""
    return campaign.cases.filter(words__in=_successors(old, new))


def _cut_anew(campaign: Campaign, old: Protocol, new: Protocol, prepared: PreparedCuts) -> int:
    cuts = list(chain.from_iterable(_cuts(campaign, old, new, prepared).values()))
    for some in in_groups(cuts, 2000):
        cut = Summary.objects.filter(pk__in=[pk for _, pk in some])
        guard.outdate(guard.resting_on(Aspect.TEXT, cut))
    # Plain SQL, as `bulk_update` would hold the write lock several times as long.
    with connection.cursor() as cursor:
        changes = "text = SUBSTR(submitted_text, 1, %s), units = NULL"
        cursor.executemany(f"UPDATE {Summary._meta.db_table} SET {changes} WHERE id = %s", cuts)
    return len(cuts)


def _cuts(campaign: Campaign, old: Protocol, new: Protocol, known: PreparedCuts) -> PreparedCuts:
    """Of all cases that get another limit. Those that are `known` are not read again."""
    successors = _successors(old, new)
    cases = _replaced(campaign, old, new).values_list("pk", "revision", "words")
    keys = {pk: (pk, revision, successors[words]) for pk, revision, words in cases}
    found = {key: known.get(key, []) for key in keys.values()}
    cuttable = Summary.objects.exclude(peer__kind=Peer.Kind.HUMAN).exclude(submitted_text="")
    for some in in_groups(pk for pk, key in keys.items() if key not in known):
        rows = cuttable.filter(case__in=some).values_list("case", "pk", "submitted_text", "text")
        for case, pk, submitted, stored in rows.iterator():
            *_, words = keys[case]
            if (text := cut_to_words(submitted, words) if words else submitted) != stored:
                found[keys[case]].append((len(text), pk))
    return found
