"""A summary's peer units in the REST API."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.accounts.api import received
from assessment.kinds.coverage import units
from assessment.material.api import OfMaterial


class UnitsSerializer(serializers.Serializer[Any]):
    units = serializers.ListField(child=serializers.CharField(), max_length=10_000)


class Units(OfMaterial):
    noun, serializer_class = "summary", UnitsSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The peer units that graders mark."""
        return Response({"units": units.texts(self.thing(), self.access.campaign)})

    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Correct the split, before grading starts."""
        units.correct_split(self.thing(), received(request, UnitsSerializer)["units"])
        return self.get(request, slug, pk)
