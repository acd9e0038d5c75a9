"""The organizer's page and endpoint for how often suggestions are accepted."""

from typing import Any

from django.db.models import F, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.campaigns.access import Access
from assessment.campaigns.api.common import Listing
from assessment.campaigns.models import Campaign
from assessment.campaigns.views.common import organizers_page, page_of, show
from assessment.judging.models import SuggestionTally
from assessment.judging.suggestions.helpers import SOURCES


def _tallies(campaign: Campaign) -> QuerySet[SuggestionTally]:
    return SuggestionTally.objects.filter(campaign=campaign).order_by(
        "assessor__name", "assessor", "source"
    )


@organizers_page
def page(request: HttpRequest, access: Access) -> HttpResponse:
    tallies = _tallies(access.campaign)
    sums = tallies.order_by().values_list("source").annotate(Sum("offered"), Sum("taken"))
    totals = {source: {"offered": offered, "taken": taken} for source, offered, taken in sums}
    sources = [source for source in SOURCES if source in totals]
    people = tallies.order_by("assessor__name", "assessor").values_list(
        "assessor", "assessor__name"
    )
    listed = page_of(request, people.distinct())
    cells = {
        (each.assessor_id, each.source): each
        for each in tallies.filter(assessor__in=[pk for pk, _ in listed])
    }
    return show(
        request,
        access,
        "workspace/suggestion_use.html",
        "quality",
        kinds=[totals[s] | SOURCES[s]._asdict() for s in sources],
        page=listed,
        rows=[(name, [cells.get((pk, source)) for source in sources]) for pk, name in listed],
    )


class SuggestionUseSerializer(serializers.Serializer[Any]):
    assessor = serializers.IntegerField(source="assessor_id")
    name = serializers.CharField()
    source = serializers.ChoiceField([(name, it.title) for name, it in SOURCES.items()])  # type: ignore[assignment]
    offered = serializers.IntegerField()
    taken = serializers.IntegerField()
    rate = serializers.SerializerMethodField()

    def get_rate(self, tally: SuggestionTally) -> float:
        return tally.taken / tally.offered


class Rates(Listing):
    serializer_class = SuggestionUseSerializer

    def rows(self) -> Any:
        return _tallies(self.access.campaign).annotate(name=F("assessor__name"))

    @extend_schema(responses=SuggestionUseSerializer(many=True))
    def get(self, request: Request, slug: str, **arguments: Any) -> Response:
        """For each assessor and kind of suggestion, how many were offered and taken."""
        return super().get(request, slug)
