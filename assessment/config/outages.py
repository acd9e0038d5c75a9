"""Tells the faults that pass, such as a database restart or a full disk, from bugs."""

import errno
import sqlite3

import psycopg2.errors

AWAY = "The database cannot be reached"
BUSY = "The database is busy"
FULL = "The server's disk is full, or cannot be written to"

_SQLITE = {"BUSY": BUSY, "CANTOPEN": AWAY, "FULL": FULL, "IOERR": FULL, "READONLY": FULL}
_CUT_OFF = psycopg2.errors.IdleInTransactionSessionTimeout
# By SQLSTATE, or by its class.
_POSTGRESQL = {
    **dict.fromkeys(["53100", "58030"], FULL),
    **dict.fromkeys(["08", "57", "25P03"], AWAY),
    **dict.fromkeys(["40", "53"], BUSY),
}


def outage(error: BaseException | None) -> str:
    """The cause in plain words if trying again later may help, else an empty string."""
    if error is None:
        return ""
    if isinstance(error, sqlite3.OperationalError):
        return _SQLITE.get(getattr(error, "sqlite_errorname", "_").split("_")[1], "")
    if isinstance(error, psycopg2.OperationalError | psycopg2.InterfaceError | _CUT_OFF):
        state = error.pgcode or "08"
        return _POSTGRESQL.get(state) or _POSTGRESQL.get(state[:2], "")
    if isinstance(error, psycopg2.Error) and error.pgcode is None and error.pgerror:
        return AWAY
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return FULL
    return outage(error.__cause__)


def damaged(error: BaseException | None) -> bool:
    """Whether SQLite cannot make sense of its file, which does not pass."""
    return getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT")


def in_one_line(error: BaseException) -> str:
    """An outage for the operator, with the database's own words."""
    detail = str(error).strip().partition("\n")[0]
    return f"{outage(error)}: {detail}"
