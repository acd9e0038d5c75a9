"""Tables with a column for each peer, metric or question, read as a row for each cell."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from scoring.errors import InputError
from scoring.formats.campaign_tables import OUTPUT, PEER, RATING_TABLE
from scoring.formats.files import File, Limits, stem
from scoring.formats.tables import (
    SYNONYMS,
    Layout,
    Row,
    Table,
    find_tables,
    is_blank,
    reads_as_number,
)

_ABOUT_THE_TOPIC = {
    "title": ("title", "headline"),
    "narrative": ("narrative", "query", "question", "prompt", "instruction", "description"),
    "source": ("source", "source_text", "document", "article", "story", "passage", "input", "text"),
}
# A column headed "judge" may as well hold a language model's scores.
ASSESSOR = tuple(name for name in RATING_TABLE.spellings["assessor"] if name != "judge")
_GRID = Layout(
    "table",
    ("topic",),
    ("set", "words", "peer", "kind", "metric", "assessor", *_ABOUT_THE_TOPIC),
    {"peer": PEER, "assessor": ASSESSOR, **_ABOUT_THE_TOPIC},
    is_wide=True,
)
_OWN_OUTPUT = Layout("", ("text",), spellings={"text": OUTPUT})
_LONE_VALUE = Layout("", ("value",))
_HUMAN = re.compile(r"(?:human|ref(?:erence)?|gold|target)(?:[\W_]*summary)?(?:[\W_]*\d+|[\W_]\w)?")
_REMARK = re.compile(r"(?:notes?|comments?|remarks?|status|date|category|genre|domain)")
_ID = Layout("", ("id",), spellings={"id": (*SYNONYMS["topic"], "index", "row", "no", "seed")})
_TOTALS = {"total", "sum", "mean", "average", "avg", "median"}
_SAMPLED_ROWS = 200
_SHORTEST_PROSE = 12


class Stacked(Table):
    """Each of some columns of a table gives rows of its own."""

    def __init__(self, table: Table, cell: str, columns: Mapping[str, Mapping[str, str]]) -> None:
        """`columns` gives, by position, what the column's heading says about its cells."""
        super().__init__(table.file, table.layout, table.sheet, table.header_line, table.header)
        self._cell, self._columns = cell, columns
        self.headings = [self.others[position] for position in columns]
        self.unused = [heading for i, heading in self.others.items() if i not in columns]
        if len(set(self.headings)) < len(self.headings):
            twice = max(self.headings, key=self.headings.count)
            raise InputError(f"the column {twice} is there twice", self.name, self.header_line)

    def __iter__(self) -> Iterator[Row]:
        for row in super().__iter__():
            if self._cell == "value" and row.text("topic").lower() in _TOTALS:
                continue
            if row.fault:
                yield row
                continue
            shared = {name: cell for name, cell in row.cells.items() if name not in self.others}
            for position, said in self._columns.items():
                if row.text(position):
                    yield Row(row.line, {**shared, **said, self._cell: row.cells[position]}, self)


class Grid:
    """A table whose further columns hold texts or numbers, as most of their first cells do."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.label = table.title or stem(table.file.base_name)
        """Stands for the peer or the metric, where no column names it."""
        self._named = _GRID.find_columns(table.header)
        self.texts: dict[str, str] = {}
        self.numbers: dict[str, str] = {}
        sample = list(islice(table, _SAMPLED_ROWS))
        for position, heading in table.others.items():
            cells = [cell for row in sample if not is_blank(cell := row.text(position))]
            if _REMARK.fullmatch(heading.lower()) or not _ID.missing([heading]):
                continue
            if 2 * sum(map(reads_as_number, cells)) > len(cells):
                self.numbers[position] = heading
            elif 2 * sum(map(_is_prose, cells)) > len(cells):
                self.texts[position] = heading
        places = {tuple(map(row.text, ("topic", "set", "words"))) for row in sample}
        self._has_a_row_for_each_topic = 2 * len(places) > len(sample)

    def has(self, column: str) -> bool:
        return column in self._named

    @property
    def holds_summaries(self) -> bool:
        """One column of prose under an unknown heading could be anything."""
        return len(self.texts) > 1 and not self.has("peer") and self._has_a_row_for_each_topic

    @property
    def holds_numbers(self) -> bool:
        """A lone `value` beside an unknown column may lack only the right heading."""
        has_value = not _LONE_VALUE.missing(list(self.numbers.values()))
        if self.texts or (has_value and (len(self.table.others) > 1 or not self.has("peer"))):
            return False
        names_both = self.has("peer") and self.has("metric")
        has_prose = self.has("title") or self.has("source")
        return bool(self.numbers) and not (names_both or has_prose)

    def summaries(self, own_peer: str = "") -> Stacked:
        """A column such as `prediction` is by `own_peer`, or by the one that the file names."""
        columns = {
            position: {
                "peer": heading if _OWN_OUTPUT.missing([heading]) else own_peer or self.label,
                "kind": "human" if _HUMAN.fullmatch(heading.lower()) else "",
            }
            for position, heading in self.texts.items()
        }
        return Stacked(self.table, "text", columns)

    def by_peer(self) -> Stacked:
        metric = {} if self.has("metric") else {"metric": self.label}
        columns = {i: {"peer": heading, **metric} for i, heading in self.numbers.items()}
        return Stacked(self.table, "value", columns)

    def by_metric(self, peer: str = "") -> Stacked:
        columns = {}
        for position, heading in self.numbers.items():
            name = heading if _LONE_VALUE.missing([heading]) else self.label
            columns[position] = {"metric": name, "question": name} | (
                {"peer": peer} if peer else {}
            )
        return Stacked(self.table, "value", columns)


def _is_prose(cell: str) -> bool:
    """Not a label, id or address. Some scripts have no spaces."""
    return len(cell) >= _SHORTEST_PROSE and (len(cell.split(maxsplit=1)) > 1 or not cell.isascii())


def find_grids(file: File, limits: Limits) -> list[Grid]:
    return [Grid(table) for table in find_tables(file, [_GRID], limits) if table.others]
