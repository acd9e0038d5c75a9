"""The `mastaba` command. File commands run without loading Django."""

import os
import sys
from importlib import import_module

from scoring.errors import InputError

FILE_COMMANDS = ("rouge", "pyramid", "coverage", "compare", "suggest", "summarize")


def main() -> None:
    command, *arguments = sys.argv[1:] or ["help"]
    try:
        if command in FILE_COMMANDS:
            import_module(f"scoring.commands.{command}").main(arguments)
        else:
            if command == "serve" and "--demo" in arguments:
                os.environ["MASTABA_DEMO"] = "true"
            os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assessment.config.settings")
            import_module("django.core.management").execute_from_command_line(
                ["mastaba", command, *arguments]
            )
    except InputError as error:
        sys.exit(str(error))
