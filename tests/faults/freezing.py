"""Jobs that suspend their worker on the first attempt, or keep it for good."""

import signal
import threading
from unittest.mock import patch

from django.db import transaction

from assessment.campaigns import jobs
from assessment.campaigns.locks import lock_campaign
from assessment.results import refresh


def score_case(job):
    atomic = refresh.transaction.atomic

    def frozen():
        if job.attempts == 1:
            # To this very thread: one sent to the process lets it run on into the transaction.
            signal.raise_signal(signal.SIGSTOP)
        return atomic()

    with patch.object(refresh, "transaction", atomic=frozen):
        refresh.score_case(job)


@transaction.atomic
def publish(job):
    jobs.hold(job)
    lock_campaign(job.campaign)
    if job.attempts == 1:
        signal.raise_signal(signal.SIGSTOP)


def endless(job):
    threading.Event().wait()
