"""Suggestions have an endpoint of their own, so that no item waits for them."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from assessment.accounts.api import received
from assessment.config.api import QuickJSON
from assessment.judging import saving
from assessment.judging.models import Assignment
from assessment.judging.suggestions.helpers import HELPERS, SOURCES
from assessment.judging.workspace.api import assignment_for
from scoring.errors import InputError
from scoring.pyramid.structure import Part


class SelectedPartSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)
    model = serializers.IntegerField(min_value=0, default=0)


class SuggestionWishSerializer(serializers.Serializer[Any]):
    selection = serializers.ListField(child=SelectedPartSerializer(), default=list, max_length=100)


class RejectionSerializer(serializers.Serializer[Any]):
    uid = serializers.IntegerField(min_value=0, max_value=10**9, help_text="What was proposed.")
    sentence = serializers.IntegerField(min_value=0, max_value=10**9, help_text="From 0.")
    source = serializers.ChoiceField([(name, it.title) for name, it in SOURCES.items()])  # type: ignore[assignment]
    rejected = serializers.BooleanField(default=True, help_text="False takes it back.")
    recorded = serializers.BooleanField(
        default=False, help_text="Whether a change has had it in `shown`."
    )


_FIELDS = {name: field for helper in HELPERS.values() for name, field in helper.fields.items()}
_FIELDS["rejections"] = RejectionSerializer(many=True, required=False)
SuggestionsSerializer = type("SuggestionsSerializer", (serializers.Serializer,), _FIELDS)


class Suggestions(APIView):
    renderer_classes = [QuickJSON]
    wish = SuggestionWishSerializer()

    @extend_schema(request=SuggestionWishSerializer, responses=SuggestionsSerializer)
    def post(self, request: Request, token: UUID) -> Response:
        """Help with your assignment, or with a selection in it. The judgment does not change.

        Unfinished work that gets your earlier decisions is from then on `prefilled`.
        """
        assignment = _helped(request, token)
        parts = tuple(Part(**part) for part in self.wish.run_validation(request.data)["selection"])
        offer = HELPERS[assignment.kind].suggest(assignment, parts)
        if not parts and (own := assignment.rejections.filter(assessor=assignment.assessor_id)):
            offer["rejections"] = RejectionSerializer(own, many=True).data
        return Response(offer)


class Rejections(APIView):
    @extend_schema(request=RejectionSerializer, responses={204: None})
    def post(self, request: Request, token: UUID) -> Response:
        """Reject a proposal, or restore it. This is no work: the judgment does not change."""
        assignment = _helped(request, token)
        sent = received(request, RejectionSerializer)
        which = {"assessor": request.user, "uid": sent.pop("uid"), "sentence": sent.pop("sentence")}
        with transaction.atomic():
            saving.hold(assignment)
            assignment.rejections.filter(**which).delete()
            if sent.pop("rejected"):
                if assignment.rejections.count() >= saving.MOST_ENTRIES:
                    raise InputError(f"At most {saving.MOST_ENTRIES:,} proposals can be rejected.")
                assignment.rejections.create(**which, **sent)
        return Response(status=204)


def _helped(request: Request, token: UUID) -> Assignment:
    assignment = assignment_for(request, token, editing=True)
    if not assignment.campaign.protocol.suggestions:
        raise PermissionDenied("Suggestions are turned off in this campaign.")
    if reason := saving.why_locked(assignment):
        raise InputError(reason)
    if assignment.kind not in HELPERS:
        raise InputError("There are no suggestions for this kind of task.")
    return assignment
