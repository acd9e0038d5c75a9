"""CSV and XLSX, with every digit kept."""

import io
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from scoring.formats.tables import write_csv
from scoring.reports.table import Cell, Table
from scoring.reports.wording import printable

NUMBER_FORMATS = {"number": "0.0000", "p": "0.0000", "share": "0.0%"}


def csv(tables: Iterable[Table]) -> bytes:
    """Tables with the same columns share a header; the signature column tells them apart."""
    stream = io.StringIO()
    for header, run in groupby(tables, _header):
        if stream.tell():
            stream.write("\n")
        write_csv(stream, [*header, "signature"], _signed_rows(run))
    return stream.getvalue().encode()


def _header(table: Table) -> list[str]:
    return [column.key for column in table.columns] if table.rows else ["statement"]


def _signed_rows(tables: Iterable[Table]) -> Iterator[list[Cell]]:
    for table in tables:
        for row in table.rows or [[table.sentence]]:
            yield [*row, table.signature]


def xlsx(tables: Iterable[Table]) -> bytes:
    """A sheet for each table, with its words above it."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, bold = Workbook(write_only=True), Font(bold=True)

    def cell(sheet: Any, value: Cell, kind: str = "") -> Any:
        made = WriteOnlyCell(sheet, printable(value) if isinstance(value, str) else value)
        if isinstance(value, str):
            made.data_type = "s"  # Else a leading "=" makes a formula.
        if kind == "heading":
            made.font = bold
        elif kind in NUMBER_FORMATS:
            made.number_format = NUMBER_FORMATS[kind]
        return made

    for place, table in enumerate(tables, start=1):
        sheet = book.create_sheet(f"{place} {table.analysis}"[:31])
        for index, column in enumerate(table.columns, start=1):
            least = 3 if column.kind == "verdict" else 10 if column.numeric else 20
            width = max(least, len(column.heading) + 2)
            sheet.column_dimensions[get_column_letter(index)].width = width
        sheet.append([cell(sheet, table.title, "heading")])
        sheet.append([cell(sheet, table.caption)])
        sheet.append([cell(sheet, table.signature)])
        sheet.append([])
        sheet.append([cell(sheet, column.heading, "heading") for column in table.columns])
        for row in table.rows:
            sheet.append([cell(sheet, v, c.kind) for c, v in zip(table.columns, row, strict=True)])
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
