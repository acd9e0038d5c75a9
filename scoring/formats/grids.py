"""A header and the rows under it, from any kind of file, before the columns have a meaning."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

from scoring.errors import InputError
from scoring.formats import nested
from scoring.formats.cells import MOST_COLUMNS, Unreadable
from scoring.formats.files import File, Limits, stem
from scoring.formats.records import is_json, is_parquet
from scoring.formats.sheets import Sheet, sheets
from scoring.formats.wrappers import plain_records

Values = Iterator[tuple[int, list[Any], str]]
"""For each row its line, its values (None for one that it lacks), and what is wrong with it."""

HEADER_WITHIN = 30
SAMPLED_ROWS = 200


class Grid:
    name: str
    """How messages name it."""
    header: list[str]
    header_line: int | None = None
    delimiter = title = ""

    def __init__(self, file: File) -> None:
        self.file, self.name = file, file.name

    @property
    def label(self) -> str:
        """Stands for the peer or the metric, where no column names it."""
        return self.title or stem(self.file.base_name)

    @property
    def headings(self) -> list[str]:
        """The header without the paths that lead to nested fields."""
        return self.header

    def within(self, position: int) -> tuple[str, ...]:
        """The path of the list in which a column lies; empty for none."""
        return ()

    def rows(self, positions: Sequence[int], required: Collection[int] = ()) -> Values:
        raise NotImplementedError

    def unseen(self) -> list[str]:
        """Fields that came up only after the first rows."""
        return []


class SheetGrid(Grid):
    def __init__(self, file: File, sheet: Sheet, line: int, header: list[str]) -> None:
        super().__init__(file)
        self.sheet, self.delimiter, self.title = sheet, sheet.delimiter, sheet.title
        self.name = f"{file.name}, sheet {sheet.title}" if sheet.title else file.name
        self.header_line, self.header, self._as_written = line, [*map(str.strip, header)], header

    def rows(self, positions: Sequence[int], required: Collection[int] = ()) -> Values:
        width, needed = len(self.header), max(required, default=0) + 1
        absent = None if self.delimiter else ""
        for line, cells in self.sheet.lines():
            # In a single column, "" is an empty value and not an empty line.
            is_empty = not any(map(str.strip, cells)) and (width > 1 or cells != [""])
            if is_empty or line <= (self.header_line or 0) or cells == self._as_written:
                continue
            values = [cells[i] if i < len(cells) else absent for i in positions]
            fault = ""
            if not self.delimiter:
                fault = next((cell for cell in values if type(cell) is Unreadable), "")
            elif len(cells) < needed or (len(cells) > width and "".join(cells[width:]).strip()):
                fault = f"the header has {width} cells, but this row has {len(cells)}"
                if len(cells) > width:
                    fault += f". A cell that holds {self.delimiter!r} needs quotes around it"
            yield line, values, fault


class RecordGrid(Grid):
    def __init__(self, file: File, limits: Limits, named: Collection[str]) -> None:
        super().__init__(file)
        self.limits = limits
        first = list(islice(plain_records(file, limits), SAMPLED_ROWS))
        whole = [(line, record) for line, record, fault in first if not fault]
        if first and not whole:
            raise InputError(first[0][2], file.name, first[0][0])
        self.header_line = whole[0][0] if whole else None
        # A field that is asked for by name may come up only further down.
        late = {name: None for name in named if f'"{name}":'.encode() in file.data}
        try:
            self.root = nested.shape_of([record for _, record in whole], named)
        except ValueError as error:
            raise InputError(str(error), file.name) from None
        for name in late.keys() - {shape.path[-1] for shape in self.root.columns()}:
            self.root.fields.setdefault(name, nested.Shape((name,)))
        self.shapes = sorted(self.root.columns(), key=lambda shape: len(shape.within))
        self.header = [".".join(shape.path) for shape in self.shapes]
        self._unseen: dict[str, None] = {}

    @property
    def headings(self) -> list[str]:
        return [shape.heading for shape in self.shapes]

    def within(self, position: int) -> tuple[str, ...]:
        return self.shapes[position].within

    def rows(self, positions: Sequence[int], required: Collection[int] = ()) -> Values:
        flattening = nested.Flattening(self.root, [self.shapes[i] for i in positions])
        flattening.unknown = self._unseen
        places = range(len(positions))
        needed = [n for n, i in enumerate(positions) if i in required and not self.within(i)]
        for line, record, fault in plain_records(self.file, self.limits):
            for row in flattening.rows(record):
                lacking = [self.header[positions[n]] for n in needed if n not in row]
                problem = fault or (f"the object has no {lacking[0]!r}" if lacking else "")
                yield line, [row.get(place) for place in places], problem

    def unseen(self) -> list[str]:
        return list(self._unseen)


def is_named_as_table(file: File) -> bool:
    suffixes = (".csv", ".tsv", ".xls", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")
    return file.base_name.lower().endswith(suffixes)


def candidates(file: File, limits: Limits, named: Collection[str] = ()) -> list[list[Grid]]:
    """For each way to read the file, a grid under each of its first rows: one may be the header."""
    if is_parquet(file) or is_json(file):
        return [[grid] if (grid := RecordGrid(file, limits, named)).header else []]
    found: list[list[Grid]] = []
    refusal = None
    for sheet in sheets(file, limits):
        top: list[tuple[int, list[str]]] = []
        try:
            top.extend(islice(sheet.lines(), HEADER_WITHIN))
        except InputError as error:
            # Quotes look broken under the wrong delimiter. Any other fault comes up again.
            refusal = refusal or (None if top or "quoted" in str(error) else error)
        filled = [(line, cells) for line, cells in top if any(map(str.strip, cells))]
        found.append([SheetGrid(file, sheet, n, it) for n, it in filled if len(it) <= MOST_COLUMNS])
    if refusal:
        raise refusal
    return found
