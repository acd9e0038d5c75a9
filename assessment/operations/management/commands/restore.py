"""mastaba restore FILE"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from assessment.config.commands import DatabaseCommand
from assessment.operations.backups import restore


class Command(DatabaseCommand):
    help = "Replace the whole database with a backup, after keeping a copy of what it holds now."
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="one that `mastaba backup` wrote")

    def handle(self, *_: Any, file: Path, **options: Any) -> None:
        copy = restore(file)
        self.stderr.write(f"Restored {file}.", str)
        if copy:
            self.stderr.write(f"What the database held until now is in {copy}", str)
