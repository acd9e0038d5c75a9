"""The assignments that a campaign has, and where an imported judgment goes among them."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Sum

from assessment.campaigns.models import Case, Summary
from assessment.exchange.importing.changes import Changes, Judgment
from assessment.judging.models import Assignment, Purpose, lasting_assignments

FIRST_SLOT_BESIDE_A_PLAN = 1000
"""The planner cannot see hidden rows, so they keep clear of the slots that it hands out."""


def activity(case_ids: Collection[int]) -> dict[int, int]:
    """For each case, a number that rises with every change that a person makes to its work."""
    edited = Assignment.objects.filter(case__in=case_ids, changed_at__isnull=False).values_list(
        "case"
    )
    return dict.fromkeys(case_ids, 0) | dict(edited.annotate(Sum("revision")))


class Work:
    """Reads a case at a time, so callers go case by case."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self._case: Case | None = None
        self._rows: dict[tuple[str, int | None], list[Assignment]] = {}
        self._placed: dict[tuple[str, int], int] = {}

    def on(self, kind: str, case: Case, summary: Summary | None = None) -> list[Assignment]:
        """The item's regular assignments, also those archived with their material."""
        if case is not self._case:
            self.changes.pulse()
            self._case, self._rows, self._placed = case, defaultdict(list), {}
            stored = lasting_assignments().filter(case=case.pk, purpose=Purpose.REGULAR)
            for row in stored if case.pk else ():
                self._rows[row.kind, row.summary_id].append(row)
        if summary and not summary.pk:
            return []
        return self._rows[kind, summary.pk if summary else None]

    def earlier(self, judgment: Judgment) -> Assignment | None:
        """The assignment that this judgment became in an earlier import, if any."""
        rows = [r for r in self.on(judgment.kind, judgment.case, judgment.summary) if r.started]
        own = [row for row in rows if row.assessor_id == judgment.assessor.pk]
        return min(own, key=lambda row: row.archived, default=None) or next(
            (row for row in rows if row.batch_id and row.revision and self._was_handed_on(row)),
            None,
        )

    def _was_handed_on(self, row: Assignment) -> bool:
        """Imported work that reopens can be given to someone who signs in."""
        people = self.changes.people.values()
        return any(person.pk == row.assessor_id and person.email for person in people)

    def place(self, judgment: Judgment) -> None:
        """Give it a slot. One planned assignment that nobody has touched gives way."""
        changes, subject = self.changes, judgment.summary or judgment.case
        rows = [
            r for r in self.on(judgment.kind, judgment.case, judgment.summary) if not r.archived
        ]
        key = judgment.kind, id(subject)
        first = FIRST_SLOT_BESIDE_A_PLAN if subject.pk else 0
        judgment.slot = max([first, self._placed.get(key, 0), *(row.slot + 1 for row in rows)])
        self._placed[key] = judgment.slot + 1
        planned = [row for row in rows if not row.started]
        own = [
            row
            for row in planned
            if judgment.assessor.pk and row.assessor_id == judgment.assessor.pk
        ]
        if planned:
            giving_way = own[0] if own else max(planned, key=lambda row: row.slot)
            changes.displaced.append(giving_way.pk)
            self._rows[judgment.kind, giving_way.summary_id].remove(giving_way)
        # Even a hidden row would keep a person who signs in from being given the same item.
        is_late = bool(subject.pk and judgment.assessor.email)
        (changes.late_judgments if is_late else changes.judgments).append(judgment)

    def has_begun(self, case: Case) -> bool:
        """Whether anyone has worked on the case here. If not, that must hold until the end."""
        if case.pk and activity([case.pk])[case.pk]:
            return True
        self.require_undisturbed(case)
        return False

    def require_undisturbed(self, case: Case) -> None:
        if case.pk and case.pk not in self.changes.undisturbed:
            self.changes.undisturbed |= activity([case.pk])
