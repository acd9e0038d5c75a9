"""The real scoring job, which on its first attempt suspends its worker before storing anything."""

import signal
from unittest.mock import patch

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
