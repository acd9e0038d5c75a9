"""The page and the endpoints for `pyramid-auto`."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.accounts.api import received
from assessment.campaigns.access import Access, CampaignEndpoint
from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Campaign
from assessment.campaigns.uploads import file_of
from assessment.campaigns.views.common import organizers_page, refusals_as_messages, show
from assessment.kinds.pyramid.auto import actions
from assessment.kinds.pyramid.auto.scorer import NEW_WORDING
from assessment.kinds.pyramid.models import Pyramid
from assessment.submissions.api import RunFileSerializer
from scoring.errors import InputError


class RunForm(forms.Form):
    code = forms.CharField(label="Id", max_length=200, help_text="The run's name in every table.")
    file = forms.FileField(
        label="File",
        allow_empty_file=True,
        help_text="A summary for every document set, as teams hand them in: a JSONL or CSV table "
        "with the columns topic, set and text, or a zip or tar with a text file for each set.",
    )


def _standing(campaign: Campaign) -> dict[str, Any]:
    cases = live_cases(campaign)
    pyramids = Pyramid.objects.filter(case__in=cases.order_by(), state=Pyramid.State.CURRENT)
    return {"enabled": campaign.predicts, "cases": cases.count(), "pyramids": pyramids.count()}


@organizers_page
def page(request: HttpRequest, access: Access) -> HttpResponse:
    campaign, problems = access.campaign, []
    if "enabled" in request.POST:
        with refusals_as_messages(request):
            actions.switch(campaign, request.POST["enabled"] == "yes")
        return redirect("pyramid-auto", campaign.slug)
    form = RunForm(request.POST, request.FILES) if request.method == "POST" else RunForm()
    if form.is_valid():
        try:
            file = file_of(form.cleaned_data["file"])
            peer, cuts = actions.add_run(access, form.cleaned_data["code"], file)
        except InputError as error:
            problems = list(error.problems)
        else:
            cut = f" Summaries cut at the word limit: {len(cuts)}." if cuts else ""
            messages.success(request, f"Run {peer.code} is added, and is being scored.{cut}")
            return redirect("pyramid-auto", campaign.slug)
    context = {"form": form, "problems": problems, "caution": NEW_WORDING} | _standing(campaign)
    return show(request, access, "kinds/pyramid/auto.html", "results", **context)


class PyramidAutoSerializer(serializers.Serializer[Any]):
    enabled = serializers.BooleanField()
    cases = serializers.IntegerField(read_only=True)
    pyramids = serializers.IntegerField(read_only=True, help_text="The cases that have one.")


class Switch(CampaignEndpoint):
    @extend_schema(responses=PyramidAutoSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Whether `pyramid-auto` is computed. Its scores and agreement come with the results."""
        return Response(_standing(self.access.campaign))

    @extend_schema(request=PyramidAutoSerializer, responses=PyramidAutoSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Turn `pyramid-auto` on or off. Workers do the scoring."""
        actions.switch(self.access.campaign, received(request, PyramidAutoSerializer)["enabled"])
        return self.get(request, slug)


class UnjudgedRunSerializer(RunFileSerializer):
    code = serializers.CharField(max_length=200, help_text="The run's name in every table.")


class AddedRunSerializer(serializers.Serializer[Any]):
    peer = serializers.IntegerField()
    cuts = serializers.ListField(child=serializers.CharField())


class Runs(CampaignEndpoint):
    @extend_schema(request=UnjudgedRunSerializer, responses={201: AddedRunSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a run that gets automatic scores only, and turn `pyramid-auto` on."""
        given = received(request, UnjudgedRunSerializer)
        peer, cuts = actions.add_run(self.access, given["code"], file_of(given["file"]))
        return Response({"peer": peer.pk, "cuts": cuts}, status=201)
