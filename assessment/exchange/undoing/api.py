"""The list of imports, and undoing one, in the API."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.campaigns.access import CampaignEndpoint
from assessment.campaigns.api.common import Listing, shape_of
from assessment.campaigns.models import Batch
from assessment.exchange.undoing import actions


class ImportSerializer(serializers.ModelSerializer[Batch]):
    file_names = serializers.ListField(child=serializers.CharField())
    added = serializers.DictField(child=serializers.IntegerField())

    class Meta:
        model = Batch
        fields = ["id", "file_names", "added", "created_at", "undone_at"]


class Imports(Listing):
    """The campaign's imports, by upload or by command, newest first."""

    serializer_class = ImportSerializer

    def rows(self) -> Any:
        return actions.imports(self.access.campaign)


class UndoImport(CampaignEndpoint):
    serializer_class = shape_of(actions.Undoing)

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """What undoing this import would do, or what depends on it."""
        return Response(self.get_serializer(actions.foresee(self._batch(pk))).data)

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Take the import back whole. A refusal names what depends on it."""
        actions.undo(self._batch(pk))
        return Response(status=204)

    def _batch(self, pk: int) -> Batch:
        return get_object_or_404(actions.imports(self.access.campaign), pk=pk)
