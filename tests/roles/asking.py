"""Requests whose effects are noted and then undone, so that one set of data serves them all."""

import gzip
import io
import json
import re
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache, cached_property

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import RequestFactory
from django.test.client import BOUNDARY, MULTIPART_CONTENT, ClientHandler, encode_multipart

from assessment.campaigns.api.reference import openapi
from assessment.crowd.models import Participant
from assessment.crowd.views import door
from tests.cast import client_of

_HANDLER = ClientHandler(enforce_csrf_checks=False)


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def unpacked(name, data):
    """A file and, if it is an archive or a workbook, all that is in it."""
    yield name, data
    if data.startswith(b"\x1f\x8b"):
        yield from unpacked(name, gzip.decompress(data))
    if data.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        for member in archive.namelist():
            yield from unpacked(member, archive.read(member))


@dataclass
class Answer:
    status: int
    headers: dict
    content: bytes
    queries: list

    @property
    def wrote(self):
        # A prepared statement is named after its verb.
        return any(re.match(r"\s*(EXECUTE )?(INSERT|UPDATE|DELETE)", sql) for sql in self.queries)

    @property
    def refused(self):
        to_sign_in = self.headers.get("Location", "").startswith("/sign-in/?next=")
        return self.status in (401, 403, 404) or to_sign_in

    @cached_property
    def text(self):
        # The way to the sign-in page only repeats what was asked for.
        files = unpacked(re.sub(r"\?next=\S*", "", str(self.headers)), self.content)
        return "".join(name + data.decode(errors="replace") for name, data in files)


class Visitor(RequestFactory):
    """Django's test client, without its costly record of templates and its memory of cookies."""

    def __init__(self, person):
        super().__init__()
        if isinstance(person, Participant):
            self.cookies[door.COOKIE] = person.key
        elif person:
            name = settings.SESSION_COOKIE_NAME
            self.cookies[name] = client_of(person).cookies[name].value

    def request(self, **request):
        queries = []

        def note(execute, sql, *arguments):
            queries.append(sql)
            return execute(sql, *arguments)

        with undone(), connection.execute_wrapper(note):
            response = _HANDLER(self._base_environ(**request))
            content = response.getvalue()
        # A message for the next page travels in a cookie.
        messages = getattr(response.wsgi_request, "_messages", [])
        headers = dict(response.headers, messages=[str(message) for message in messages])
        return Answer(response.status_code, headers, content, queries)

    def follow(self, row, method, ids, run=b""):
        """Do what a row of the table describes. `run` is the file that it calls RUN."""
        path, body = row.path(ids), row.body(ids)
        if method in ("GET", "HEAD", "OPTIONS"):
            return self.generic(method, path)
        files = {key: SimpleUploadedFile("run.jsonl", run) for key in body if body[key] == "RUN"}
        if "api/" in row.route and not files:
            return self.generic(method, path, json.dumps(body), "application/json")
        form = encode_multipart(BOUNDARY, body | files)
        return self.generic(method, path, form, MULTIPART_CONTENT)


def undeclared(route, method, answer):
    """What the OpenAPI schema does not say about an answer of the API; empty if nothing."""
    schema = openapi()
    operation = _operations().get((re.sub("<.*?>", "*", route), method))
    if operation is None:
        return ""
    declared = operation["responses"].get(str(answer.status))
    if declared is None:
        return f"answers {answer.status}, which the schema lacks"
    if "$ref" in declared:
        declared = schema["components"]["responses"][str(answer.status)]
    sent = answer.headers.get("Content-Type", "").partition(";")[0] if answer.content else ""
    kinds = declared.get("content", [""])
    return "" if any(fnmatch(sent, kind) for kind in kinds) else f"sends an undeclared “{sent}”"


@cache
def _operations():
    return {
        (re.sub(r"\{\w+\}", "*", path[1:]), method.upper()): operation
        for path, methods in openapi()["paths"].items()
        for method, operation in methods.items()
    }
