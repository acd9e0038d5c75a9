"""mastaba backup [PATH]"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from assessment.config.commands import DatabaseCommand
from assessment.operations.backups import back_up


class Command(DatabaseCommand):
    help = "Copy the whole database to one file, and print its path. People can go on judging."
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", nargs="?", type=Path, help="a new file or a folder; else MASTABA_HOME/backups"
        )

    def handle(self, *_: Any, path: Path | None, **options: Any) -> str:
        return str(back_up(path))
