"""A backup of SQLite is a database file."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection

from assessment.config.migrating import copy_sqlite, sqlite_file
from assessment.config.outages import damaged
from scoring.errors import InputError

SUFFIX = ".sqlite3"
MAGIC = b"SQLite format 3"

write = copy_sqlite


def migrations_in(path: Path) -> list[tuple[str, str]]:
    if sqlite_file().exists() and path.samefile(sqlite_file()):
        raise InputError("This is the database itself, not a backup of it.", str(path))
    try:
        with _opened(path) as backup:
            (verdict,) = backup.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
            backup.execute("SELECT count(*) FROM campaigns_campaign")
            return backup.execute("SELECT app, name FROM django_migrations").fetchall()
    except sqlite3.DatabaseError as error:
        raise InputError(f"This is not a whole backup of Mastaba: {error}.", str(path)) from None


def replace(path: Path, copy: Path) -> None:
    connection.close()
    copied = not _holds_data(copy)

    def copy_under_the_lock(status: int, remaining: int, total: int) -> None:
        # From the first page on, the write lock is ours, while readers still see the old data.
        # So the copy has every change that was ever acknowledged.
        nonlocal copied
        if status == sqlite3.SQLITE_OK and not copied:
            write(copy)
            copied = True

    with _opened(path) as backup, closing(sqlite3.connect(sqlite_file(), timeout=30)) as live:
        backup.backup(live, pages=1, progress=copy_under_the_lock)


def _holds_data(copy: Path) -> bool:
    """A database too damaged to open is moved to `copy` as it is."""
    try:
        with closing(sqlite3.connect(sqlite_file(), timeout=30)) as live:
            live.execute("PRAGMA journal_mode=WAL")
            return bool(live.execute("SELECT 1 FROM sqlite_master").fetchone())
    except sqlite3.DatabaseError as error:
        if not damaged(error):
            raise
    for ending in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{sqlite_file()}{ending}").rename(f"{copy}{ending}")
    return False


def _opened(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))
