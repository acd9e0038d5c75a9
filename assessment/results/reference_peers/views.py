"""The page and the endpoint for reference peers."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.accounts.api import received
from assessment.campaigns import jobs
from assessment.campaigns.access import Access, CampaignEndpoint, campaign_page
from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Job, Role
from assessment.results.reference_peers import actions
from scoring.baselines import SUMMARIZERS
from scoring.errors import InputError


@campaign_page(Role.ORGANIZER)
def page(request: HttpRequest, access: Access) -> HttpResponse:
    campaign = access.campaign
    if request.method == "POST":
        try:
            actions.choose(
                campaign, request.POST.getlist("summarizers"), "judged" in request.POST or None
            )
            messages.success(request, "Your choice is saved.")
        except InputError as error:
            messages.error(request, str(error))
        return redirect("reference-peers", campaign.slug)
    writing, cases = actions.writing_jobs(campaign), live_cases(campaign).count()
    sizes = writing.filter(status__in=jobs.UNFINISHED).values_list("revision", flat=True)
    context = {
        "section": "material",
        "offers": actions.offers(campaign),
        "cases": cases,
        "judging_begun": actions.judging_begun(campaign),
        "without_documents": cases - actions.summarizable(campaign).count(),
        "sets_left": sum(size or 1 for size in sizes),
        "failed": writing.filter(status=Job.Status.FAILED).first(),
    }
    return render(request, "results/reference_peers.html", context)


class OfferSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField()
    obstacle = serializers.CharField(help_text="Why it cannot run on this server.")
    peer = serializers.CharField(help_text="Its peer's id; empty unless it is chosen.")
    summaries = serializers.IntegerField()


class ChoiceSerializer(serializers.Serializer[Any]):
    summarizers = serializers.ListField(child=serializers.ChoiceField(list(SUMMARIZERS)))
    judged = serializers.BooleanField(
        default=None,
        allow_null=True,
        help_text="By assessors too. By default, if no judging has begun.",
    )


class Endpoint(CampaignEndpoint):
    pagination_class = None

    @extend_schema(responses=OfferSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The built-in summarizers, and which of them are peers of this campaign."""
        return Response(OfferSerializer(actions.offers(self.access.campaign), many=True).data)

    @extend_schema(request=ChoiceSerializer, responses=OfferSerializer(many=True))
    def put(self, request: Request, slug: str) -> Response:
        """Have exactly these as peers. Workers write the missing summaries."""
        actions.choose(self.access.campaign, **received(request, ChoiceSerializer))
        return self.get(request, slug)
