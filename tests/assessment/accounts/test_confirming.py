"""What proves that an account's address is its holder's."""

import pytest
from django.core.management import call_command

from assessment.accounts import recovery
from assessment.accounts.people import doubtful_addresses
from assessment.campaigns import invitations
from assessment.campaigns.access import access_to
from scoring.errors import InputError
from tests.cast import PASSWORD, client_of


def secret_of(link):
    return link.strip("/").rpartition("/")[2]


def test_a_reset_link_proves_it_unless_an_organizer_has_seen_it(assessor, organizer, owner):
    for helper, proves in [(None, True), (organizer, False), (owner, True)]:
        recovery.reset_password(secret_of(recovery.new_reset_link("", assessor, helper)), PASSWORD)
        assert (assessor.email not in doubtful_addresses()) == proves


def test_only_the_owners_invitation_to_that_address_proves_it(campaign, organizer, owner):
    ways = {
        "a@x.org": (owner, "a@x.org"),
        "b@x.org": (owner, ""),
        "c@x.org": (organizer, "c@x.org"),
    }
    for email, (host, named) in ways.items():
        access = access_to(campaign, host)
        [issued] = invitations.invite(access, "", "assessor", [invitations.Invitee(named)])
        invitations.accept_as_newcomer(issued.invitation, "New", email, PASSWORD)
    assert doubtful_addresses() & ways.keys() == {"b@x.org", "c@x.org"}


def test_the_owner_confirms_an_address_and_nobody_else_can(assessor, organizer, owner):
    pk = assessor.memberships.get().pk
    page, api = f"/c/bridge/people/{pk}/", f"/api/campaigns/bridge/members/{pk}/"
    client_of(assessor).patch("/api/account/", {"confirmed": True}, "application/json")
    client_of(organizer).patch(api, {"confirmed": True}, "application/json")
    client_of(organizer).post(page, {"do": "confirm"})
    assert assessor.email in doubtful_addresses()
    assert "Confirm the address" in client_of(owner).get(page).text
    client_of(owner).post(page, {"do": "confirm"})
    assert assessor.email not in doubtful_addresses()
    client_of(owner).patch(api, {"confirmed": False}, "application/json")
    with pytest.raises(InputError, match="no account for nobody@"):
        call_command("confirm", assessor.email, "nobody@example.org")
    assert assessor.email in doubtful_addresses()
