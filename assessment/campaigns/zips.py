"""Zip files that are written while they are sent, so no request waits and nothing is stored."""

import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from assessment.config.excel import mark_for

Member = tuple[str, Iterable[bytes]]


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


def zip_chunks(files: Iterable[Member]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in files:
            with archive.open(name, "w") as member:
                for piece in pieces:
                    member.write(piece)
                    if data := sink.drain():
                        yield data
    yield sink.drain()


def zip_download(request: HttpRequest, name: str, files: Iterable[Member]) -> StreamingHttpResponse:
    mark = mark_for(request)
    marked = ((path, chain([mark * path.endswith(".csv")], pieces)) for path, pieces in files)
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(zip_chunks(marked), "application/zip", headers=headers)
