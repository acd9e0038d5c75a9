"""Schemathesis makes requests from the API's own schema. None may end in a server error,
or in an answer that the schema lacks.

For a longer run: MASTABA_TEST_FUZZ=100 pytest tests/roles/test_fuzzing.py
"""

import os
import re

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.roles.asking import Visitor, undeclared
from tests.roles.table import TABLE, who

pytestmark = pytest.mark.django_db
EXAMPLES = int(os.environ.get("MASTABA_TEST_FUZZ", "3"))
ROLES = ("organizer", "author", "entrant")


def rows_of(operation):
    """Made-up ids would all end in 404, so the path is the table's."""
    route = re.sub(r"\{\w+\}", "*", operation.path[1:])
    return [row for row in TABLE if re.sub("<.*?>", "*", row.route) == route]


def failures_of(operation, ids, visitors):
    method, failures = operation.method.upper(), {}
    modes = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(st.one_of(modes), st.sampled_from(rows_of(operation)))
    def send(case, row):
        parts = case.as_transport_kwargs(base_url="http://testserver")
        url = "http://testserver" + row.path(ids).partition("?")[0]
        request = requests.Request(**parts | {"url": url}).prepare()
        content_type = request.headers.get("Content-Type", "")
        for role in who(row.rules.get(method, "")) & set(ROLES) or ROLES[:1]:
            answer = visitors[role].generic(
                method, request.path_url, request.body or "", content_type
            )
            if answer.status >= 500 or "Traceback (most" in answer.text:
                failures[operation.label, role] = request.path_url, request.body
            if lack := undeclared(row.route, method, answer):
                failures[operation.label, role] = lack

    send()
    return failures


def test_no_request_made_from_the_schema_fails(world):
    ids = world.enter("submission")
    visitors = {role: Visitor(world.people[role]) for role in ROLES}
    document = visitors["organizer"].get("/api/schema/", {"format": "json"})
    schema = schemathesis.openapi.from_file(document.content.decode())
    operations = [found.ok() for found in schema.get_all_operations() if rows_of(found.ok())]
    assert len(operations) > 100
    failures = {}
    for operation in operations:
        failures |= failures_of(operation, ids, visitors)
    assert not failures, "\n".join(map(str, failures.items()))
