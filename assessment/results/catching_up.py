"""Waiting for the scores as of one moment, which come even while people go on judging."""

import time

from django.conf import settings

from assessment.campaigns.models import Campaign
from assessment.results.models import ScoreSheet
from assessment.results.refresh import refresh, revisions_of, signatures

STALE = "The scores are being brought up to date. Try again in a moment."


class Moment:
    """The campaign's cases as they are now."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.revisions = campaign, revisions_of(campaign)

    def is_scored(self) -> bool:
        sheets = ScoreSheet.objects.filter(case__campaign=self.campaign)
        rows = sheets.values_list("case", "scorer", "signature", "revision")
        scored = {(case, name, signed): revision for case, name, signed, revision in rows}
        still_there = self.revisions.keys() & revisions_of(self.campaign).keys()
        return all(
            scored.get((case, *scorer), -1) >= self.revisions[case]
            for scorer in signatures(self.campaign).items()
            for case in still_there
        )


def wait_for_scores(campaign: Campaign) -> str:
    """Empty once they hold all that was done before this call; else why they do not."""
    moment, deadline = Moment(campaign), time.monotonic() + settings.SCORES_WAIT_SECONDS
    while (progress := refresh(campaign)).stale and not moment.is_scored():
        if not progress.running or time.monotonic() >= deadline:
            return f"Scoring failed: {progress.failed[0].error}" if progress.failed else STALE
        time.sleep(0.25)
    return ""
