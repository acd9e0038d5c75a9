"""Keeping the stored scores up to date, a case at a time."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import transaction
from django.db.models.functions import Now

from assessment.campaigns import jobs
from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Campaign, Case, Job
from assessment.results.models import ScoreSheet
from assessment.results.scorers import SCORERS
from assessment.results.scorers.base import Scored, Scorer


@dataclass(frozen=True)
class Progress:
    """Counted in jobs: two for each case, where a slow scorer applies."""

    done: int
    total: int
    failed: list[Job]

    @property
    def stale(self) -> bool:
        return self.done < self.total

    @property
    def running(self) -> bool:
        return self.done + len(self.failed) < self.total


def signatures(campaign: Campaign) -> dict[str, str]:
    """Of the scorers that apply to the campaign, by name."""
    every = {name: scorer.signature(campaign) for name, scorer in SCORERS.items()}
    return {name: signature for name, signature in every.items() if signature}


def refresh(campaign: Campaign) -> Progress:
    """Queue a job for whatever is stale, and say how far scoring has come. Waits for nothing."""
    wanted = signatures(campaign)
    revisions = dict(live_cases(campaign).order_by().values_list("pk", "revision"))
    sheets = ScoreSheet.objects.filter(case__campaign=campaign)
    fresh = set(sheets.values_list("case", "scorer", "signature", "revision"))
    done, total, failed = 0, 0, []
    for priority, action in enumerate((score_case, score_case_slowly), start=1):
        names = [name for name in wanted if action_of(SCORERS[name]) is action]
        stale = {
            str(case): revision
            for case, revision in revisions.items()
            if any((case, name, wanted[name], revision) not in fresh for name in names)
        }
        if names:
            total += len(revisions)
            done += len(revisions) - len(stale)
        failed += _queue(campaign, action, stale, priority)
    return Progress(done, total, failed)


def _queue(
    campaign: Campaign, action: jobs.Action, stale: dict[str, int], priority: int
) -> list[Job]:
    """Give each stale case a job. One that failed on this very revision waits for a retry."""
    known = campaign.jobs.filter(action=jobs.action_name(action))
    failed, taken, outdated = [], set(), []
    for job in known.exclude(status=Job.Status.DONE):
        if job.status == Job.Status.FAILED and job.revision != stale.get(job.subject):
            outdated.append(job.pk)
            continue
        taken.add(job.subject)
        failed += [job] if job.status == Job.Status.FAILED else []
    due = {subject: revision for subject, revision in stale.items() if subject not in taken}
    if due or outdated:
        with transaction.atomic():
            (known.filter(status=Job.Status.DONE) | known.filter(pk__in=outdated)).delete()
            jobs.enqueue(campaign, action, due, priority)
    return failed


def action_of(scorer: Scorer) -> jobs.Action:
    return score_case_slowly if scorer.slow else score_case


def under_way(campaign: Campaign, action: jobs.Action) -> bool:
    return campaign.jobs.filter(
        action=jobs.action_name(action), status__in=jobs.UNFINISHED
    ).exists()


def failed_scorers(campaign: Campaign) -> set[str]:
    failed = set(campaign.jobs.filter(status=Job.Status.FAILED).values_list("action", flat=True))
    return {name for name, one in SCORERS.items() if jobs.action_name(action_of(one)) in failed}


def wait_for_scoring(job: Job) -> None:
    """Until other workers have ended the quick scoring that was queued before this job."""
    earlier = job.campaign.jobs.filter(action=jobs.action_name(score_case), pk__lt=job.pk)
    while earlier.filter(status=Job.Status.RUNNING, lease_until__gt=Now()).exists():
        time.sleep(0.05)


def score_case(job: Job) -> None:
    _score(job, [scorer for scorer in SCORERS.values() if not scorer.slow])


def score_case_slowly(job: Job) -> None:
    _score(job, [scorer for scorer in SCORERS.values() if scorer.slow])


def _score(job: Job, scorers: list[Scorer]) -> None:
    # The revision is read before the input, so a change in between leaves the sheet stale.
    case = Case.objects.select_related("campaign").filter(pk=int(job.subject)).first()
    if case:
        update_sheets(job, case, scorers)


def update_sheets(job: Job, case: Case, scorers: Iterable[Scorer]) -> None:
    known = {sheet.scorer: sheet for sheet in case.sheets.defer("values")}
    updates = {}
    for scorer in scorers:
        if signature := scorer.signature(case.campaign):
            updates[scorer.name] = _update(case, scorer, signature, known.get(scorer.name))
    with transaction.atomic():
        jobs.hold(job)
        new = [ScoreSheet(case=case, scorer=name) for name in updates if name not in known]
        ScoreSheet.objects.bulk_create(new, ignore_conflicts=True)
        for name, update in updates.items():
            older = case.sheets.filter(scorer=name, revision__lte=case.revision)
            if "values" not in update:
                older = older.filter(fingerprint=update["fingerprint"])
            older.update(revision=case.revision, **update)


def _update(case: Case, scorer: Scorer, signature: str, sheet: ScoreSheet | None) -> dict[str, Any]:
    given = scorer.read(case)
    fingerprint = hashlib.sha256(msgspec.json.encode([signature, given])).hexdigest()
    if sheet and sheet.fingerprint == fingerprint:
        return {"fingerprint": fingerprint}
    values = by_metric(scorer.score(case, given))
    return {"fingerprint": fingerprint, "signature": signature, "values": values}


def by_metric(scored: Iterable[Scored]) -> dict[str, list[list[Any]]]:
    """In the shape of `ScoreSheet.values`."""
    values = defaultdict(list)
    for peer_id, metrics, model, assessor in scored:
        whose = [model, assessor] if assessor else [model] * bool(model)
        for metric, value in metrics.items():
            values[metric].append([peer_id, value, *whose])
    return values
