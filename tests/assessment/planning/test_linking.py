import pytest

from assessment.campaigns.models import Campaign, Role
from assessment.exchange.importing.actions import import_files
from assessment.exchange.importing.changes import Options
from assessment.planning import linking
from assessment.planning.planner import plan, set_options
from scoring.errors import InputError
from scoring.formats.files import File
from tests import cast
from tests.browser import assert_accessible

SUMMARIES = File(
    "summaries.csv",
    b"topic,words,peer,text\nD04,50,A,The ferry sank.\nD04,50,Z,A boat sank.\n"
    b"D05,50,B,The barn burnt.\nD05,50,Z,A barn burnt.\n",
)
RATINGS = File(
    "ratings.csv", b"topic,words,peer,assessor,question,value\nD04,50,Z,A,readability,4\n"
)


def imported(*files, **options):
    import_files("news", [SUMMARIES, *files], Options(**options))
    campaign = Campaign.objects.get(slug="news")
    return campaign, {it.code: it for it in linking.stand_ins(campaign)}


def test_once_linked_on_the_page_each_author_grades_against_their_own_model(owner):
    campaign, named = imported(preset="duc2001")
    first, second = (cast.member(campaign, name, Role.ASSESSOR) for name in ("First", "Second"))
    client = cast.client_of(owner)
    assert "Link accounts" in client.get("/c/news/plan/").text
    twice = {f"as-{named[code].pk}": first.pk for code in "AB"}
    assert "can undo this until" in client.post("/c/news/plan/accounts/", twice).text
    twice["confirmed"] = "yes"
    assert "linked to another assessor" in client.post("/c/news/plan/accounts/", twice).text
    assert linking.stand_ins(campaign).count() == 2
    client.post("/c/news/plan/accounts/", twice | {f"as-{named['A'].pk}": second.pk})
    assert "Link accounts" not in client.get("/c/news/plan/").text
    plan(campaign)
    assert set(campaign.assignments.values_list("kind", "topic__code", "assessor")) == {
        (kind, topic, person.pk)
        for kind in ("segment", "grade")
        for topic, person in (("D04", second), ("D05", first))
    }


def test_imported_judgments_follow_the_link_and_importing_again_adds_nothing(owner):
    campaign, named = imported(RATINGS)
    wish = {"member": named["A"].pk, "person": owner.pk}
    assert cast.client_of(owner).post("/api/campaigns/news/plan/accounts/", wish).status_code == 204
    assert campaign.assignments.get().assessor == owner
    assert not import_files("news", [SUMMARIES, RATINGS]).changes_anything


@pytest.mark.parametrize("begun", [False, True])
def test_nobody_comes_to_judge_an_item_twice(db, begun):
    campaign, named = imported(RATINGS)
    judge = cast.member(campaign, "Judge", Role.ASSESSOR)
    set_options(campaign, judgments_per_item=2)
    plan(campaign)
    item = campaign.assignments.filter(topic__code="D04", summary__peer__code="Z", kind="rate")
    if begun:
        cast.edit(item.get(assessor=judge), {"answer:readability": 2})
        with pytest.raises(InputError, match="both worked on the same item"):
            linking.link(named["A"], judge)
        assert item.count() == 2
    else:
        linking.link(named["A"], judge)
        assert list(item.filter(archived=False).values_list("assessor", "status")) == [
            (judge.pk, "done")
        ]


def _all_about(campaign):
    members = campaign.memberships.values_list("person", "role", "code", "active", "conflicts")
    return (
        set(members),
        set(campaign.assignments.values_list("pk", "assessor", "archived", "status")),
        set(campaign.peers.values_list("pk", "author")),
        set(campaign.topics.values_list("pk", "developer", "assessor")),
    )


@pytest.mark.parametrize("role", [Role.ASSESSOR, Role.ORGANIZER])
def test_undoing_a_link_puts_everything_back_and_happens_once(owner, role):
    campaign, named = imported(RATINGS)
    judge = cast.member(campaign, "Judge", role)
    named["A"].conflicts.add(campaign.teams.create(name="Blue"))
    set_options(campaign, [judge], judgments_per_item=2)
    plan(campaign)
    before, client = _all_about(campaign), cast.client_of(owner)
    linking.link(named["A"], judge)
    assert campaign.assignments.filter(archived=True).exists()
    [row] = client.get("/api/campaigns/news/plan/links/").json()["results"]
    assert (row["name"], row["person"]) == ("Assessor A", judge.pk)
    stale = linking.links(campaign).get()
    assert client.delete(f"/api/campaigns/news/plan/links/{row['id']}/").status_code == 204
    assert _all_about(campaign) == before
    with pytest.raises(InputError, match="undone already"):
        linking.unlink(stale)
    assert not import_files("news", [SUMMARIES, RATINGS]).changes_anything


@pytest.mark.parametrize("cause", ["worked as Assessor A since", "later import names Assessor A"])
def test_a_link_stays_once_something_depends_on_it(owner, cause):
    campaign, named = imported(RATINGS)
    linking.link(named["A"], owner)
    if "import" in cause:
        import_files("news", [File("more.csv", RATINGS.data.replace(b"D04", b"D05"))])
    else:
        cast.edit(campaign.assignments.get(), {"answer:readability": 2})
    before, made = _all_about(campaign), linking.links(campaign).get()
    with pytest.raises(InputError, match=cause):
        linking.unlink(made)
    address = f"/c/news/plan/accounts/{made.pk}/undo/"
    assert cause in cast.client_of(owner).post(address, {"confirmed": "yes"}).text
    assert _all_about(campaign) == before


@pytest.mark.browser
def test_the_page_for_linking_is_accessible(visit, owner):
    campaign, named = imported(preset="duc2001")
    linking.link(named["B"], cast.member(campaign, "Judge", Role.ASSESSOR))
    page = visit(owner, "/c/news/plan/accounts/")
    page.get_by_label("Assessor A is").select_option(index=1)
    assert_accessible(page)
    page.get_by_role("link", name="Undo the link of Assessor B").click()
    page.get_by_role("button", name="Undo the link").click()
    page.get_by_label("Assessor B is").wait_for()
