"""Every text in the world holds a formula and markup. All of it must stay text."""

import csv
import io

import lxml.html
import openpyxl
import pytest
from django.urls import reverse

from assessment.campaigns.models import Phase
from assessment.exchange.exporting.catalogue import EXPORTS
from assessment.results.analyses import cache
from scoring.reports import CATALOGUE, FORMATS
from tests.roles.asking import Visitor, unpacked
from tests.roles.markers import HOSTILE
from tests.roles.table import TABLE, who

pytestmark = pytest.mark.django_db


def live_parts(name, data):
    """What a browser or a spreadsheet would run."""
    if "html" in name or "svg" in name:
        yield from lxml.html.fromstring(data).xpath("//x-evil | //*[@evil]")
    elif "csv" in name:
        rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
        yield from (cell for row in rows for cell in row if cell.lstrip().startswith(HOSTILE[:4]))
    elif "spreadsheetml" in name:
        for sheet in openpyxl.load_workbook(io.BytesIO(data)):
            yield from (cell.value for row in sheet for cell in row if cell.data_type == "f")


def check(answer, address):
    """Gives whether the hostile text was in the answer at all."""
    assert answer.status < 500, address
    for name, data in unpacked(answer.headers.get("Content-Type", ""), answer.content):
        assert not data or not list(live_parts(name, data)), (address, name)
    return "x-evil" in answer.text


def test_the_check_finds_what_is_not_escaped():
    assert list(live_parts("text/html", f"<p>{HOSTILE}</p>".encode()))
    assert list(live_parts("text/html", f'<p title="{HOSTILE.replace("<", "")}">'.encode()))
    assert list(live_parts("x.csv", f"a,{HOSTILE}".encode()))


def test_text_stays_text_in_every_page_and_in_the_answer_to_every_form(world):
    ids, showing = world.enter(Phase.RELEASED), 0
    for role in ("organizer", "author", "entrant"):
        visitor = Visitor(world.people[role])
        for row in TABLE:
            if role in who(" ".join(row.rules.values())) and "GET" in row.rules:
                showing += check(visitor.follow(row, "GET", ids), row.address)
            if role in who(row.rules.get("POST", "nobody")) and not row.route.startswith("api/"):
                form = dict.fromkeys([*row.body(ids), "name", "code", "text"], HOSTILE)
                check(visitor.post(row.path(ids), form), row.address)
    assert showing > 100


@pytest.mark.parametrize("word", EXPORTS)
def test_text_stays_text_in_an_export(world, word):
    answer = Visitor(world.people["organizer"]).get(reverse("export", args=[world.slug, word]))
    assert answer.status == 200
    assert check(answer, word)


def test_text_stays_text_in_every_analysis_and_its_files(world, monkeypatch):
    monkeypatch.setattr(cache, "SUMMARIES_ON_THE_SPOT", {"quick": 10**6, "slow": 10**6})
    visitor, showing = Visitor(world.people["organizer"]), set()
    files = [("means", suffix) for suffix in FORMATS if suffix != "pdf"]
    for name, *suffix in [*zip(CATALOGUE), *files, ("ranks-by-topic", "csv"), ("report", "html")]:
        address = reverse(
            "analysis-file" if suffix else "analysis", args=[world.slug, name, *suffix]
        )
        if check(visitor.get(address, {"metric": "rouge-2", "table": 1}), address):
            showing.update(suffix)
    assert showing >= {"csv", "xlsx", "latex", "svg", "html"}
