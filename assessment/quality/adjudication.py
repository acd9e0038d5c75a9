"""An organizer's last word on a judgment, and the way back to an earlier revision."""

from django.db import transaction

from assessment.accounts.models import Person
from assessment.campaigns.models import Case
from assessment.judging import counted, history, saving, versions
from assessment.judging.models import Annotation, Assignment, Kind, Purpose, Status
from assessment.judging.tasks.base import Entries, case_of, live_assignments
from assessment.planning.needs import JUDGING
from scoring.errors import InputError


def judgments_of(assignment: Assignment) -> list[Assignment]:
    """All that judge the same item, an adjudication last."""
    same = Assignment.objects.filter(item=assignment.item, archived=False)
    same |= Assignment.objects.filter(pk=assignment.pk)
    return sorted(
        same.select_related("assessor", "campaign", "summary", "model"),
        key=lambda one: (Purpose.values.index(one.purpose), one.slot),
    )


@transaction.atomic
def adjudicate(
    source: Assignment, organizer: Person, finish: bool
) -> tuple[Assignment, saving.Receipt]:
    """Start the item's adjudication from a judgment. Once finished, it alone is scored."""
    saving.lock_topics(source.topic_id)
    source.refresh_from_db()
    if source.kind not in JUDGING:
        raise InputError("Only matches, grades and ratings are adjudicated.")
    if source.archived or not source.started:
        raise InputError("Start from a judgment that has been made and is not archived.")
    entries = _answers(source) if source.kind == Kind.RATE else saving.entries_of(source)
    adjudication = _adjudication_for(source, organizer)
    note = f"Started from the judgment of {source.assessor or 'an unnamed assessor'}"
    return adjudication, saving.replace(adjudication, organizer, entries, note, finish)


def _answers(source: Assignment) -> Entries:
    """Imported ratings may be off the scale, or shared out among assessors by question."""
    others = counted.finished().filter(item=source.item).order_by("-purpose")
    asked = {f"answer:{q.metric}": q for q in source.campaign.protocol.questions}
    return {
        key: value
        for rating in [*others, source]
        for key, value in saving.entries_of(rating).items()
        if key in asked and asked[key].low <= value <= asked[key].high
    }


def _adjudication_for(source: Assignment, organizer: Person) -> Assignment:
    made_on = Annotation.objects.values("text", "pyramid_id", "recheck")
    basis = made_on.filter(assignment=source).first()
    earlier = live_assignments().filter(item=source.item, purpose=Purpose.ADJUDICATION).first()
    if earlier:
        if earlier.assessor == organizer and made_on.filter(assignment=earlier).first() == basis:
            return earlier
        withdraw_adjudication(earlier)
    adjudication = _open(Kind(source.kind), case_of(source), organizer, source)
    if basis:
        # Offsets hold only for the text and the version that the source was made on.
        Annotation.objects.create(assignment=adjudication, **basis)
        history.record(adjudication, organizer, {}, {}, note="Opened for adjudication")
    return adjudication


def _open(kind: Kind, case: Case, organizer: Person, like: Assignment | None = None) -> Assignment:
    ids = (like.summary_id, like.model_id) if like else (None, None)
    assignment = Assignment.of(
        kind, case, *ids, purpose=Purpose.ADJUDICATION, assessor=organizer, status=Status.OPEN
    )
    assignment.save()
    return assignment


@transaction.atomic
def withdraw_adjudication(adjudication: Assignment) -> None:
    """Archive it, so that the assessors' judgments count again."""
    if adjudication.purpose != Purpose.ADJUDICATION or adjudication.kind not in JUDGING:
        raise InputError("Only an adjudication can be withdrawn.")
    saving.lock_topics(adjudication.topic_id)
    stored = Assignment.objects.filter(pk=adjudication.pk)
    stored.update(archived=True, archived_with_material=False)
    Case.touch(pk=adjudication.case_id)


@transaction.atomic
def take_over_pyramid(case: Case, organizer: Person) -> Assignment:
    """From now on the organizer revises it; the builder's versions and history stay."""
    topic = case.document_set.topic
    saving.lock_topics(topic.pk)
    if topic.archived or versions.latest(case) is None:
        raise InputError("This set has no pyramid to revise, or its topic is archived.")
    builder = versions.builder(case.pk)
    if builder and builder.assessor == organizer:
        return builder
    if builder and builder.purpose == Purpose.ADJUDICATION:
        Assignment.objects.filter(pk=builder.pk).update(archived=True)
    elif builder and builder.status != Status.DONE:
        raise InputError(
            "The pyramid is being worked on. Move that assignment to yourself instead."
        )
    return _open(Kind.PYRAMID, case, organizer)


@transaction.atomic
def restore(assignment: Assignment, organizer: Person, revision: int) -> saving.Receipt:
    """Make a judgment what it was at a revision, as one more step in its history."""
    saving.lock_topics(assignment.topic_id)
    assignment.refresh_from_db()
    if not 0 <= revision < assignment.revision:
        raise InputError(f"This judgment has no earlier revision {revision}.")
    entries = history.entries_at(assignment, saving.entries_of(assignment), revision)
    then = assignment.changes.filter(revision=revision).first()
    was_done = then.status == Status.DONE if then else bool(entries and assignment.finished_at)
    return saving.replace(assignment, organizer, entries, f"Restored revision {revision}", was_done)
