"""Tables for a terminal, and matrices in the Columbia paper's notation."""

import textwrap
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from scoring.errors import InputError
from scoring.reports.table import IN_BOLD, Pairs, Table
from scoring.reports.wording import printable

GAP = "  "


def readable(tables: Iterable[Table]) -> bytes:
    return "\n".join(map(_block, tables)).encode()


def notation(tables: Iterable[Table]) -> bytes:
    if not (content := readable(table for table in tables if table.pairs)):
        raise InputError("only a matrix of pairs has this notation, and there is none here")
    return content


def _block(table: Table) -> str:
    body = list(_matrix(table.pairs) if table.pairs else _grid(table)) if table.rows else []
    caption = textwrap.wrap(table.caption.replace(IN_BOLD, "Starred"), 100)
    lines = [table.title, "", *body, *[""] * bool(body), *caption, table.signature]
    return "".join(f"{printable(line).rstrip()}\n" for line in lines)


def _pad(text: str, width: int, right: bool = False) -> str:
    space = " " * (width - cell_len(text))
    return space + text if right else text + space


def _matrix(pairs: Pairs) -> Iterator[str]:
    """As in the paper, without spaces, where every peer's name is one character."""
    widths = [cell_len(peer) for peer in pairs.peers]
    gap = " " * (max(widths) > 1)
    yield _pad("", max(widths) + 1) + gap.join(pairs.peers)
    for peer, verdicts in zip(pairs.peers, pairs.verdicts, strict=True):
        yield _pad(peer, max(widths) + 1) + gap.join(map(str.ljust, verdicts, widths))


def _grid(table: Table) -> Iterator[str]:
    shown = (table.emphasized(row, cells, "*%s") for row, cells in enumerate(table.shown()))
    rows = [[column.label for column in table.columns], *shown]
    widths = [max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]
    headings, start = [], 0
    for heading, span in table.headings:
        room = sum(widths[start : start + span]) + len(GAP) * (span - 1)
        widths[start] += max(0, cell_len(heading) - room)
        headings.append(_pad(heading, room))
        start += span
    if headings:
        yield GAP.join(headings)
    rows.insert(1, ["-" * width for width in widths])
    numeric = [column.numeric for column in table.columns]
    yield from (GAP.join(map(_pad, row, widths, numeric)) for row in rows)
