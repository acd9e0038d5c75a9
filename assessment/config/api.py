"""What all API endpoints share: paging, reading JSON, and the shape of errors."""

from contextlib import suppress
from typing import Any

import msgspec
from rest_framework.exceptions import ErrorDetail
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response

from scoring.errors import InputError

DEEPEST = 20


class Paging(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class ShallowJSON(JSONParser):
    """Whatever reads or stores the data next may recurse."""

    def parse(self, *arguments: Any, **options: Any) -> Any:
        with suppress(RecursionError):
            level = [data := super().parse(*arguments, **options)]
            for _ in range(DEEPEST + 1):
                nests = [it for it in level if isinstance(it, list | dict)]
                if not nests:
                    return data
                level = [x for it in nests for x in (it.values() if isinstance(it, dict) else it)]
        raise InputError(f"This JSON is nested more than {DEEPEST} deep.")


class QuickJSON(JSONRenderer):
    """For large answers of plain data that are asked for often."""

    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=_as_text)


def _as_text(message: ErrorDetail) -> str:
    return "".join(message)


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    # The views module loads this one through the settings.
    from rest_framework.views import exception_handler

    if isinstance(error, InputError):
        problems = [str(problem) for problem in error.problems]
        return Response({"detail": problems[0], "problems": problems}, status=400)
    return exception_handler(error, context)
