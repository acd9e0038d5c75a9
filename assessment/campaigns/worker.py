"""The Celery side of jobs."""

import logging
import threading
import time

from celery.signals import worker_ready
from django.db import DatabaseError, close_old_connections

from assessment.campaigns import jobs
from assessment.config.celery import app

SWEEP_SECONDS = 2
log = logging.getLogger(__name__)


def run_jobs() -> None:
    # One wake-up may stand for many jobs, which other workers can share.
    if jobs.claimable().count() > 1:
        jobs.wake_worker()
    while jobs.run_next():
        pass


def sweep() -> None:
    """Find the jobs whose wake-up was lost, or whose worker died."""
    while True:
        try:
            close_old_connections()
            if jobs.claimable().exists():
                jobs.wake_worker()
        except DatabaseError as error:
            log.warning("The database is unreachable: %s", error)
        time.sleep(SWEEP_SECONDS)


def start_sweeping(**_: object) -> None:
    threading.Thread(target=sweep, daemon=True).start()


app.task(run_jobs, name="run_jobs")
worker_ready.connect(start_sweeping)
