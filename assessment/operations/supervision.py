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
log = logging.getLogger(__name__)


def die_with_parent(lifeline: int) -> None:
    def watch() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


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
        self.process = subprocess.Popen(
            [sys.executable, sys.argv[0], "worker", f"--lifeline={self.lifeline}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[self.lifeline],
            # Ctrl+C is for the parent, which stops things in order.
            process_group=0,
        )

    def stop(self) -> None:
        """A job that takes too long to finish is run again after the next start."""
        if self.process:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(GRACE_SECONDS)
            self.process.kill()
            self.process.wait()
