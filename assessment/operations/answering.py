"""Having Django answer a whole request, into a file."""

import io
import logging
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from django.core.handlers.wsgi import WSGIRequest

from assessment.config.wsgi import application
from assessment.operations.responses import server_error

Environ = dict[str, Any]
IN_MEMORY_BYTES = 512 * 1024
log = logging.getLogger("assessment.requests")


class Answer(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: IO[bytes]


def spool() -> IO[bytes]:
    return SpooledTemporaryFile(IN_MEMORY_BYTES)


def answer(environ: Environ, body: IO[bytes], written: IO[bytes]) -> Answer:
    started = []

    def start(status: str, headers: list[tuple[str, str]]) -> None:
        started.append(Answer(int(status[:3]), headers, written))

    try:
        response = application(environ | {"wsgi.input": body}, start)  # type: ignore[arg-type]
        with closing(response):
            for piece in response:
                written.write(piece)
        written.flush()
    except Exception:
        return failure(environ)
    return started[0]


def failure(environ: Environ) -> Answer:
    """For the exception in hand, which Django did not see: it came before or after the view."""
    # A malformed type may be what Django failed on.
    request = WSGIRequest(environ | {"wsgi.input": io.BytesIO(), "CONTENT_TYPE": ""})
    log.exception("No answer to %s %a", request.method, request.path)
    response = server_error(request)
    return Answer(response.status_code, list(response.items()), io.BytesIO(response.content))
