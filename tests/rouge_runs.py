"""Runs `mastaba rouge` in this process."""

import io
from contextlib import redirect_stdout

from scoring.commands import rouge


def run(*arguments):
    with redirect_stdout(io.StringIO()) as output:
        rouge.main([str(argument) for argument in arguments])
    return output.getvalue()
