"""Versions of a pyramid, and what a new one means for the peers matched against the last."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet

from assessment.accounts.models import Person
from assessment.campaigns.models import Case
from assessment.config.prepared import prepared
from assessment.judging import history
from assessment.judging.models import (
    SCU,
    Annotation,
    Assignment,
    Kind,
    Match,
    Purpose,
    Pyramid,
    Status,
)
from assessment.judging.tasks.base import Entries, live_assignments
from scoring.pyramid.structure import UNMATCHED


@prepared
def _current(case: Case | int | None) -> QuerySet[Pyramid]:
    return Pyramid.objects.filter(case=case, state=Pyramid.State.CURRENT)


def current(case: Case | int | None) -> Pyramid:
    (pyramid,) = _current(case)
    return pyramid


def has_current() -> Exists:
    """Whether the outer row's case has a finished pyramid."""
    return Exists(Pyramid.objects.filter(case=OuterRef("case"), state=Pyramid.State.CURRENT))


def latest(case: Case) -> Pyramid | None:
    """The draft if there is one, else the current version."""
    return case.pyramids.exclude(state=Pyramid.State.EARLIER).order_by("-version").first()


def builder(case_id: int | None) -> Assignment | None:
    """The one assignment through which the pyramid changes: an organizer's, once taken over."""
    building = live_assignments().filter(case=case_id, kind=Kind.PYRAMID)
    return building.filter(purpose=Purpose.ADJUDICATION).first() or building.first()


def for_screen(pyramid: Pyramid) -> dict[str, Any]:
    return {
        "version": pyramid.version,
        "models": [model["text"] for model in pyramid.model_texts],
        "scus": list(
            pyramid.scus.order_by("uid").values("uid", "label", "comment", "contributors", "place")
        ),
    }


def draft_from(pyramid: Pyramid) -> Pyramid:
    last = Pyramid.with_staged.filter(case=pyramid.case_id).aggregate(last=Max("version"))["last"]
    draft = Pyramid.objects.create(
        case_id=pyramid.case_id, version=last + 1, model_texts=pyramid.model_texts
    )
    scus = list(pyramid.scus.all())
    for scu in scus:
        scu.pk, scu.pyramid = None, draft
    SCU.objects.bulk_create(scus)
    return draft


def successors(scus: Iterable[SCU]) -> dict[int, int]:
    """For each uid that lives on in these SCUs, merged or not, the uid that it has now."""
    own = {scu.uid: scu for scu in scus}
    merged = {old: uid for uid, scu in own.items() for old in scu.merged}
    return merged | {uid: uid for uid in [UNMATCHED, *own]}


def publish(draft: Pyramid, person: Person) -> None:
    """Make a draft the current version, and carry the matches over to it."""
    previous = Pyramid.objects.filter(case=draft.case_id, state=Pyramid.State.CURRENT).first()
    if previous:
        previous.state = Pyramid.State.EARLIER
        previous.save(update_fields=["state"])
    draft.state = Pyramid.State.CURRENT
    draft.save(update_fields=["state"])
    if previous is None:
        return
    scus = list(draft.scus.all())
    now = successors(scus)
    known = {now.get(uid) for uid in previous.scus.values_list("uid", flat=True)}
    added = [scu for scu in scus if scu.uid not in known]
    origins = {scu.uid: now.get(scu.split_from or -1) for scu in added}
    # A piece of an SCU can only be in peers that had the whole; anything else may be in any peer.
    origins = {uid: origin if origin in known else None for uid, origin in origins.items()}
    annotations = previous.annotations.filter(
        assignment__in=live_assignments().filter(case=draft.case_id)
    )
    for annotation in annotations.select_related("assignment").prefetch_related("matches"):
        _carry_over(annotation, draft, now, origins, person)


def _carry_over(
    annotation: Annotation,
    pyramid: Pyramid,
    now: dict[int, int],
    origins: dict[int, int | None],
    person: Person,
) -> None:
    old = list(annotation.matches.all())
    carried: dict[int, Match] = {}
    for match in old:
        # The text that matched a deleted SCU stays marked, as matching nothing.
        uid = now.get(match.uid, UNMATCHED)
        into = carried.setdefault(uid, Match(annotation=annotation, uid=uid, contributors=[]))
        into.contributors += [c for c in match.contributors if c not in into.contributors]
        into.comment = "\n".join(filter(None, [into.comment, match.comment]))

    assignment = annotation.assignment
    before = match_entries(annotation, old)
    after = before
    if any(now.get(match.uid) != match.uid for match in old):
        annotation.matches.all().delete()
        Match.objects.bulk_create(carried.values())
        if assignment.status == Status.DONE and set(carried) <= {UNMATCHED}:
            annotation.nothing_matches = True
        after = match_entries(annotation, carried.values())

    pending = {now[uid] for uid in annotation.recheck if uid in now}
    affected = {uid for uid, origin in origins.items() if origin in (None, *carried, *pending)}
    annotation.recheck = sorted(pending | affected)
    annotation.pyramid = pyramid
    annotation.save()
    # A new revision keeps a screen that still shows the old SCUs from finishing unawares.
    if affected or after != before:
        if affected:
            assignment.status = Status.OPEN
        note = f"The pyramid changed to version {pyramid.version}"
        history.record(assignment, person, before, history.difference(before, after), note=note)


def match_entries(annotation: Annotation, matches: Iterable[Match]) -> Entries:
    entries: Entries = {
        f"match:{match.uid}": {"contributors": match.contributors, "comment": match.comment}
        for match in matches
    }
    return entries | ({"nothing": True} if annotation.nothing_matches else {})
