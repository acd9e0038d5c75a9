"""Rows of cells from CSV, TSV and XLSX files, and records from JSON Lines, before any meaning."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from scoring.errors import InputError
from scoring.formats.files import DEFAULT_LIMITS, File, Limits, size_label
from scoring.formats.walk import DAMAGED_ARCHIVE, is_office_file

Lines = Iterator[tuple[int, list[str]]]

_MOST_XLSX_ROWS = 1 << 20
_MOST_COLUMNS = 256
_MOST_DELIMITERS = 500_000
_PLAIN_PAIR = re.compile(r'"(\w+)":\s*(?:"([^"\\]*)"|(\d+)\s*,)')

# The module's own limit for a cell is lower than that for a document.
csv.field_size_limit(DEFAULT_LIMITS.upload_bytes)


class Sheet(NamedTuple):
    """A worksheet, or one way to split a text file into cells."""

    lines: Callable[[], Lines]
    delimiter: str = ""
    title: str = ""
    """Only where a workbook has several sheets."""


def sheets(file: File, limits: Limits = DEFAULT_LIMITS) -> list[Sheet]:
    if is_office_file(file.data):
        return _worksheets(file, limits)
    if file.data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("is in Excel's old format. Save it as XLSX or CSV", file.name)
    file.opening()  # Refuses what is not text, with that as the cause.
    return [Sheet(partial(_delimited, file, delimiter), delimiter) for delimiter in ",;\t|"]


def is_json(file: File) -> bool:
    if not file.encoding:
        return False
    named = file.base_name.lower().endswith((".jsonl", ".ndjson"))
    return named or bool(re.match(r'\s*(?:\[\s*)?\{\s*"', file.opening(200)))


def json_records(file: File) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of a JSON Lines file with their lines, or of a JSON list with their numbers."""
    for line, record, fault in json_lines(file):
        if fault:
            raise InputError(fault, file.name, line)
        yield line, record


def json_lines(file: File) -> Iterator[tuple[int, dict[str, Any], str]]:
    """Also goes on after a broken line, which comes with its fault and what it still holds."""
    if file.opening(200).lstrip().startswith("["):
        records = _decode(file.text, list[dict[str, Any]], file, None)
        yield from ((number, record, "") for number, record in enumerate(records, 1))
        return
    if re.match(r"\s*\{\s*\n", file.opening(200)):
        yield 1, _decode(file.text, dict[str, Any], file, None), ""
        return
    for number, line in enumerate(file.lines(), 1):
        try:
            if line.strip():
                yield number, _decode(line, dict[str, Any], file, number), ""
        except InputError as error:
            whole = {key: text or digits for key, text, digits in _PLAIN_PAIR.findall(line[:1000])}
            yield number, whole, error.problems[0].cause


def _decode(source: str, shape: Any, file: File, line: int | None) -> Any:
    try:
        return msgspec.json.decode(source, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = f"expected one JSON object on each line ({error})"
        raise InputError(cause, file.name, line) from error


def cell_text(value: object) -> str:
    """A typed value, as it would stand in a CSV file."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case datetime():
            return value.isoformat()
        case {"text": str() | list() as text}:
            return cell_text(text)
        case list() if all(isinstance(sentence, str) for sentence in value):
            return "\n".join(value)
    return str(value)


def _delimited(file: File, delimiter: str) -> Lines:
    reader = csv.reader(
        _narrow(file, delimiter), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    line = 1
    while True:
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cause = 'a quoted cell is not closed properly. A " inside a cell must be doubled'
            raise InputError(cause, file.name, line) from error
        line = reader.line_num + 1


def _narrow(file: File, delimiter: str) -> Iterator[str]:
    """The lines, unless one would burst into more cells than memory holds."""
    for number, line in enumerate(file.lines(), 1):
        if line.count(delimiter) > _MOST_DELIMITERS:
            raise InputError("the row has too many cells", file.name, number)
        yield line


def _worksheets(file: File, limits: Limits) -> list[Sheet]:
    import openpyxl  # Slow to load, and most files do not need it.

    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            entries = archive.infolist()
        plain = all(e.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for e in entries)
        if not plain or sum(entry.file_size for entry in entries) > limits.upload_bytes:
            raise ValueError(f"it unpacks past the limit of {size_label(limits.upload_bytes)}")
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    except _BAD_WORKBOOK as error:
        raise InputError(f"cannot be read as XLSX ({error})", file.name) from error
    return [
        Sheet(partial(_cells, sheet, file), title=sheet.title if len(book.worksheets) > 1 else "")
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    ]


_BAD_WORKBOOK = (*DAMAGED_ARCHIVE, LookupError, TypeError, AttributeError, SyntaxError)


def _cells(sheet: Any, file: File) -> Lines:
    sheet.reset_dimensions()  # Some programs declare a wrong size.
    try:
        for line, row in enumerate(islice(sheet.iter_rows(), _MOST_XLSX_ROWS), 1):
            yield line, [_shown(cell) for cell in row[:_MOST_COLUMNS]]
    except _BAD_WORKBOOK as error:
        raise InputError(f"cannot be read as XLSX ({error})", file.name) from error


def _shown(cell: Any) -> str:
    """An id such as 007 is stored as 7, with the format 000."""
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format or ""):
        return str(cell.value).zfill(len(cell.number_format))
    return cell_text(cell.value)
