"""Backup and restore of the whole database, while the server runs."""

from pathlib import Path
from types import ModuleType

from django.db import connection

from assessment.config.migrating import alone, backup_path, migrate, refuse_newer
from assessment.operations.backups import postgresql, sqlite
from scoring.errors import InputError

ENGINES = {"sqlite": sqlite, "postgresql": postgresql}


def back_up(path: Path | None = None) -> Path:
    """Write to a file, or into a folder, or else into the data folder."""
    engine = ENGINES[connection.vendor]
    if "campaigns_campaign" not in connection.introspection.table_names():
        raise InputError(
            f"The database {connection.settings_dict['NAME']} is empty. "
            "Set MASTABA_HOME or DATABASE_URL as for `mastaba serve`."
        )
    if path is None or path.is_dir():
        usual = backup_path("mastaba", engine.SUFFIX)
        path = path / usual.name if path else usual
    if path.exists():
        raise InputError("This file exists already. Choose another name.", str(path))
    try:
        engine.write(path)
    except OSError as error:
        raise InputError(f"The backup cannot be written: {error.strerror}.", str(path)) from None
    return path


def restore(path: Path) -> Path | None:
    """Replace the database, all or nothing. Gives the copy of what it held, if anything."""
    engine = _engine_for(path)
    refuse_newer(engine.migrations_in(path), "The backup")
    copy = backup_path("before-restore", engine.SUFFIX)
    with alone():
        engine.replace(path, copy)
    migrate()
    return copy if copy.exists() else None


def _engine_for(path: Path) -> ModuleType:
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError as error:
        raise InputError(f"The backup cannot be read: {error.strerror}.", str(path)) from None
    engine = next((each for each in ENGINES.values() if start.startswith(each.MAGIC)), None)
    if engine is None:
        raise InputError("This is not a file that `mastaba backup` wrote.", str(path))
    if engine is not ENGINES[connection.vendor]:
        raise InputError(
            f"This backup is not of {connection.display_name}, which this server uses. "
            "To change databases, export each campaign's archive and import it.",
            str(path),
        )
    return engine
