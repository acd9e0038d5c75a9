"""Storing an import: hidden rows in short transactions, then one commit that publishes them."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any

import msgspec
from django.db.models import Model
from django.utils import timezone

from assessment.accounts.models import Person
from assessment.campaigns.models import Batch, Campaign, Case, Membership, Role, Staged
from assessment.campaigns.setup import lock_campaign
from assessment.exchange import rows, schema
from assessment.exchange.importing.changes import Changes, Judgment
from assessment.exchange.importing.scores import Sheet
from assessment.exchange.importing.work import activity
from assessment.exchange.lease import STAGED_SCORES, Lease, Progress
from assessment.judging.models import SCU, Annotation, Assignment, Match, Pyramid, Rating, Status
from assessment.planning.moving import withdraw
from assessment.results.models import ScoreSheet
from assessment.results.table import UPLOADED
from scoring.errors import InputError
from scoring.pyramid.structure import UNMATCHED

CHANGED_MEANWHILE = "{} while the files were being imported, so nothing was. Import them again."


class Storing:
    def __init__(self, changes: Changes, sheets: list[Sheet], lease: Lease, progress: Progress):
        self.changes, self.sheets, self.lease, self.progress = changes, sheets, lease, progress
        self.total = sum(map(len, [*changes.new.values(), changes.judgments, sheets])) or 1
        self.done = 0
        self.newcomers = {code: p for code, p in changes.people.items() if p.pk is None}
        self.touched = [pk for target in changes.touched if (pk := changes.cases[target].pk)]
        self.batch = Batch(campaign=changes.campaign)

    def stage(self) -> None:
        changes, lease = self.changes, self.lease
        lease.insert([self.batch])
        lease.add_people(changes.new[Person])
        for model in schema.campaign_models():
            for group in self._counted(changes.new[model]):
                lease.insert(map(self._in_batch, group))
        lease.insert(self._in_batch(row) for row, _ in changes.pyramids)
        lease.insert(
            SCU(pyramid=row, **msgspec.to_builtins(scu))
            for row, pyramid in changes.pyramids
            for scu in pyramid.scus
        )
        for judgments in self._counted(changes.judgments):
            self._write_judgments(judgments)
        for sheets in self._counted(self.sheets, 20):
            lease.insert(sheet.row(changes.all_peers) for sheet in sheets)

    def publish(self, also: Callable[[], None]) -> None:
        changes, campaign = self.changes, self.changes.campaign
        with self.lease.step():
            self._check_undisturbed()
            also()
            for ids in rows.in_groups(changes.displaced, 10_000):
                withdraw(campaign, Assignment.objects.filter(pk__in=ids))
            for row in changes.dropped:
                row.delete()
            for (_, names), edited in changes.edits.items():
                rows.update(edited, names)
            for late in changes.late.values():
                self.lease.insert(late)
            self._write_judgments(changes.late_judgments)
            self._number_versions()
            self._swap_sheets()
            Membership.objects.bulk_create(
                Membership(campaign=campaign, person=person, role=Role.ASSESSOR, code=code)
                for code, person in self.newcomers.items()
            )
            for ids in rows.in_groups(self.touched):
                Case.touch(pk__in=ids)
            if changes.protocol != campaign.protocol:
                Case.touch(campaign=campaign)
            campaign.protocol, campaign.published = changes.protocol, True
            new_fields = [] if changes.exists else ["name", "language"]
            campaign.save(update_fields=["protocol_data", "published", *new_fields])
            implied = campaign.protocol_data if changes.protocol_is_implied else None
            self.lease.intake.update(newcomers=[], implied_protocol=implied)
            Batch.objects.filter(pk=self.batch.pk).update(published=True)

    def _counted(self, items: Iterable[Any], size: int = rows.ROWS_AT_ONCE) -> Iterator[list[Any]]:
        for group in rows.in_groups(items, size):
            self.progress("Storing", 100 * self.done // self.total)
            yield group
            self.done += len(group)

    def _in_batch(self, row: Model) -> Model:
        if isinstance(row, Staged):
            row.batch_id = self.batch.pk
        return row

    def _write_judgments(self, judgments: list[Judgment]) -> None:
        now = timezone.now()
        written = [(self._assignment(judgment, now), judgment) for judgment in judgments]
        self.lease.insert(assignment for assignment, _ in written)
        self.lease.insert(
            Rating(assignment_id=assignment.pk, metric=metric, value=value)
            for assignment, judgment in written
            for metric, value in (judgment.ratings or {}).items()
        )
        annotated = [(row.pk, *each.annotation) for row, each in written if each.annotation]
        self.lease.insert(
            Annotation(
                assignment_id=pk,
                pyramid=pyramid,
                text=annotation.text,
                nothing_matches=all(match.uid == UNMATCHED for match in annotation.matches),
            )
            for pk, pyramid, annotation in annotated
        )
        self.lease.insert(
            Match(annotation_id=pk, **msgspec.to_builtins(match))
            for pk, _, annotation in annotated
            for match in annotation.matches
        )

    def _assignment(self, judgment: Judgment, now: datetime) -> Assignment:
        case = judgment.case
        case.campaign_id = self.changes.campaign.pk
        case.document_set.topic_id = case.document_set.topic_id or case.document_set.topic.pk
        return Assignment.of(
            judgment.kind,
            case,
            judgment.summary.pk if judgment.summary else None,
            batch_id=self.batch.pk,
            assessor_id=judgment.assessor.pk,
            slot=judgment.slot,
            flag=judgment.flag,
            status=Status.DONE,
            finished_at=now,
        )

    def _check_undisturbed(self) -> None:
        campaign = Campaign(pk=self.changes.campaign.pk)
        lock_campaign(campaign)
        if campaign.protocol != self.changes.campaign.protocol:
            raise InputError(CHANGED_MEANWHILE.format("The protocol changed"))
        for expected in map(dict, rows.in_groups(self.changes.undisturbed.items())):
            if activity(list(expected)) != expected:
                raise InputError(CHANGED_MEANWHILE.format("Someone judged what was to be replaced"))

    def _number_versions(self) -> None:
        for target, versions in self.changes.versions.items():
            current = self.changes.current[target]
            # The current one steps aside first, as it may be the only one that moves.
            stored = [row for row in versions if row.state == Pyramid.State.CURRENT]
            Pyramid.with_staged.filter(pk__in=[row.pk for row in stored]).update(
                state=Pyramid.State.EARLIER, version=0
            )
            for number, row in enumerate(versions, 1):
                state = Pyramid.State.EARLIER if row in stored else row.state
                state = Pyramid.State.CURRENT if row is current else state
                Pyramid.with_staged.filter(pk=row.pk).update(version=number, state=state)

    def _swap_sheets(self) -> None:
        staged = ScoreSheet.objects.filter(
            case__campaign=self.changes.campaign, scorer=STAGED_SCORES
        )
        ScoreSheet.objects.filter(case__in=staged.values("case"), scorer=UPLOADED).delete()
        staged.update(scorer=UPLOADED)
