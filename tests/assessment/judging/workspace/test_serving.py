"""What the server tells an assessor's browser, and what it keeps back."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Role
from assessment.judging.models import Assignment, Purpose
from assessment.judging.task import TASKS
from tests.cast import FACTS, assign, build_pyramid, client_of, edit, make_campaign, member

DEFAULTS = {name: task.guidelines for name, task in TASKS.items()}

RATED = {"answer:readability": 3, "answer:responsiveness": 3}


def get(assignment, rest="", **query):
    return client_of(assignment.assessor).get(f"/api/assignments/{assignment.token}/{rest}", query)


@pytest.mark.parametrize("kind", ["rate", "match", "grade"])
def test_nothing_tells_the_peer_or_a_hidden_repeat(campaign, case, assessor, kind):
    build_pyramid(case, assessor)
    edit(assign("segment", case, assessor, "A"), finish=True)
    case.summaries.filter(is_model=False).update(text="The same.")
    model = "A" if kind == "grade" else None
    assignments = [
        assign(kind, case, assessor, "1", model),
        assign(kind, case, assessor, "2", model),
        assign(kind, case, assessor, "1", model, purpose=Purpose.REPEAT),
    ]
    for peer in campaign.peers.all():
        campaign.peers.filter(pk=peer.pk).update(code=f"secret-{peer.code}", name="secret")
    items = [get(each).json() | {"id": None, "place": None} for each in assignments]
    assert items[0]["context"]["text"] == "The same."
    assert items[0] == items[1] == items[2]
    pages = [f"/a/{assignments[2].token}/", "/c/bridge/work/", "/api/campaigns/bridge/work/"]
    sent = [json.dumps(items), *(client_of(assessor).get(page).text for page in pages)]
    assert not any("secret" in text for text in sent)


def test_earlier_models_come_without_authors_and_writers_get_only_their_own(campaign, assessor):
    first, second = live_cases(campaign)
    campaign.peers.filter(code="D").update(author=assessor)
    rating = assign("rate", second, assessor, "1")
    told = get(rating, "earlier/").json()
    texts = sorted(first.summaries.filter(is_model=True).values_list("text", flat=True))
    assert told == [{"set": "A", "text": text} for text in texts]
    assert get(assign("rate", first, assessor, "1"), "earlier/").json() == []
    writing = assign("write", second, assessor)
    for assignment in (writing, rating):
        assert get(assignment, "earlier/").json() == [{"set": "A", "text": FACTS[1]}]


def test_documents_of_later_sets_stay_hidden(campaign, assessor, second_assessor):
    first, second = (assign("rate", case, assessor, "1") for case in live_cases(campaign))
    listed = get(second, "documents/").json()["results"]
    assert [each["code"] for each in listed] == ["T1-B-1", "T1-B-2", "T1-A-1", "T1-A-2"]
    assert get(first, "documents/").json()["results"] == listed[2:]
    address = f"documents/{listed[0]['id']}/"
    assert FACTS[4] in get(second, address).json()["text"]
    assert get(first, address).status_code == 404
    assert get(first, f"documents/{10**30}/").status_code == 404
    second.assessor = second_assessor
    assert get(second, address).status_code == 404


def test_searching_wants_every_word_in_any_case_and_script(campaign, ratings):
    campaign.documents.filter(code="T1-A-2").update(text="Мост (100%) закрыт today")
    found = {
        q: get(ratings[0], "documents/", q=q) for q in ("МОСТ TODAY", "%", "мост (", "мост ferries")
    }
    assert [answer.json()["count"] for answer in found.values()] == [1, 1, 1, 0]
    assert get(ratings[0], "documents/", q="a\0").status_code == 400


def test_going_on_leads_to_where_the_assessor_stopped(assessor, ratings):
    def resumed():
        return client_of(assessor).post("/c/bridge/work/").url

    assert resumed() == f"/a/{ratings[0].token}/"
    edit(ratings[1], {"answer:readability": 3})
    assert resumed() == f"/a/{ratings[1].token}/"
    edit(ratings[1], RATED, finish=True)
    assert resumed() == f"/a/{ratings[2].token}/"
    edit(ratings[2], RATED, finish=True)
    assert resumed() == f"/a/{ratings[0].token}/"


def test_only_going_on_takes_from_the_common_queue(case, assessor):
    common = assign("rate", case, None, "1")
    client = client_of(assessor)
    assert "work in the common queue" in client.get("/c/bridge/work/?topic=x&kind=%00&page=-1").text
    assert Assignment.objects.get().assessor is None
    assert client.post("/c/bridge/work/").url == f"/a/{common.token}/"


def test_the_home_page_takes_as_many_queries_for_much_work_as_for_little(db):
    def queries(slug, topics):
        campaign = make_campaign(slug, topics=topics)
        assessor = member(campaign, f"Assessor of {slug}", Role.ASSESSOR)
        for case in live_cases(campaign):
            edit(assign("rate", case, assessor, "1"), RATED, finish=True)
        client = client_of(assessor)
        with CaptureQueriesContext(connection) as captured:
            assert f"{2 * topics} of {2 * topics}" in client.get(f"/c/{slug}/work/").text
        return len(captured)

    assert queries("little", 1) == queries("much", 5)


def test_organizers_edit_the_guidelines_and_can_have_the_default_back(
    campaign, organizer, assessor
):
    api = "/api/campaigns/bridge/guidelines/"
    form = DEFAULTS | {"rate": "Be fair.\r\nBe quick."}
    assert client_of(assessor).post("/c/bridge/guidelines/", form).status_code == 403
    assert client_of(assessor).post(api, {"kind": "rate", "text": "Mine"}).status_code == 403
    client_of(organizer).post("/c/bridge/guidelines/", form)
    campaign.refresh_from_db()
    assert campaign.guidelines == {"rate": "Be fair.\nBe quick."}
    assert client_of(assessor).get(api).json()[-1]["text"] == "Be fair.\nBe quick."
    assert client_of(organizer).post(api, {"kind": "rate", "text": "x" * 20_001}).status_code == 400
    answer = client_of(organizer).post(api, {"kind": "rate", "text": ""})
    assert answer.json()[-1]["text"] == DEFAULTS["rate"]
