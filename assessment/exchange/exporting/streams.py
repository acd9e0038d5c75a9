"""Tables, a piece at a time."""

import io
from collections.abc import Iterable, Iterator, Sequence

from assessment.config.rows import in_groups
from scoring.formats.tables import write_csv


def csv_chunks(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    yield _csv(header, [])
    for group in in_groups(rows, 2000):
        yield _csv(header, group).partition(b"\n")[2]


def _csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    write_csv(text, header, rows)
    return text.getvalue().encode()
