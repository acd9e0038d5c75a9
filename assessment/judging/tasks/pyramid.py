"""Building a pyramid, as the entries `scu:UID`. Edits go to a draft, which finishing publishes."""

import random
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
from django.db.models import Count, Max, OuterRef, Subquery

from assessment.accounts.models import Person
from assessment.campaigns.contents import model_summaries
from assessment.campaigns.protocol import Protocol
from assessment.judging import versions
from assessment.judging.models import SCU, Assignment, Change, Kind, Pyramid, Review
from assessment.judging.tasks.base import (
    Assignments,
    Entries,
    Note,
    Task,
    case_of,
    live_assignments,
    numbered,
    sentences_of,
    unfinished,
)
from assessment.judging.tasks.spans import check_contributors
from scoring.errors import InputError
from scoring.pyramid.structure import Contributor

Uid = Annotated[int, msgspec.Meta(ge=1, lt=10**9)]


class SCUEntry(msgspec.Struct, forbid_unknown_fields=True):
    label: Note
    contributors: list[Contributor]
    comment: Note = ""
    merged: list[Uid] = []
    split_from: Uid | None = None
    place: Annotated[float, msgspec.Meta(ge=-2e9, le=2e9)] | None = None


class BuildPyramid(Task):
    shapes = {"scu:": SCUEntry}
    reopens_on_edit = True

    def ready(self, waiting: Assignments, protocol: Protocol) -> Assignments:
        models = model_summaries().filter(case=OuterRef("case")).values("case")
        return (
            waiting.alias(models=Subquery(models.annotate(count=Count("pk")).values("count")))
            .filter(models__gte=protocol.models_per_set)
            .exclude(unfinished(Kind.WRITE, "case"))
        )

    def locked(self, assignment: Assignment) -> str:
        builder = versions.builder(assignment.case_id)
        return "" if builder == assignment else "An organizer has taken this pyramid over."

    def context(self, assignment: Assignment) -> dict[str, Any]:
        pyramid = versions.latest(case_of(assignment)) or self._first_draft(assignment)
        models = [model["text"] for model in pyramid.model_texts]
        reviews = live_assignments().filter(case=assignment.case_id, kind=Kind.REVIEW)
        objection = Review.objects.filter(assignment__in=reviews, approved=False).first()
        return {
            "models": models,
            "sentences": [sentences_of(assignment, text) for text in models],
            "next_uid": _highest_uid(assignment) + 1,
            "objection": objection.comment if objection else "",
        }

    def read(self, assignment: Assignment) -> Entries:
        pyramid = versions.latest(case_of(assignment))
        scus = pyramid.scus.values("uid", *SCUEntry.__struct_fields__) if pyramid else []
        return {f"scu:{scu.pop('uid')}": scu for scu in map(dict, scus)}

    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        draft = self._draft(assignment)
        entries: dict[int, SCUEntry | None] = numbered(changed, "scu")
        texts = [model["text"] for model in draft.model_texts]
        scus = []
        for uid, entry in entries.items():
            if entry is None:
                continue
            if uid == 0:
                raise InputError("SCUs are numbered from 1.")
            check_contributors(entry.contributors, texts)
            _check_one_for_each_model(entry.contributors, _imported(draft, uid))
            scus.append(SCU(pyramid=draft, uid=uid, **msgspec.to_builtins(entry)))
        draft.scus.filter(uid__in=entries).delete()
        SCU.objects.bulk_create(scus)

    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        scus = numbered(entries, "scu")
        unnamed = [f"SCU {uid} has no label." for uid, s in scus.items() if not s["label"].strip()]
        return unnamed if scus else ["The pyramid has no SCU yet."]

    def finish(self, assignment: Assignment, entries: Entries, person: Person) -> None:
        pyramid = versions.latest(case_of(assignment))
        if pyramid and pyramid.state == Pyramid.State.DRAFT:
            versions.publish(pyramid, person)

    def _first_draft(self, assignment: Assignment) -> Pyramid:
        summaries = model_summaries().filter(case=assignment.case_id).order_by("pk")
        models = [{"author": a, "text": t} for a, t in summaries.values_list("peer__code", "text")]
        # Shuffled, so that a model's place does not tell its author.
        random.Random(assignment.pk).shuffle(models)
        return Pyramid(case=case_of(assignment), version=1, model_texts=models)

    def _draft(self, assignment: Assignment) -> Pyramid:
        pyramid = versions.latest(case_of(assignment))
        if pyramid is None:
            pyramid = self._first_draft(assignment)
            pyramid.save()
        return pyramid if pyramid.state == Pyramid.State.DRAFT else versions.draft_from(pyramid)


def _highest_uid(assignment: Assignment) -> int:
    """Among all that were ever used: one that was deleted from a draft is only in the history."""
    stored = SCU.objects.filter(pyramid__case=assignment.case_id).aggregate(top=Max("uid"))["top"]
    changes = Change.objects.filter(
        assignment__case=assignment.case_id, assignment__kind=Kind.PYRAMID
    )
    edited = (
        uid for after in changes.values_list("after", flat=True) for uid in numbered(after, "scu")
    )
    return max([stored or 0, *edited])


def _imported(draft: Pyramid, uid: int) -> Iterable[list[Any]]:
    """The SCU's contributors in finished versions; lazy, as it is rarely needed."""
    finished = SCU.objects.filter(pyramid__case=draft.case_id, uid=uid).exclude(pyramid=draft)
    return finished.values_list("contributors", flat=True)


def _check_one_for_each_model(contributors: list[Contributor], known: Iterable[list[Any]]) -> None:
    for model, count in Counter(contributor.model for contributor in contributors).items():
        # A few of NIST's own SCUs break the rule, and must stay editable.
        if count > 1 and not any(
            sum(old["parts"][0]["model"] == model for old in stored) >= count for stored in known
        ):
            raise InputError(
                f"Model {model + 1} already contributes to this SCU. An SCU's weight is the "
                "number of models that express it, so add the text as a further part instead."
            )


TASK = BuildPyramid()
