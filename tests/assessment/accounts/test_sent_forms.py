import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from playwright.sync_api import expect

from assessment.accounts.models import ApiToken, ResetLink
from assessment.campaigns import invitations
from assessment.campaigns.setup import update_campaign
from tests.cast import client_of

INVITE = "/c/bridge/invitations/"
INVITATION = {"role": "assessor", "addresses": "new@example.org", "links": 1, "days": 1}
TOKEN = {"form": "token", "purpose": "Script"}


def form_on(browser, address, fields):
    """The fields as one showing of the page would send them."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(address).text)[1]
    return fields | {"csrfmiddlewaretoken": token}


def test_invitations_that_are_sent_again_leave_the_first_links_working(organizer):
    browser = client_of(organizer)
    form = form_on(browser, INVITE, INVITATION)
    first = browser.post(INVITE, form, follow=True)
    [issued] = first.context["issued"]
    again = browser.post(INVITE, form, follow=True)
    assert first.redirect_chain == again.redirect_chain == [(INVITE, 302)]
    assert "sent already" in again.text and issued.link not in again.text
    assert invitations.usable(issued.link.split("/")[-2])
    assert issued.link not in str(dict(browser.session))


def test_a_form_acts_once_but_the_same_on_a_fresh_page_acts_again(organizer, assessor):
    browser = client_of(organizer)
    member = f"/c/bridge/people/{assessor.memberships.get().pk}/"
    for address, fields, made in (
        ("/account/", TOKEN, ApiToken),
        (member, {"do": "reset"}, ResetLink),
    ):
        for count in (1, 2):
            form = form_on(browser, address, fields)
            assert [browser.post(address, form).status_code for _ in range(2)] == [302, 302]
            assert made.objects.count() == count


def test_a_form_that_arrives_several_times_at_once_acts_once(transactional_db, owner):
    browser = client_of(owner)
    form = form_on(browser, "/account/", TOKEN)

    def send(_):
        other = Client()
        other.cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
        try:
            return other.post("/account/", form)["Location"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, range(4))) == {"/account/"}
    assert ApiToken.objects.count() == 1


def test_a_refused_form_can_be_tried_again(campaign, organizer):
    browser = client_of(organizer)
    browser.post(INVITE, INVITATION, follow=True)
    renew = f"{INVITE}{campaign.invitations.get().pk}/"
    form = form_on(browser, INVITE, {})
    update_campaign(campaign, archived=True)
    assert "nobody can join" in browser.post(renew, form, follow=True).text
    update_campaign(campaign, archived=False)
    assert browser.post(renew, form, follow=True).context["issued"]


def test_revoking_or_withdrawing_from_a_stale_page_says_that_it_is_gone(campaign, organizer):
    browser = client_of(organizer)
    browser.post("/account/", TOKEN, follow=True)
    browser.post(INVITE, INVITATION, follow=True)
    for page, address in (
        ("/account/", f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"),
        (INVITE, f"{INVITE}{campaign.invitations.get().pk}/"),
    ):
        for form in [form_on(browser, page, {"withdraw": "", "confirmed": ""}) for _ in range(2)]:
            answer = browser.post(address, form, follow=True, headers={"Referer": page})
        assert answer.status_code == 200 and "gone already" in answer.text


@pytest.mark.browser
def test_a_double_click_and_a_reload_make_one_token(visit, organizer):
    page = visit(organizer, "/account/")
    page.get_by_label("What is the token for?").fill("Script")
    page.get_by_role("button", name="Make a token").dblclick()
    expect(page.get_by_label("New token")).to_be_visible()
    page.reload()
    expect(page.get_by_label("New token")).to_be_hidden()
    assert ApiToken.objects.count() == 1
