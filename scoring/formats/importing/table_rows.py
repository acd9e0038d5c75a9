"""Tells which table a file holds, and notes what its rows say."""

from collections.abc import Callable, Collection
from functools import partial

from scoring.errors import InputError
from scoring.formats import campaign_tables as layouts
from scoring.formats.attributes import note_attributes
from scoring.formats.evaluation import Origin
from scoring.formats.files import File, stem
from scoring.formats.importing.findings import Findings, Found, SummaryCopy
from scoring.formats.news import Document
from scoring.formats.score_table import SCORE_TABLE, score_of, stated_kind
from scoring.formats.sheets import sheets
from scoring.formats.tables import (
    Layout,
    Row,
    Table,
    convert_rows,
    find_tables,
    is_named_as_table,
    why_not,
)
from scoring.formats.wide import Grid, Stacked, find_grids

Taker = Callable[[Findings, Row], None]

_LOOSE = (layouts.TOPIC_TABLE, layouts.OUTPUT_TABLE, layouts.RUN_TABLE)
"""Beside their two columns may stand peers or summaries, under headings of any name."""


def take_tables(file: File, found: Findings) -> bool:
    """Whether the file holds any table that can be used."""
    if is_named_as_table(file) and note_attributes(file, found.attributes, found.limits):
        return True
    wanted = [*_TAKERS, *([layouts.RUN_TABLE] if found.writer else [])]
    tables = {table.name: table for table in find_tables(file, wanted, found.limits)}
    settled = {name for name, t in tables.items() if not (t.layout in _LOOSE and t.unused)}
    grids = {}
    # Almost any list of topics passes for a wide table, so a stray text file must not.
    if is_named_as_table(file) and (not settled or any(t.title for t in tables.values())):
        grids = {
            grid.table.name: grid
            for grid in find_grids(file, found.limits)
            if grid.table.name not in settled and (grid.holds_summaries or grid.holds_numbers)
        }
    usable = [
        table
        for name, table in tables.items()
        if name not in grids and (found.writer or _is_unmistakable(table))
    ]
    for table in usable:
        _take(table, _TAKERS.get(table.layout, _output_row), found)
    for grid in grids.values():
        with found.problems.caught():
            _take_grid(grid, found)
    if taken := {table.title for table in (*usable, *(grid.table for grid in grids.values()))}:
        _note_other_sheets(file, taken, found)
    return bool(taken)


def _note_other_sheets(file: File, taken: set[str], found: Findings) -> None:
    for sheet in sheets(file, found.limits) if all(taken) else ():
        if sheet.title not in taken and any(any(cells) for _, cells in sheet.lines()):
            reason = "sheets whose headings are those of no table"
            found.report.pass_over(reason, f"{file.name}, sheet {sheet.title}")


def why_no_table(file: File, found: Findings) -> InputError:
    expected = [layout for layout in _TAKERS if layout is not layouts.OUTPUT_TABLE]
    return why_not(file, [layouts.SUMMARY_TABLE, *expected], found.limits)


def _is_unmistakable(table: Table) -> bool:
    if table.layout is layouts.TOPIC_TABLE:
        return not layouts.SUMMARY_TABLE.find_columns(table.unused).keys() & {"peer", "text"}
    return not (table.layout is layouts.OUTPUT_TABLE and table.unused)


def _take(table: Table, taker: Taker, found: Findings) -> None:
    if table.unused:
        found.report.pass_over(f"the columns {', '.join(table.unused)[:200]}", table.name)
    with found.problems.caught():
        convert_rows([table], partial(taker, found))


def _take_stacked(table: Stacked, each: str, taker: Taker, found: Findings) -> None:
    found.report.explain(f"a column for each {each}: {', '.join(table.headings)[:400]}", table.name)
    _take(table, taker, found)


def _take_grid(grid: Grid, found: Findings) -> None:
    if grid.holds_summaries:
        summaries = grid.summaries(found.writer.peer if found.writer else "")
        _take_stacked(summaries, "peer's summaries", _summary_row, found)
        convert_rows([grid.table], partial(_about_the_topic, found))
    elif grid.has("peer") and grid.has("assessor"):
        _take_stacked(grid.by_metric(), "question", _rating_row, found)
    elif grid.has("assessor"):
        cause = "ratings need a column headed peer, and one for each question"
        raise InputError(cause, grid.table.name, grid.table.header_line)
    elif grid.has("peer"):
        _take_stacked(grid.by_metric(), "metric", _score_row, found)
    elif grid.has("metric"):
        _take_stacked(grid.by_peer(), "peer's scores", _score_row, found)
    else:
        found.grids.append(grid)


def take_open_grids(found: Findings, known_peers: Collection[str]) -> None:
    """Headings are peers if any is a peer's id, and metrics if the file is named after a peer."""
    ids = {*known_peers, *(copy.peer for copy in found.summaries)} if found.grids else ()
    peers = {peer.casefold(): peer for peer in ids}
    for grid in found.grids:
        with found.problems.caught():
            if any(heading.casefold() in peers for heading in grid.numbers.values()):
                _take_stacked(grid.by_peer(), f"peer's {grid.label}", _score_row, found)
            elif peer := found.writer.peer if found.writer else peers.get(grid.label.casefold()):
                _take_stacked(grid.by_metric(peer), f"metric of {peer}", _score_row, found)
            else:
                cause = (
                    f"are {', '.join(grid.numbers.values())[:200]} peers or metrics? Add a column "
                    "headed metric if they are peers, or one headed peer if they are metrics"
                )
                raise InputError(cause, grid.table.name, grid.table.header_line)


def _about_the_topic(found: Findings, row: Row) -> None:
    if row.text("title") or row.text("narrative"):
        _topic_row(found, row)
    if source := row.text("source"):
        _note_document(found, row, Document(str(row.set_name()), "", None, source))


def _summary_row(found: Findings, row: Row) -> None:
    target, peer = layouts.target_and_peer(row)
    place = row.table.name, row.line
    copy = SummaryCopy(target, peer, row.text("text"), Origin.OWN_FILE, *place, stated_kind(row))
    found.summaries.append(copy)


def _output_row(found: Findings, row: Row) -> None:
    peer, kind = found.writer or (row.table.title or stem(row.table.file.base_name), None)
    row.cells["peer"], row.cells["kind"] = peer, kind or ""
    _summary_row(found, row)


def _rating_row(found: Findings, row: Row) -> None:
    if rating := layouts.rating_of(row):
        found.ratings.append(Found(rating, row.table.name, row.line))


def _document_row(found: Findings, row: Row) -> None:
    _note_document(found, row, layouts.document_of(row))


def _note_document(found: Findings, row: Row, document: Document) -> None:
    found.limits.check_document(len(document.text.encode()), row.table.name, row.line)
    name = row.set_name() if row.text("topic") else None
    found.documents.append(Found((name, document), row.table.name, row.line))


def _topic_row(found: Findings, row: Row) -> None:
    found.topics.append(Found(layouts.topic_of(row), row.table.name, row.line))


def _score_row(found: Findings, row: Row) -> None:
    if score := score_of(row):
        found.scores.setdefault(row.table.name, []).append(score)


_TAKERS: dict[Layout, Taker] = {
    SCORE_TABLE: _score_row,
    layouts.SUMMARY_TABLE: _summary_row,
    layouts.RATING_TABLE: _rating_row,
    layouts.DOCUMENT_TABLE: _document_row,
    layouts.OUTPUT_TABLE: _output_row,
    layouts.TOPIC_TABLE: _topic_row,
}
