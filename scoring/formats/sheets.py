"""Rows of cells from CSV and TSV files and from workbooks, before any meaning."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from scoring.errors import InputError
from scoring.formats import workbooks
from scoring.formats.cells import MOST_VALUES, Lines
from scoring.formats.files import LONGEST_LINE, File, Limits
from scoring.formats.walk import is_office_file

_BARE_OR_QUOTED = r'(?:"(?:[^"\t]++|"")*+"\n?|[^"\t]*+)'
_WELL_QUOTED = re.compile(rf"{_BARE_OR_QUOTED}(?:\t{_BARE_OR_QUOTED})*+")

# The module's own limit for a cell is lower than that for a document.
csv.field_size_limit(LONGEST_LINE)


class Sheet(NamedTuple):
    """A worksheet, or one way to split a text file into cells."""

    lines: Callable[[], Lines]
    delimiter: str = ""
    title: str = ""
    """Only where a workbook has several sheets."""


def sheets(file: File, limits: Limits) -> list[Sheet]:
    if is_office_file(file.data):
        found = workbooks.worksheets(file, limits)
        return [Sheet(lines, title=title) for title, lines in found]
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("is in Excel's old format. Save it as XLSX or CSV", file.name)
    limits.check_rows(file.line_count, file.name)
    next(file.lines(), "")  # Refuses what is not text, with that as the cause.
    is_literal = cache(partial(_has_literal_quotes, file))
    return [Sheet(partial(_delimited, file, mark, is_literal), mark) for mark in ",;\t|"]


def _has_literal_quotes(file: File) -> bool:
    """Whether each line is a row of tabs, and some quotation mark is not as a spreadsheet's."""
    if "\t" not in file.opening() or b'"' not in file.data:
        return False
    tabs, is_stray = 0, False
    for line in filter(str.strip, file.lines()):
        tabs = tabs or line.count("\t")
        if line.count("\t") != tabs:
            return False
        is_stray = is_stray or bool(tabs and '"' in line and not _WELL_QUOTED.fullmatch(line))
    return is_stray


def _delimited(file: File, delimiter: str, is_literal: Callable[[], bool]) -> Lines:
    marks = 0

    def narrow() -> Iterator[str]:
        """The lines, unless one row would burst into more cells than memory holds."""
        nonlocal marks
        for text in file.lines():
            if (marks := marks + text.count(delimiter)) > MOST_VALUES:
                cause = f"the row is over the limit of {MOST_VALUES:,} cells"
                raise InputError(cause, file.name, line)
            yield text

    reader = csv.reader(
        narrow(),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if delimiter == "\t" and is_literal() else csv.QUOTE_MINIMAL,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line, marks = reader.line_num + 1, 0
    except csv.Error as error:
        cause = 'a quoted cell is not closed properly. A " inside a cell must be doubled'
        raise InputError(cause, file.name, line) from error
