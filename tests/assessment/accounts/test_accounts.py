import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from assessment.accounts.models import ApiToken, Person, ResetLink
from assessment.accounts.owner import new_owner_secret
from assessment.accounts.people import new_token
from assessment.campaigns.models import Role
from scoring.errors import InputError
from tests.cast import PASSWORD, client_of

NEW_PASSWORD = "another long password"
JSON = "application/json"


def signs_in(email, password):
    return Client().post("/sign-in/", {"username": email, "password": password}).status_code == 302


def with_token(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


def reset_link(helper, person, campaign):
    membership = campaign.memberships.get(person=person)
    return client_of(helper).post(f"/api/campaigns/bridge/members/{membership.pk}/reset-link/")


def test_the_welcome_link_makes_one_owner_and_then_stops_working(db, client):
    link, later = (f"/welcome/{new_owner_secret()}/" for _ in range(2))
    details = {"name": "Owner", "email": "Owner@Example.org", "password": PASSWORD}
    assert client.post("/welcome/wrong/", details).status_code == 404
    assert "too common" in client.post(link, details | {"password": "1234567890"}).text
    assert client.post(link, details, follow=True).context["user"].is_owner
    for spent in (link, later):
        assert Client().post(spent, details | {"email": "second@example.org"}).status_code == 404
    assert [person.email for person in Person.objects.all()] == ["owner@example.org"]
    assert new_owner_secret() is None


def test_the_owner_can_be_made_and_get_a_token_through_the_api(db, client):
    details = {"name": "Owner", "email": "owner@example.org", "password": PASSWORD}
    assert client.post("/api/welcome/wrong/", details, JSON).status_code == 400
    assert client.post(f"/api/welcome/{new_owner_secret()}/", details, JSON).status_code == 201
    token = client.post("/api/sign-in/", details, JSON).json()["token"]
    assert with_token(token).get("/api/account/").json()["is_owner"]


@pytest.mark.parametrize(("path", "field"), [("/sign-in/", "username"), ("/api/sign-in/", "email")])
def test_ten_wrong_passwords_pause_an_account_until_it_is_reset(path, field, owner, capsys):
    for _ in range(10):
        answer = Client().post(path, {field: owner.email.upper(), "password": "wrong"})
    assert answer.status_code == 429
    assert Client().post(path, {field: owner.email, "password": PASSWORD}).status_code == 429
    call_command("recover")
    Client().post(capsys.readouterr().out.strip(), {"password": NEW_PASSWORD})
    assert signs_in(owner.email.upper(), NEW_PASSWORD)


def test_recover_names_an_unknown_address(db):
    with pytest.raises(InputError, match=r"nobody@example\.org"):
        call_command("recover", "nobody@example.org")


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(assessor):
    here, elsewhere = client_of(assessor), client_of(assessor)
    change = {"form": "password", "current": "wrong", "password": NEW_PASSWORD}
    assert "current password is wrong" in here.post("/account/", change).text
    here.post("/account/", change | {"current": PASSWORD})
    assert (here.get("/account/").status_code, elsewhere.get("/account/").status_code) == (200, 302)
    assert signs_in(assessor.email, NEW_PASSWORD)


def test_the_api_changes_a_name_but_not_who_owns_the_server(assessor):
    change = {"name": "Renamed", "is_owner": True, "email": "x@example.org"}
    answer = client_of(assessor).patch("/api/account/", change, JSON).json()
    assert answer == {
        "id": assessor.pk,
        "name": "Renamed",
        "email": assessor.email,
        "is_owner": False,
        "confirmed": False,
    }


def test_a_token_is_shown_once_stored_hashed_and_revocable_only_by_its_holder(assessor, organizer):
    browser = client_of(assessor)
    form = {"form": "token", "purpose": "Script"}
    secret = browser.post("/account/", form, follow=True).context["secret"]
    token = ApiToken.objects.get()
    assert secret not in browser.get("/account/").text + token.digest
    assert with_token(secret).get("/api/account/tokens/").json()["count"] == 1
    assert client_of(organizer).post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    assert client_of(organizer).delete(f"/api/account/tokens/{token.pk}/").status_code == 404
    assert "cannot be undone" in browser.post(f"/account/tokens/{token.pk}/revoke/").text
    assert ApiToken.objects.exists()
    browser.post(f"/account/tokens/{token.pk}/revoke/", {"confirmed": "yes"})
    assert with_token(secret).get("/api/account/").status_code == 401


def test_a_mailed_link_resets_once_and_revokes_tokens(assessor, client, settings, mailoutbox):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://mastaba.example.org"
    _, token = new_token(assessor, "Script")
    addresses = ["nobody@example.org", assessor.email.upper(), assessor.email]
    answers = [Client().post("/reset/", {"email": email}, follow=True) for email in addresses]
    assert all("on its way" in answer.text for answer in answers)
    [mail] = mailoutbox
    path = re.search(r"https://mastaba\.example\.org(\S+)", mail.body)[1]
    assert client.get(path).status_code == 200
    client.post(path, {"password": NEW_PASSWORD})
    assert client.post(path, {"password": PASSWORD}).status_code == 404
    assert signs_in(assessor.email, NEW_PASSWORD)
    assert with_token(token).get("/api/account/").status_code == 401


def test_without_mail_the_reset_page_points_to_the_organizer(assessor, client):
    assert "sends no mail" in client.post("/reset/", {"email": assessor.email}).text
    assert not ResetLink.objects.exists()


def test_a_reset_link_expires(campaign, organizer, assessor, client):
    link = reset_link(organizer, assessor, campaign).json()["link"]
    assert client.get(link).status_code == 200
    ResetLink.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert client.post(link, {"password": NEW_PASSWORD}).status_code == 404


@pytest.mark.parametrize("active", [True, False])
def test_an_organizer_cannot_take_an_account_that_reaches_further(
    campaign, organizer, assessor, outsider, owner, client, active
):
    made_in_time = reset_link(organizer, assessor, campaign).json()["link"]
    other = outsider.memberships.get().campaign
    other.memberships.create(person=assessor, role=Role.ASSESSOR, active=active)
    other.memberships.create(person=organizer, role=Role.ASSESSOR)
    campaign.memberships.create(person=owner, role=Role.ASSESSOR)

    assert client.post(made_in_time, {"password": NEW_PASSWORD}).status_code == 404
    for person in (assessor, owner):
        assert "only the server's owner" in reset_link(organizer, person, campaign).json()["detail"]
    client.post(reset_link(owner, assessor, campaign).json()["link"], {"password": NEW_PASSWORD})
    assert signs_in(assessor.email, NEW_PASSWORD)


def test_a_withdrawn_organizers_reset_links_stop_working(campaign, organizer, assessor, client):
    link = reset_link(organizer, assessor, campaign).json()["link"]
    organizer.memberships.update(active=False)
    assert client.get(link).status_code == 404


def test_changing_the_password_revokes_the_tokens(assessor):
    _, token = new_token(assessor, "Script")
    change = {"form": "password", "current": PASSWORD, "password": NEW_PASSWORD}
    assert "tokens are revoked" in client_of(assessor).post("/account/", change, follow=True).text
    assert with_token(token).get("/api/account/").status_code == 401


@pytest.mark.parametrize("password", ["First.Assessor@example.org", "first.assessor"])
def test_the_password_may_not_be_the_address(assessor, organizer, campaign, password):
    link = reset_link(organizer, assessor, campaign).json()["link"]
    given = {"form": "password", "current": PASSWORD, "password": password, "name": "Someone"}
    answers = [
        client_of(assessor).post("/account/", given),
        client_of(assessor).post("/api/account/password/", given, JSON),
        Client().post(link, given),
    ]
    assert signs_in(assessor.email, PASSWORD) and Client().get(link).status_code == 200
    Person.objects.filter(pk=assessor.pk).update(email="moved@example.org")
    answers += [Client().post(f"/welcome/{new_owner_secret()}/", given | {"email": assessor.email})]
    assert all("may not be your email address" in answer.text for answer in answers)


@pytest.mark.parametrize("path", ["/api/sign-in/", "/api/account/password/"])
def test_the_api_says_in_json_that_an_account_is_locked_as_its_schema_does(assessor, path):
    client = client_of(assessor)
    guess = {"email": assessor.email, "current": "wrong", "password": NEW_PASSWORD}
    *_, answer = (client.post(path, guess, JSON) for _ in range(10))
    assert (answer.status_code, "15 minutes" in answer.json()["detail"]) == (429, True)
    assert "429" in client.get("/api/schema/").json()["paths"][path]["post"]["responses"]
