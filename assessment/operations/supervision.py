"""Keeps a worker running beside the web server, and no process running after it.

Each child holds the reading end of one pipe, the lifeline, and only the parent its writing end. So
the children learn at once of the parent's death, even by `kill -9`.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

RESTART_SECONDS = 3
GRACE_SECONDS = 5
MOST_RELIEF = 2
log = logging.getLogger(__name__)


def die_with_parent(lifeline: int) -> None:
    def watch() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _start_worker(lifeline: int, *flags: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, sys.argv[0], "worker", f"--lifeline={lifeline}", *flags],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=[lifeline],
        # Ctrl+C is for the parent, which stops things in order.
        process_group=0,
    )


class Relief:
    """Further workers, which end by themselves."""

    def __init__(self) -> None:
        self.lifeline, self.held_end = os.pipe()
        self.processes: list[subprocess.Popen[bytes]] = []

    def call(self) -> None:
        self.processes = [process for process in self.processes if process.poll() is None]
        if len(self.processes) < MOST_RELIEF:
            self.processes.append(_start_worker(self.lifeline, "--relief"))


class KeptWorker:
    def __init__(self, lifeline: int) -> None:
        self.lifeline = lifeline
        self.process: subprocess.Popen[bytes] | None = None
        self.started = 0.0

    def keep_running(self) -> None:
        if self.process:
            if self.process.poll() is None or time.monotonic() < self.started + RESTART_SECONDS:
                return
            log.warning("The worker has stopped. Starting another.")
        self.started = time.monotonic()
        self.process = _start_worker(self.lifeline)

    def stop(self) -> None:
        """A job that takes too long to finish is run again after the next start."""
        if self.process:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(GRACE_SECONDS)
            self.process.kill()
            self.process.wait()
