"""Attributes of topics and peers, such as a data set or a model family, in a table's columns."""

from collections import defaultdict
from functools import partial
from typing import Literal, NamedTuple

from scoring.errors import InputError
from scoring.formats import names
from scoring.formats.campaign_tables import PEER
from scoring.formats.files import DEFAULT_LIMITS, File, Limits
from scoring.formats.tables import Layout, Row, Table, convert_rows, find_tables, is_blank

Owner = Literal["topic", "peer"]
OWNERS: tuple[Owner, ...] = ("topic", "peer")
LONGEST_NAME, LONGEST_VALUE = 40, 100
ASSESSOR = "assessor"
"""Not an attribute, but results can be broken down by it as by one."""

_LAYOUTS = [
    Layout("", ("topic",), ("set", "peer"), {"peer": PEER}, is_wide=True),
    Layout("", ("peer",), spellings={"peer": PEER}, is_wide=True),
]


class Attribute(NamedTuple):
    owner: Owner
    name: str


Attributes = dict[Attribute, dict[str, str]]
"""Each attribute's value, by topic or peer."""


def checked(name: str, value: str) -> tuple[str, str]:
    """As they are stored: the name in lower case, and both on one line."""
    name, value = " ".join(name.lower().split()), " ".join(value.split())
    if not 0 < len(name) <= LONGEST_NAME or "=" in name or ":" in name:
        raise InputError(
            f"an attribute's name has 1 to {LONGEST_NAME} characters, and no = or colon, "
            f"unlike “{name[:60]}”"
        )
    if name == ASSESSOR:
        raise InputError(f"an attribute cannot be called {ASSESSOR}")
    if len(value) > LONGEST_VALUE:
        raise InputError(f"the {name} “{value[:40]}…” is over {LONGEST_VALUE} characters long")
    return name, value


def read_attributes(file: File, limits: Limits = DEFAULT_LIMITS) -> Attributes:
    """From the columns headed `topic:NAME` and `peer:NAME`, in any table."""
    found: Attributes = defaultdict(dict)
    for table in find_tables(file, _LAYOUTS, limits):
        if columns := _columns(table):
            convert_rows([table], partial(_note, columns, found))
    return dict(found)


def holds_only_attributes(file: File, limits: Limits = DEFAULT_LIMITS) -> bool:
    tables = find_tables(file, _LAYOUTS, limits)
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
        if (earlier := found[attribute].setdefault(code, value)) != value:
            raise row.error(
                f"the {attribute.name} of {attribute.owner} {code} is “{value}” here, "
                f"but “{earlier}” above"
            )
