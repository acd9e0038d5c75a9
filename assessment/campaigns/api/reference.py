"""The API's OpenAPI schema, and a page that shows it without any script."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator

from assessment.accounts.mail import site_of

Schema = dict[str, Any]
DEEPEST = 4


class Field(NamedTuple):
    name: str
    type: str
    required: bool
    description: str


@cache
def openapi() -> Schema:
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    shared = {status: _prose(it) for status, it in openapi()["components"]["responses"].items()}
    context = {"groups": _groups(), "shared": shared, "site": site_of(request)}
    return render(request, "campaigns/api_reference.html", context)


@cache
def _groups() -> dict[str, list[Schema]]:
    groups = defaultdict(list)
    for path, methods in openapi()["paths"].items():
        subject = path.removeprefix("/api/").removeprefix("campaigns/{slug}/").split("/")[0]
        for method, operation in methods.items():
            groups[subject or "campaigns"].append(_operation(method, path, operation))
    return dict(sorted(groups.items()))


def _operation(method: str, path: str, operation: Schema) -> Schema:
    query = [
        Field(it["name"], _type(it["schema"]), it.get("required", False), _prose(it))
        for it in operation.get("parameters", [])
        if it["in"] == "query"
    ]
    parts: list[Schema] = [{"title": "Query", "fields": query}] if query else []
    if "requestBody" in operation:
        parts.append(_part("Body", operation["requestBody"]))
    for status, answer in operation["responses"].items():
        # The shared ones stand once, at the top of the page.
        if "$ref" not in answer:
            parts.append(_part(f"Answer {status}", answer) | {"is_answer": True})
    description = _prose(operation)
    return {"method": method.upper(), "path": path, "description": description, "parts": parts}


def _part(title: str, message: Schema) -> Schema:
    for media_type, content in message.get("content", {}).items():
        fields = list(_fields(content.get("schema", {})))
        return {"title": title, "media_type": media_type, "fields": fields}
    return {"title": title, "media_type": "no body"}


def _prose(described: Schema) -> str:
    # A choice's description ends with its values, which the type lists already.
    text = described.get("description", "").partition("* `")[0].strip()
    return mark_safe(re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)))


def _resolved(shape: Schema) -> Schema:
    for inner in shape.get("allOf", []):
        shape = _resolved(inner) | shape
    if "$ref" in shape:
        return dict(openapi()["components"]["schemas"][shape["$ref"].rpartition("/")[2]])
    return shape


def _type(shape: Schema) -> str:
    shape = _resolved(shape)
    if "enum" in shape:
        name = " | ".join(map(str, shape["enum"]))
    elif "items" in shape:
        name = f"list of {_type(shape['items'])}"
    else:
        kind = shape.get("type", "any")
        name = str(shape.get("format", kind) if kind == "string" else kind)
    return f"{name} or null" if shape.get("nullable") else name


def _fields(shape: Schema, prefix: str = "") -> Iterator[Field]:
    shape = _resolved(shape)
    if "items" in shape:
        yield from _fields(shape["items"], f"{prefix.rstrip('.')}[].")
    for name, inner in shape.get("properties", {}).items():
        required = name in shape.get("required", [])
        yield Field(prefix + name, _type(inner), required, _prose(_resolved(inner)))
        if prefix.count(".") < DEEPEST:
            yield from _fields(inner, f"{prefix}{name}.")
