import smtplib

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assessment.accounts.models import Person
from assessment.campaigns.models import Invitation, Role
from assessment.judging import saving
from assessment.judging.models import Status
from tests.cast import PASSWORD, assign, client_of, edit, member

API = "/api/campaigns/bridge"
JSON = "application/json"
NEWCOMER = {"name": "Newcomer", "email": "newcomer@example.org", "password": PASSWORD}


def invite(organizer, **fields):
    fields = {"role": "assessor", "links": 1, "days": 14} | fields
    return client_of(organizer).post("/c/bridge/invitations/", fields, follow=True)


def link_for(organizer, **fields):
    [issued] = invite(organizer, **fields).context["issued"]
    return issued.link


def membership_of(person):
    return f"{API}/members/{person.memberships.first().pk}/"


def test_home_leads_each_role_to_its_page(organizer, assessor, team_member, outsider, owner):
    pages = {organizer: "/c/bridge/", assessor: "/c/bridge/work/", team_member: "/c/bridge/runs/"}
    for person, page in pages.items():
        [entry] = client_of(person).get("/").context["current"]
        assert entry["address"].startswith(page)
        assert client_of(person).get(entry["address"]).status_code == 200
    assert "Bridge" not in client_of(outsider).get("/").text
    assert "Bridge" not in client_of(outsider).get("/api/campaigns/").text
    assert len(client_of(owner).get("/").context["current"]) == 2


def test_a_link_survives_being_opened_and_lets_one_newcomer_in(organizer, client):
    link = link_for(organizer)
    assert [client.get(link).status_code for _ in range(2)] == [200, 200]
    assert client.post(link, NEWCOMER)["Location"] == "/c/bridge/work/"
    assert client.get("/c/bridge/work/").status_code == 200
    assert Client().post(link, NEWCOMER | {"email": "second@example.org"}).status_code == 404


def test_an_expired_withdrawn_or_replaced_link_lets_nobody_in(organizer, client):
    expired = link_for(organizer)
    Invitation.objects.update(expires_at=timezone.now())
    withdrawn = link_for(organizer)
    client_of(organizer).delete(f"{API}/invitations/{Invitation.objects.last().pk}/")
    replaced = link_for(organizer, addresses=NEWCOMER["email"])
    renewed = link_for(organizer, addresses=NEWCOMER["email"].upper())
    renew = f"/c/bridge/invitations/{Invitation.objects.last().pk}/"
    answer = client_of(organizer).post(renew, follow=True)
    for link in (expired, withdrawn, replaced, renewed):
        assert client.post(link, NEWCOMER).status_code == 404
    assert client.post(answer.context["issued"][0].link, NEWCOMER).status_code == 302


def test_an_invitation_never_sets_the_password_of_an_existing_account(organizer, outsider, client):
    takeover = {"name": "X", "email": outsider.email, "password": "the organizer knows this"}
    addressed, open_link = link_for(organizer, addresses=outsider.email), link_for(organizer)
    assert "Sign in to join" in client.post(addressed, takeover).text
    assert "has an account already" in client.post(open_link, takeover).text
    assert client.post(addressed.replace("/join/", "/api/join/"), takeover).status_code == 400
    outsider.refresh_from_db()
    assert outsider.check_password(PASSWORD)
    assert client_of(outsider).post(addressed)["Location"] == "/c/bridge/work/"


def test_an_addressed_invitation_is_for_that_address_only(organizer, outsider, client):
    link = link_for(organizer, addresses="invited@example.org")
    assert "is for invited@example.org" in client_of(outsider).post(link).text
    assert client.post(link.replace("/join/", "/api/join/"), NEWCOMER, JSON).status_code == 400
    assert not Person.objects.filter(name="Newcomer").exists()
    client.post(link, NEWCOMER)
    assert Person.objects.get(name="Newcomer").email == "invited@example.org"


def test_many_teams_are_invited_and_mailed_at_once(campaign, organizer, settings, mailoutbox):
    settings.SENDS_MAIL = True
    lines = (
        "a@example.org, b@example.org, North & Co\r\n\r\n"
        "south\tLead <C@example.org>\nd@example.org;South"
    )
    issued = invite(organizer, role="team", addresses=lines).context["issued"]
    assert [(it.invitation.email[0], it.invitation.team.name, it.mailed) for it in issued] == [
        ("a", "North & Co", True),
        ("b", "North & Co", True),
        ("c", "south", True),
        ("d", "south", True),
    ]
    assert all(it.link in mail.body for it, mail in zip(issued, mailoutbox, strict=True))
    assert "North & Co" in mailoutbox[0].body


@pytest.mark.parametrize(
    ("addresses", "cause"),
    [
        ("a@example.org, North\nb@example.org", "needs a team"),
        ("a@example.org, North\nb@, South", "not an email address"),
        ("a@example.org, North\nSouth", "has no email address"),
        ("a@example.org, North\nA@example.org, South", "in the list twice"),
    ],
)
def test_one_bad_line_invites_nobody(campaign, organizer, addresses, cause):
    assert cause in invite(organizer, role="team", addresses=addresses).text
    assert not campaign.invitations.exists()
    assert not campaign.teams.exists()


def test_links_are_still_shown_when_mail_fails(organizer, settings, monkeypatch):
    def refuse(backend):
        raise smtplib.SMTPConnectError(421, "Busy")

    settings.SENDS_MAIL = True
    monkeypatch.setattr(EmailBackend, "open", refuse)
    answer = invite(organizer, addresses="a@example.org")
    assert "did not take 1" in answer.text
    assert answer.context["issued"][0].link in answer.text


def test_withdrawing_access_keeps_the_work_and_can_be_undone(case, organizer, assessor):
    rating = assign("rate", case, assessor, "1")
    edit(rating, {"answer:readability": 4, "answer:responsiveness": 3}, finish=True)
    browser, open_link = client_of(assessor), link_for(organizer)
    client_of(organizer).patch(membership_of(assessor), {"active": False}, JSON)
    assert browser.get(f"{API}/").status_code == 404
    assert "was withdrawn" in browser.post(open_link).text
    rating.refresh_from_db()
    assert (rating.status, rating.archived, len(saving.entries_of(rating))) == (
        Status.DONE,
        False,
        2,
    )
    client_of(organizer).patch(membership_of(assessor), {"active": True}, JSON)
    assert browser.get(f"{API}/").status_code == 200


def test_a_withdrawn_organizer_keeps_no_link_back_in(campaign, organizer, client):
    leaving = member(campaign, "Leaving organizer", Role.ORGANIZER)
    theirs, others = link_for(leaving, role="organizer"), link_for(organizer)
    own = client_of(organizer).patch(membership_of(organizer), {"active": False}, JSON)
    assert "your own access" in own.json()["detail"]
    client_of(organizer).patch(membership_of(leaving), {"active": False}, JSON)
    assert (client.get(theirs).status_code, client.get(others).status_code) == (404, 200)


def test_an_assessor_has_a_conflict_with_their_own_team(organizer, team_member):
    grant = {"person": team_member.pk, "role": "assessor"}
    answer = client_of(organizer).post(f"{API}/members/", grant, JSON).json()
    assert answer["conflicts"] == [team_member.memberships.get(role="team").team_id]


def test_a_new_conflict_points_out_work_already_assigned(case, organizer, assessor, team_member):
    assign("rate", case, assessor, "1")
    page = f"/c/bridge/people/{assessor.memberships.get().pk}/"
    change = {"do": "conflicts", "conflicts": team_member.memberships.get().team_id}
    assert "They have 1 task on" in client_of(organizer).post(page, change, follow=True).text


def test_ids_from_another_campaign_are_refused(organizer, assessor, outsider):
    foreign = outsider.memberships.get()
    team, browser = foreign.campaign.teams.create(name="Foreign team"), client_of(organizer)
    for path in (f"/c/bridge/people/{foreign.pk}/", f"{API}/teams/{team.pk}/"):
        assert browser.get(path).status_code == 404
    assert browser.post(f"{API}/members/{foreign.pk}/reset-link/").status_code == 404
    for grant in (
        {"person": outsider.pk, "role": "assessor"},
        {"person": assessor.pk, "role": "team", "team": team.pk},
        {"person": 10**30, "role": "team", "team": 10**30},
    ):
        assert browser.post(f"{API}/members/", grant, JSON).status_code == 400
    assert browser.patch(membership_of(assessor), {"conflicts": [team.pk]}, JSON).status_code == 400


def test_only_organizers_see_or_change_people(organizer, assessor, team_member, outsider):
    link_for(organizer, addresses="invited@example.org")
    paths = [f"/c/bridge/{page}/" for page in ("people", "teams", "invitations", "settings")]
    paths += [f"{API}/{name}/" for name in ("members", "teams", "invitations", "protocol")]
    for person, status in ((assessor, 403), (team_member, 403), (outsider, 404)):
        browser = client_of(person)
        for answer in (send(path) for path in paths for send in (browser.get, browser.post)):
            assert answer.status_code == status
            assert "example.org" not in answer.text
        assert browser.patch(f"{API}/", {"phase": "submission"}, JSON).status_code == status


def test_only_an_empty_team_can_be_removed(campaign, organizer, team_member):
    browser = client_of(organizer)
    empty = browser.post(f"{API}/teams/", {"name": "Empty"}, JSON).json()["id"]
    assert browser.patch(f"{API}/teams/{empty}/", {"name": "first TEAM"}, JSON).status_code == 400
    statuses = [
        browser.delete(f"{API}/teams/{t.pk}/").status_code for t in campaign.teams.order_by("pk")
    ]
    assert statuses == [400, 204]


def test_query_counts_do_not_grow_with_the_people(campaign, organizer, assessor):
    paths = ["/", "/c/bridge/people/", "/c/bridge/teams/", "/c/bridge/invitations/"]
    paths += [f"/c/bridge/people/{assessor.memberships.get().pk}/"]
    paths += [f"{API}/{name}/" for name in ("members", "teams", "invitations")]
    browser, counts = client_of(organizer), []
    for numbers in (range(1), range(1, 6)):
        for number in numbers:
            team = campaign.teams.create(name=f"Team {number}")
            member(campaign, f"Member {number}", Role.TEAM, team=team)
            assessor.memberships.get().conflicts.add(team)
            link_for(organizer, role="team", team=team.name)
        with CaptureQueriesContext(connection) as queries:
            assert {browser.get(path).status_code for path in paths} == {200}
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_conflict_with_an_impossible_team_is_refused(organizer, assessor):
    address = f"/c/bridge/people/{assessor.memberships.get().pk}/"
    answer = client_of(organizer).post(
        address, {"do": "conflicts", "conflicts": 10**30}, follow=True
    )
    assert "That role or team is not in this campaign." in answer.text
