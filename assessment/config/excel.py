"""Excel reads CSV as UTF-8 only after a byte order mark, which many scripts stumble over.

So what a page hands out has one, and what the API or a command writes has none.
"""

from codecs import BOM_UTF8
from collections.abc import Callable
from itertools import chain

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

View = Callable[[HttpRequest], HttpResponseBase]


def mark_for(request: HttpRequest) -> bytes:
    """What a CSV file begins with."""
    return b"" if request.path.startswith("/api/") else BOM_UTF8


def marked_csv(view: View) -> View:
    """Middleware."""

    def marking(request: HttpRequest) -> HttpResponseBase:
        response = view(request)
        is_csv = response.get("Content-Type", "").startswith("text/csv")
        if is_csv and isinstance(response, StreamingHttpResponse) and (mark := mark_for(request)):
            response.streaming_content = chain([mark], iter(response))
            if length := response.get("Content-Length"):
                response["Content-Length"] = int(length) + len(mark)
        return response

    return marking
