"""Finished analyses of a score table, the same for the command line, the pages and the exports.

tables = run("means", Dataset(scores), {"metric": "pyramid", "method": "blocked"})
content = FORMATS["xlsx"].write(tables)
"""

from scoring.reports.catalogue import CATALOGUE, run, run_all
from scoring.reports.dataset import Dataset
from scoring.reports.exports import FORMATS
from scoring.reports.options import OPTIONS
from scoring.reports.table import Table

__all__ = ["CATALOGUE", "FORMATS", "OPTIONS", "Dataset", "Table", "run", "run_all"]
