"""Matching a peer against the pyramid: `match:UID` entries, or `nothing` if no SCU is in it."""

from datetime import datetime
from functools import lru_cache
from typing import Any

import msgspec
from django.db.models import Exists, OuterRef, QuerySet

from assessment.accounts.models import Person
from assessment.campaigns.protocol import Protocol
from assessment.config.prepared import Update, first, insert, prepared, prepared_update
from assessment.judging import versions
from assessment.judging.models import Annotation, Assignment, Kind, Match, Pyramid, Status
from assessment.judging.tasks.base import (
    Assignments,
    Entries,
    Note,
    Task,
    live_assignments,
    numbered,
    sentences_of,
    text_of,
)
from assessment.judging.tasks.spans import check_contributors
from scoring.errors import InputError
from scoring.pyramid.score import PyramidScorer
from scoring.pyramid.structure import UNMATCHED, Contributor


class MatchEntry(msgspec.Struct, forbid_unknown_fields=True):
    contributors: list[Contributor]
    comment: Note = ""


class MatchPeer(Task):
    shapes = {"match:": MatchEntry, "nothing": bool}
    opens_others = False

    def ready(self, waiting: Assignments, protocol: Protocol) -> Assignments:
        if protocol.review_pyramids:
            reviews = live_assignments().filter(case=OuterRef("case"), kind=Kind.REVIEW)
            waiting = waiting.filter(Exists(reviews.filter(status=Status.DONE)))
        return waiting.filter(versions.has_current())

    def edition(self, assignment: Assignment) -> int:
        return first(_version_until_annotated(assignment.case_id, assignment)) or 0

    def context(self, assignment: Assignment) -> dict[str, Any]:
        annotation = self.annotation(assignment)
        return {
            "text": annotation.text,
            "sentences": sentences_of(assignment, annotation.text),
            **_shown(annotation.pyramid, annotation.pyramid.created_at),
            "recheck": annotation.recheck,
        }

    def read(self, assignment: Assignment) -> Entries:
        if not assignment.started:
            return {}
        annotation = self.annotation(assignment)
        return versions.match_entries(annotation, _matches(assignment.pk))

    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        annotation = self.annotation(assignment)
        annotation.nothing_matches = bool(changed.get("nothing"))
        if annotation._state.adding:
            insert(annotation)
        elif "nothing" in changed:
            annotation.save(update_fields=["nothing_matches"])
        entries: dict[int, MatchEntry | None] = numbered(changed, "match")
        marked = {uid: entry for uid, entry in entries.items() if entry}
        uids = _shown(annotation.pyramid, annotation.pyramid.created_at)["worth"].keys()
        if unknown := set(marked) - {UNMATCHED, *uids}:
            raise InputError(f"The pyramid has no SCU {min(unknown)}; it may have just changed.")
        for entry in marked.values():
            check_contributors(entry.contributors, [annotation.text])
        if replaced := [uid for uid in entries if f"match:{uid}" in before]:
            Match.objects.filter(annotation=annotation, uid__in=replaced).delete()
        rows = {uid: msgspec.to_builtins(entry) for uid, entry in marked.items()}
        insert(*(Match(annotation=annotation, uid=uid, **row) for uid, row in rows.items()))

    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        matched = bool(set(numbered(entries, "match")) - {UNMATCHED})
        if matched and entries.get("nothing"):
            return ["SCUs are marked, yet “Nothing matches” is chosen."]
        if not matched and not entries.get("nothing"):
            return ["Mark the SCUs that the summary expresses, or choose “Nothing matches”."]
        return []

    def finish(self, assignment: Assignment, entries: Entries, person: Person) -> None:
        _clear_recheck(assignment)

    def annotation(self, assignment: Assignment) -> Annotation:
        """The stored annotation, or an unsaved one on the current pyramid."""
        return (first(_stored(assignment)) if assignment.started else None) or Annotation(
            assignment=assignment,
            pyramid=versions.current(assignment.case_id),
            text=text_of(assignment.summary),
        )


@lru_cache(maxsize=200)
def _shown(pyramid: Pyramid, created_at: datetime) -> dict[str, Any]:
    """A finished pyramid never changes. Its time is in the key, as a restore lets ids recur."""
    shown = versions.for_screen(pyramid)
    models = {
        scu["uid"]: [each["parts"][0]["model"] for each in scu["contributors"]]
        for scu in shown["scus"]
    }
    scorer = PyramidScorer(models, len(shown["models"]))
    # What each SCU adds to the modified score, so that the screen can keep a running one.
    return {"pyramid": shown, "worth": {uid: scorer.modified([uid]) for uid in models}}


@prepared_update
def _clear_recheck(assignment: Assignment) -> Update:
    return Annotation.objects.filter(assignment=assignment), {"recheck": []}


@prepared
def _version_until_annotated(case: int | None, assignment: Assignment) -> QuerySet[Pyramid, int]:
    current = Pyramid.objects.filter(case=case, state=Pyramid.State.CURRENT)
    annotated = Exists(Annotation.objects.filter(assignment=assignment))
    return current.exclude(annotated).values_list("version", flat=True)


@prepared
def _stored(assignment: Assignment) -> QuerySet[Annotation]:
    return Annotation.objects.select_related("pyramid").filter(assignment=assignment)


@prepared
def _matches(annotation: int) -> QuerySet[Match]:
    return Match.objects.filter(annotation=annotation)


TASK = MatchPeer()
