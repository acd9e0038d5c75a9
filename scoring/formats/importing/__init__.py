"""Reads any mix of files, folders and archives into one evaluation, or into one team's run."""

from scoring.formats.importing.assemble import read_evaluation
from scoring.formats.importing.run import Run, read_run

__all__ = ["Run", "read_evaluation", "read_run"]
