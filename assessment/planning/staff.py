"""Who can be given work, and whose runs they must not judge."""

from collections import defaultdict

from django.db.models import QuerySet

from assessment.accounts.models import Person
from assessment.campaigns.models import Campaign, Membership, Role
from assessment.judging.models import Plan


def plan_of(campaign: Campaign) -> Plan:
    return Plan.objects.filter(campaign=campaign).first() or Plan(campaign=campaign)


def _members(campaign: Campaign, *roles: Role) -> QuerySet[Membership]:
    return campaign.memberships.filter(active=True, role__in=roles, person__email__isnull=False)


def possible_judges(campaign: Campaign) -> QuerySet[Person]:
    """Those who can sign in and open an assignment."""
    members = _members(campaign, Role.ASSESSOR, Role.ORGANIZER).values("person")
    owners = Person.objects.filter(is_owner=True).values("pk")
    return (Person.objects.filter(pk__in=members) | Person.objects.filter(pk__in=owners)).order_by(
        "name", "pk"
    )


def assessor_ids(campaign: Campaign) -> set[int]:
    return set(_members(campaign, Role.ASSESSOR).values_list("person", flat=True))


def taking_part(campaign: Campaign) -> list[Person]:
    """Those who get new work."""
    chosen, assessors = plan_of(campaign).taking_part, assessor_ids(campaign)
    return [p for p in possible_judges(campaign) if chosen.get(str(p.pk), p.pk in assessors)]


def conflicted(campaign: Campaign) -> dict[int | None, set[int]]:
    """For each team, the people who must not judge its runs: those declared, and its members."""
    people: dict[int | None, set[int]] = defaultdict(set)
    for field in ("conflicts", "team"):
        for team, person in campaign.memberships.values_list(field, "person"):
            if team is not None:
                people[team].add(person)
    return people
