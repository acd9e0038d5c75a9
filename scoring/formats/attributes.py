"""Attributes of topics and peers, as columns of any table."""

from functools import partial

from scoring.attributes import OWNERS, Attribute, Attributes, checked
from scoring.errors import InputError
from scoring.formats import names
from scoring.formats.campaign_tables import PEER
from scoring.formats.files import DEFAULT_LIMITS, File, Limits
from scoring.formats.tables import Layout, Row, Table, convert_rows, find_tables, is_blank

_LAYOUTS = [
    Layout("", ("topic",), ("set", "peer"), {"peer": PEER}, is_wide=True),
    Layout("", ("peer",), spellings={"peer": PEER}, is_wide=True),
]


def note_attributes(file: File, found: Attributes, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Adds the columns headed `topic:NAME` and `peer:NAME`. Says whether that is all it holds."""
    tables = find_tables(file, _LAYOUTS, limits)
    for table in tables:
        if columns := _columns(table):
            convert_rows([table], partial(_note, columns, found))
    return bool(tables) and all(table.attributes and not table.others for table in tables)


def _columns(table: Table) -> dict[str, Attribute]:
    named = table.layout.find_columns(table.header)
    columns = {}
    for position, heading in table.attributes.items():
        owner, _, name = heading.partition(":")
        (known,) = (each for each in OWNERS if each == owner.strip().lower())
        try:
            if known not in named:
                raise InputError(f"the column {heading[:60]} needs a column {known} beside it")
            columns[position] = Attribute(known, checked(name, "")[0])
        except InputError as error:
            raise InputError(str(error), table.name, table.header_line) from None
    return columns


def _note(columns: dict[str, Attribute], found: Attributes, row: Row) -> None:
    topic = row.set_name().topic if "topic" in row.cells else ""
    for position, attribute in columns.items():
        if is_blank(row.text(position)):
            continue
        code = topic if attribute.owner == "topic" else names.peer_id(row.name("peer"), topic)
        try:
            _, value = checked(attribute.name, row.text(position))
        except InputError as error:
            raise row.error(str(error)) from None
        if (earlier := found.setdefault(attribute, {}).setdefault(code, value)) != value:
            raise row.error(
                f"the {attribute.name} of {attribute.owner} {code} is “{value}” here, "
                f"but “{earlier}” before"
            )
