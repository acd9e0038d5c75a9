"""Takes the write lock as soon as it is free.

SQLite's own waiting sleeps for longer and longer, up to 100 ms at a time, so a save would miss the
short gaps between the transactions of an import or of other assessors.
"""

import sqlite3
import threading
import time

from django.db.backends.sqlite3 import base

PATIENCE_SECONDS = 30
POLL_SECONDS = 0.001
_head_of_the_line = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        self.connection.execute("PRAGMA busy_timeout = 0")
        deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            with _head_of_the_line, self.wrap_database_errors:
                self._begin_by(deadline)
        finally:
            self.connection.execute(f"PRAGMA busy_timeout = {PATIENCE_SECONDS * 1000}")

    def _begin_by(self, deadline: float) -> None:
        while True:
            try:
                self.connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                busy = error.sqlite_errorname.startswith("SQLITE_BUSY")
                if not busy or time.monotonic() > deadline:
                    raise
            time.sleep(POLL_SECONDS)
