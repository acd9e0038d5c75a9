"""Tables with named columns, however they were saved. Every table is read and written here."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from math import isfinite
from typing import TextIO, TypeVar

from scoring.errors import InputError, Problem
from scoring.formats import names
from scoring.formats.files import DEFAULT_LIMITS, File, Limits
from scoring.formats.sheets import Sheet, cell_text, is_json, json_lines, sheets

T = TypeVar("T")

MOST_PROBLEMS = 200
SYNONYMS = {
    "topic": (
        *("topic_id", "instance_id", "example_id", "item_id", "item", "doc_id", "id"),
        *("document_id", "article_id", "story_id", "passage_id", "sample_id"),
    ),
    "set": ("docset", "set_label"),
    "words": ("word_limit", "limit"),
    "peer": ("peer_id", "system", "system_id", "system_name", "summarizer", "summarizer_id", "run"),
    "kind": ("peer_kind", "summarizer_type"),
    "metric": ("measure",),
    "value": ("score", "rating"),
}
"""What people call a column when they do not use its own name."""

_HEADER_WITHIN = 30
_BLANKS = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}
_ATTRIBUTE = re.compile(r"\s*(?:topic|peer)\s*:", re.IGNORECASE)
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Layout:
    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """All the headings of a column, best first, in place of its name and `SYNONYMS`."""
    is_wide: bool = False
    """Whether rows hold the other columns too, by their positions."""

    def find_columns(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each of the layout's columns that this header has."""
        headings = [_heading(cell) for cell in header]
        found: dict[str, int] = {}
        for column in self.required + self.optional:
            for spelling in self.spellings.get(column) or (column, *SYNONYMS.get(column, ())):
                key = _heading(spelling)
                if key in headings and headings.index(key) not in found.values():
                    found[column] = headings.index(key)
                    break
        return found

    def missing(self, header: Sequence[str]) -> list[str]:
        found = self.find_columns(header)
        return [column for column in self.required if column not in found]


@lru_cache(maxsize=1024)
def _short_heading(cell: str) -> str:
    return "" if _ATTRIBUTE.match(cell) else re.sub(r"[\W_]", "", cell).casefold()


def _heading(cell: str) -> str:
    return _short_heading(cell) if len(cell) < 60 else ""


@dataclass(slots=True)
class Row:
    line: int
    cells: dict[str, str]
    table: "Table"
    fault: str = ""

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.table.name, self.line)

    def text(self, column: str) -> str:
        """The cell without the space around it; empty if the table has no such column."""
        cell = self.cells.get(column, "").replace("\0", " ").strip()
        escaped = cell[:1] == "'" and self.table.delimiter and _FORMULA.match(cell)
        return cell[1:] if escaped else cell

    def name(self, column: str) -> str:
        """A cell that must be filled."""
        if not (cell := self.text(column)):
            raise self.error(f"the {column} is empty")
        return cell

    def number(self, column: str) -> float | None:
        """None for an empty cell, or one that says N/A."""
        cell = self.text(column).replace("−", "-")
        if is_blank(cell):
            return None
        if len(cell) > 400 or not _NUMBER.fullmatch(cell):
            raise self.error(f"the {column} {cell[:40]!r} is not a plain number, such as 0.25")
        if _MAYBE_THOUSANDS.fullmatch(cell) and self.table.decimal_mark(column) not in cell:
            raise self.error(
                f"the {column} {cell} could be a decimal or have a thousands separator. "
                "Write all numbers with a decimal point and no separator"
            )
        if not isfinite(value := float(cell.replace(",", "."))):
            raise self.error(f"the {column} {cell[:40]} is too large")
        return value

    def integer(self, column: str) -> int | None:
        value = self.number(column)
        if value is not None and not value.is_integer():
            raise self.error(f"the {column} {self.text(column)} is not a whole number")
        return None if value is None else int(value)

    def set_name(self) -> names.SetName:
        topic = self.name("topic")
        name = names.set_name(topic, self.text("set"))
        if names.set_name(topic).set not in ("", name.set):
            raise self.error(f"the topic {topic} names another set than {name.set}")
        self._check_spelling("topic", name.topic)
        return name

    def words(self) -> int | None:
        words = self.integer("words")
        if words is not None and not 0 < words < 1_000_000:
            raise self.error(f"{words} cannot be a word limit")
        return words

    def summary(self) -> tuple[str, str, int | None, str]:
        """The topic, set, word limit and peer that the row is about, spelled canonically."""
        topic, label = self.set_name()
        peer = names.peer_id(self.name("peer"), topic)
        self._check_spelling("peer", peer)
        return topic, label, self.words(), peer

    def _check_spelling(self, role: str, name: str) -> None:
        if cause := self.table.spellings.clash(role, name):
            raise self.error(cause)


class Table:
    """The rows under one header."""

    def __init__(
        self, file: File, layout: Layout, sheet: Sheet | None, header_line: int, header: list[str]
    ) -> None:
        self.layout = layout
        self.name = f"{file.name}, sheet {sheet.title}" if sheet and sheet.title else file.name
        self.delimiter = sheet.delimiter if sheet else ""
        self.title = sheet.title if sheet else ""
        self.file, self.sheet, self.header_line = file, sheet, header_line
        used = layout.find_columns(header).values()
        rest = {
            str(i): cell.strip() for i, cell in enumerate(header) if cell.strip() and i not in used
        }
        self.attributes = {i: cell for i, cell in rest.items() if _ATTRIBUTE.match(cell)}
        """The columns headed `topic:NAME` and `peer:NAME`, by their positions."""
        self.others = {i: cell for i, cell in rest.items() if i not in self.attributes}
        self.unused = list(self.others.values())
        self.header = header
        self.spellings = names.Spellings()
        self.conventions: dict[str, str] = {}
        """How each column writes its numbers or dates, once a cell was in doubt."""

    def __iter__(self) -> Iterator[Row]:
        return self._sheet_rows(self.sheet) if self.sheet else self._json_rows()

    def decimal_mark(self, column: str) -> str:
        """The mark that the column's unambiguous numbers use, which settles one such as 1,077."""
        if column not in self.conventions:
            cells = (row.text(column) for row in self) if self.delimiter else ()
            clear = "".join(cell for cell in cells if not _MAYBE_THOUSANDS.fullmatch(cell))
            self.conventions[column] = "," if "," in clear and "." not in clear else "."
        return self.conventions[column]

    def _sheet_rows(self, sheet: Sheet) -> Iterator[Row]:
        lines = sheet.lines()
        header = next(cells for line, cells in lines if line == self.header_line)
        columns = self.layout.find_columns(header)
        for column, index in columns.items():
            if [_heading(cell) for cell in header].count(_heading(header[index])) > 1:
                raise InputError(f"the column {column} is there twice", self.name, self.header_line)
        needed = max(columns[column] for column in self.layout.required) + 1
        if self.layout.is_wide:
            columns |= {position: int(position) for position in self.others | self.attributes}
        for line, cells in lines:
            if cells == header or not any(map(str.strip, cells)):
                continue
            row = Row(line, {c: cells[i] for c, i in columns.items() if i < len(cells)}, self)
            if self.delimiter and (len(cells) < needed or "".join(cells[len(header) :]).strip()):
                row.fault = f"the header has {len(header)} cells, but this row has {len(cells)}"
                if len(cells) > len(header):
                    row.fault += f". A cell that holds {self.delimiter!r} needs quotes around it"
            yield row

    def _json_rows(self) -> Iterator[Row]:
        find_columns = lru_cache(maxsize=64)(self.layout.find_columns)
        for line, record, fault in json_lines(self.file):
            values = list(record.values())
            columns = find_columns(tuple(record))
            row = Row(line, {c: cell_text(values[i]) for c, i in columns.items()}, self)
            if self.layout.is_wide:
                rest = self.others | self.attributes
                row.cells |= {i: cell_text(record.get(self.header[int(i)])) for i in rest}
            if missing := [column for column in self.layout.required if column not in columns]:
                row.fault = f"the object has no {missing[0]!r}"
            row.fault = fault or row.fault
            yield row


def reads_as_number(cell: str) -> bool:
    return len(cell) <= 400 and bool(_NUMBER.fullmatch(cell.replace("−", "-").rstrip(" %")))


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


def is_named_as_table(file: File) -> bool:
    suffixes = (".csv", ".tsv", ".xls", ".xlsx", ".json", ".jsonl", ".ndjson")
    return file.base_name.lower().endswith(suffixes)


def find_tables(
    file: File, layouts: Sequence[Layout], limits: Limits = DEFAULT_LIMITS
) -> list[Table]:
    """Each table in the file that has one of the layouts; the first layout that fits wins."""
    tables = []
    for sheet, top in _openings(file, limits):
        fitting = ((it, *row) for row in top for it in layouts if not it.missing(row[1]))
        if fit := next(fitting, None):
            tables.append(Table(file, fit[0], sheet, *fit[1:]))
    return tables[:1] if tables and tables[0].delimiter else tables


def has_any(file: File, layout: Layout, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether one of the first rows names any column that the layout requires."""
    headers = (cells for _, top in _openings(file, limits) for _, cells in top)
    return any(len(layout.missing(header)) < len(layout.required) for header in headers)


def why_not(file: File, layouts: Sequence[Layout], limits: Limits = DEFAULT_LIMITS) -> InputError:
    """What the file lacks to be the table that it comes nearest to."""
    headers = [row for _, top in _openings(file, limits) for row in top if any(row[1])]
    if not headers:
        return InputError(f"is empty, where a {layouts[0].name} was expected", file.name)
    (line, header), layout = max(
        ((row, layout) for row in headers for layout in layouts),
        key=lambda pair: len(pair[1].required) - len(pair[1].missing(pair[0][1])),
    )
    has = ", ".join(cell.strip()[:30] for cell in header[:12] if cell.strip())
    cause = (
        f"no column is headed {' or '.join(layout.missing(header))}. "
        f"A {layout.name} needs {', '.join(layout.required)}; this has: {has}"
    )
    if not is_json(file) and all(other == line for other, _ in headers):
        cause += ", and no rows under its header"
    return InputError(cause, file.name, line)


def _openings(
    file: File, limits: Limits
) -> Iterator[tuple[Sheet | None, list[tuple[int, list[str]]]]]:
    """For each way to read the file, the first rows: one of them may be the header."""
    if is_json(file):
        lines = list(islice(json_lines(file), _HEADER_WITHIN))
        whole = [(line, list(record)) for line, record, fault in lines if not fault]
        if lines and not whole:
            raise InputError(lines[0][2], file.name, lines[0][0])
        yield None, whole[:1]
        return
    for sheet in sheets(file, limits):
        top: list[tuple[int, list[str]]] = []
        with suppress(InputError):  # Quotes look broken under the wrong delimiter.
            top.extend(islice(sheet.lines(), _HEADER_WITHIN))
        yield sheet, top


def convert_rows(tables: Iterable[Table], convert: Callable[[Row], T | None]) -> list[T]:
    """What `convert` makes of each row, without the Nones. All bad rows are raised together."""
    results: list[T] = []
    problems: list[Problem] = []
    try:
        for row in (row for table in tables for row in table):
            try:
                if row.fault:
                    raise row.error(row.fault)
                if (result := convert(row)) is not None:
                    results.append(result)
            except InputError as error:
                problems += error.problems
            if len(problems) >= MOST_PROBLEMS:
                raise row.error(f"reading stopped here, after {MOST_PROBLEMS} problems")
    except InputError as error:
        problems += error.problems
    if problems:
        raise InputError(problems)
    return results


def read_rows(
    file: File, layout: Layout, convert: Callable[[Row], T | None], limits: Limits = DEFAULT_LIMITS
) -> list[T]:
    """Reads a CSV, TSV, XLSX or JSON Lines file that must have this layout."""
    if not (tables := find_tables(file, [layout], limits)):
        raise why_not(file, [layout], limits)
    return convert_rows(tables, convert)


def spreadsheet_safe(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which readers remove."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Writes row by row. Pass numbers as numbers: a negative one in a string would be escaped."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(spreadsheet_safe, header))
    writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(cell: object) -> object:
    # The csv module leaves a lone carriage return unquoted, where it would begin a new row.
    if isinstance(cell, str) and "\r" in cell:
        cell = re.sub("\r\n?", "\n", cell)
    return spreadsheet_safe(cell)
