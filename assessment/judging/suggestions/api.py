"""Suggestions have an endpoint of their own, so that no item waits for them."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from assessment.config.api import QuickJSON
from assessment.judging import saving
from assessment.judging.suggestions.helpers import HELPERS
from assessment.judging.workspace.api import assignment_for
from scoring.errors import InputError
from scoring.pyramid.structure import Part


class SelectedPartSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)
    model = serializers.IntegerField(min_value=0, default=0)


class SuggestionWishSerializer(serializers.Serializer[Any]):
    selection = serializers.ListField(child=SelectedPartSerializer(), default=list, max_length=100)


_FIELDS = {name: field for helper in HELPERS.values() for name, field in helper.fields.items()}
SuggestionsSerializer = type("SuggestionsSerializer", (serializers.Serializer,), _FIELDS)


class Suggestions(APIView):
    renderer_classes = [QuickJSON]
    wish = SuggestionWishSerializer()

    @extend_schema(request=SuggestionWishSerializer, responses=SuggestionsSerializer)
    def post(self, request: Request, token: UUID) -> Response:
        """Help with your assignment, or with a selection in it. The judgment does not change.

        Unfinished work that gets your earlier decisions is from then on `prefilled`.
        """
        assignment = assignment_for(request, token, editing=True)
        if not assignment.campaign.protocol.suggestions:
            raise PermissionDenied("Suggestions are turned off in this campaign.")
        if reason := saving.why_locked(assignment):
            raise InputError(reason)
        selection = self.wish.run_validation(request.data)["selection"]
        if assignment.kind not in HELPERS:
            raise InputError("There are no suggestions for this kind of task.")
        parts = tuple(Part(**part) for part in selection)
        return Response(HELPERS[assignment.kind].suggest(assignment, parts))
