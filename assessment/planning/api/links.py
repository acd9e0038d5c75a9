"""The links between imported assessors and accounts, and undoing one."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.campaigns.access import CampaignEndpoint
from assessment.campaigns.api.common import Listing
from assessment.campaigns.models import Link
from assessment.planning import linking


class AccountLinkSerializer(serializers.ModelSerializer[Link]):
    name = serializers.CharField(source="stand_in.name", help_text="The assessor in the files.")

    class Meta:
        model = Link
        fields = ["id", "name", "person", "created_at"]


class Links(Listing):
    """The imported assessors who have been linked to an account."""

    serializer_class = AccountLinkSerializer

    def rows(self) -> Any:
        return linking.links(self.access.campaign)


class OneLink(CampaignEndpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Undo the link. A refusal names what depends on it."""
        linking.unlink(get_object_or_404(linking.links(self.access.campaign), pk=pk))
        return Response(status=204)
