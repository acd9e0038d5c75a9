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
from assessment.judging.suggestions.offers import suggest
from assessment.judging.workspace.api import assignment_for
from scoring.errors import InputError
from scoring.pyramid.structure import Part


class SelectedPartSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)
    model = serializers.IntegerField(min_value=0, default=0)


class SuggestionWishSerializer(serializers.Serializer[Any]):
    selection = serializers.ListField(child=SelectedPartSerializer(), default=list, max_length=100)


class SuggestionsSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(required=False, help_text="Matching: the pyramid's.")
    sentences = serializers.ListField(
        child=serializers.DictField(),
        required=False,
        help_text="Matching: each one's proposals, other candidates and your earlier decision.",
    )
    expected = serializers.ListField(
        child=serializers.DictField(),
        required=False,
        help_text="Matching: the SCUs to ask about at finishing, unless they are decided on.",
    )
    likely = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="SCUs for the selection."
    )
    similar = SelectedPartSerializer(many=True, required=False, help_text="In the other models.")
    duplicates = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        required=False,
        help_text="Pyramid building: pairs of SCUs that may be one.",
    )
    units = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        required=False,
        help_text="Grading: for each model unit, the likely peer units.",
    )


class Suggestions(APIView):
    renderer_classes = [QuickJSON]
    wish = SuggestionWishSerializer()

    @extend_schema(request=SuggestionWishSerializer, responses=SuggestionsSerializer)
    def post(self, request: Request, token: UUID) -> Response:
        """Help with your assignment, or with a selection in it. The judgment does not change.

        An unfinished match that gets your earlier decisions is from then on `prefilled`.
        """
        assignment = assignment_for(request, token, editing=True)
        if not assignment.campaign.protocol.suggestions:
            raise PermissionDenied("Suggestions are turned off in this campaign.")
        if reason := saving.why_locked(assignment):
            raise InputError(reason)
        selection = self.wish.run_validation(request.data)["selection"]
        return Response(suggest(assignment, [Part(**part) for part in selection]))
