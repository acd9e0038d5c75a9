"""Tables and zip files, a piece at a time."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from assessment.exchange.rows import in_groups
from scoring.formats.tables import write_csv


def csv_chunks(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    yield _csv(header, [])
    for group in in_groups(rows, 2000):
        yield _csv(header, group).partition(b"\n")[2]


def _csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    write_csv(text, header, rows)
    return text.getvalue().encode()


class _Sink:
    """Since it cannot seek, zipfile writes everything in order."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self._pieces.append(data)
        return len(data)

    def drain(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)

    def flush(self) -> None:
        pass

    close = flush


def zip_chunks(files: Iterable[tuple[str, Iterable[bytes]]]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in files:
            with archive.open(name, "w") as member:
                for piece in pieces:
                    member.write(piece)
                    if data := sink.drain():
                        yield data
    yield sink.drain()
