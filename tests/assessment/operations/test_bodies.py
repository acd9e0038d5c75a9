"""How large and how deep the body of a request may be."""

from urllib.parse import urlencode

import pytest
from django.conf import settings

from assessment.campaigns.uploads import TEXT_BYTES
from assessment.config.api import DEEPEST
from tests.cast import client_of

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
DOCUMENTS = "/api/campaigns/bridge/documents/"


def test_a_document_at_the_limit_is_added_and_corrected_in_any_script(campaign, organizer):
    client, text = client_of(organizer), "ж" * (settings.MAX_DOCUMENT_BYTES // 2)
    added = client.post(DOCUMENTS, {"code": "long", "text": text}, JSON)
    assert added.status_code == 201
    text = "x" * settings.MAX_DOCUMENT_BYTES
    form = urlencode({"code": "long", "headline": "New", "text": text})
    client.post(f"/c/bridge/documents/{added.json()['id']}/edit/", form, FORM)
    assert campaign.documents.filter(headline="New").get().text == text


@pytest.mark.parametrize(("times", "status"), [(1, 400), (7, 413)])
def test_a_document_over_the_limit_is_told_the_limit(campaign, organizer, times, status):
    text = "x" * (times * settings.MAX_DOCUMENT_BYTES + 1)
    answer = client_of(organizer).post(DOCUMENTS, {"code": "long", "text": text}, JSON)
    assert (answer.status_code, "limit of 5 MB" in answer.json()["detail"]) == (status, True)


@pytest.mark.parametrize(("path", "kind"), [("/api/sign-in/", JSON), ("/sign-in/", FORM)])
def test_other_addresses_take_less(db, client, path, kind):
    answer = client.post(path, " " * (TEXT_BYTES + 1), kind)
    assert (answer.status_code, "3 MB of text" in answer.text) == (413, True)


@pytest.mark.parametrize(
    ("body", "refused"),
    [
        ("[" * 100_000, True),
        ('{"a":' * 500 + "1" + "}" * 500, True),
        ("[" * (DEEPEST + 1) + "]" * (DEEPEST + 1), True),
        ("[" * DEEPEST + "]" * DEEPEST, False),
        ('{"password": "' + "[" * 1000 + '"}', False),
    ],
    ids=range(5),
)
def test_json_is_refused_for_its_depth(db, client, body, refused):
    answer = client.post("/api/sign-in/", body, JSON)
    assert (answer.status_code, "nested more than" in answer.text) == (400, refused)


def test_a_form_can_have_thousands_of_ticks(campaign, organizer):
    form = urlencode({"name": "Many", "ticked": range(5000)}, doseq=True)
    assert client_of(organizer).post("/c/bridge/teams/", form, FORM).status_code == 302
