"""Campaigns and their protocols."""

from typing import Any

import msgspec
from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.accounts.api import received
from assessment.accounts.authentication import signed_in
from assessment.campaigns import setup
from assessment.campaigns.access import CampaignEndpoint, campaigns_of
from assessment.campaigns.models import Campaign, Role
from assessment.campaigns.pages.home import NOT_A_CREATOR
from assessment.campaigns.protocol import PRESETS, Protocol
from assessment.campaigns.protocol_changes import change_protocol
from assessment.campaigns.protocol_rules import protocol_from
from scoring.errors import InputError


def _protocol_schema() -> dict[str, Any]:
    _, parts = msgspec.json.schema_components([Protocol])
    parts["Protocol"]["properties"]["questions"]["items"] = parts["Question"]
    # OpenAPI 3.0 does not allow an empty list here.
    del parts["Protocol"]["required"]
    return dict(msgspec.json.decode(msgspec.json.encode(parts["Protocol"])))


PROTOCOL_SCHEMA = _protocol_schema()


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    class Meta:
        model = Campaign
        fields = [
            "slug",
            "name",
            "description",
            "language",
            "phase",
            *setup.DEADLINES,
            "data_agreement",
            "archived",
        ]
        read_only_fields = ["slug"]


class NewCampaignSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200)
    preset = serializers.ChoiceField(list(PRESETS))
    language = serializers.CharField(default="en")
    slug = serializers.SlugField(
        max_length=50, required=False, help_text="Else made from the name."
    )


class Campaigns(generics.ListAPIView[Campaign]):
    """The campaigns that you are in."""

    serializer_class = CampaignSerializer
    queryset = Campaign.objects.none()

    def get_queryset(self) -> Any:
        return campaigns_of(signed_in(self.request)).order_by("pk")

    @extend_schema(request=NewCampaignSerializer, responses={201: CampaignSerializer})
    def post(self, request: Request) -> Response:
        """Create a campaign from a preset. For the owner, and anyone who organizes a campaign."""
        person = signed_in(request)
        if not setup.may_create(person):
            raise PermissionDenied(NOT_A_CREATOR)
        given = received(request, NewCampaignSerializer)
        protocol = PRESETS[given.pop("preset")].protocol
        campaign = setup.create_campaign(person, protocol=protocol, **given)
        return Response(CampaignSerializer(campaign).data, status=201)


class OneCampaign(CampaignEndpoint):
    roles = tuple(Role)
    serializer_class = CampaignSerializer

    def get(self, request: Request, slug: str) -> Response:
        """A campaign, with its phase and deadlines."""
        return Response(CampaignSerializer(self.access.campaign).data)

    def patch(self, request: Request, slug: str) -> Response:
        """Change a campaign's settings, or archive it. For organizers."""
        self.access.require(Role.ORGANIZER)
        setup.update_campaign(self.access.campaign, **received(request, CampaignSerializer))
        return self.get(request, slug)


class CampaignProtocol(CampaignEndpoint):
    @extend_schema(responses={200: PROTOCOL_SCHEMA})
    def get(self, request: Request, slug: str) -> Response:
        """The sets, word limits, tasks and rating questions."""
        return Response(msgspec.to_builtins(self.access.campaign.protocol))

    @extend_schema(request={"application/json": PROTOCOL_SCHEMA}, responses={200: PROTOCOL_SCHEMA})
    def patch(self, request: Request, slug: str) -> Response:
        """Change some of the protocol's fields, unless that would touch judged work."""
        if type(request.data) is not dict:
            raise InputError("Send the changes as a JSON object.")
        campaign = self.access.campaign
        change_protocol(campaign, protocol_from(campaign.protocol_data | request.data))
        return self.get(request, slug)
