"""Comparing, adjudicating and restoring judgments. Their entries are at /api/assignments/."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.accounts.api import received
from assessment.campaigns.access import CampaignEndpoint
from assessment.campaigns.api.common import Listing, shape_of
from assessment.judging import late_work
from assessment.judging.models import Assignment, LateWork
from assessment.judging.workspace.api import ReceiptSerializer
from assessment.planning import selection
from assessment.planning.api import serializers as shapes
from assessment.quality import adjudication, interventions, wording


class AdjudicateSerializer(serializers.Serializer[Any]):
    finish = serializers.BooleanField(default=True, help_text="False leaves it open for editing.")
    seen = serializers.IntegerField(
        required=False, help_text="The judgment's revision, as you read it."
    )


class AdjudicatedSerializer(serializers.Serializer[Any]):
    adjudication = shapes.AssignmentSerializer()
    problems = serializers.ListField(child=serializers.CharField())


class RestoreSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(min_value=0)


class FlagSerializer(serializers.Serializer[Any]):
    flag = serializers.CharField(help_text="As you read it. One that has changed stays open.")


class SideBySideSerializer(serializers.Serializer[Any]):
    judgments = shapes.AssignmentSerializer(many=True)
    lines = shape_of(wording.Line)(many=True)


class OfAssignment(CampaignEndpoint):
    def assignment(self) -> Assignment:
        return get_object_or_404(self.access.campaign.assignments, token=self.kwargs["token"])


class Judgments(OfAssignment):
    serializer_class = SideBySideSerializer

    def get(self, request: Request, slug: str, token: UUID) -> Response:
        """All judgments of the same item, side by side and in words."""
        columns = adjudication.judgments_of(self.assignment())
        table = {"judgments": columns, "lines": wording.side_by_side(columns)}
        return Response(self.get_serializer(table).data)


class Adjudication(OfAssignment):
    @extend_schema(request=AdjudicateSerializer, responses=AdjudicatedSerializer)
    def post(self, request: Request, slug: str, token: UUID) -> Response:
        """Adjudicate the item, starting from this judgment."""
        wish = received(request, AdjudicateSerializer)
        verdict, receipt = adjudication.adjudicate(self.assignment(), self.access.person, **wish)
        outcome = {"adjudication": verdict, "problems": receipt.problems}
        return Response(AdjudicatedSerializer(outcome).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, token: UUID) -> Response:
        """Archive this adjudication, so that the assessors' judgments count again."""
        adjudication.withdraw_adjudication(self.assignment())
        return Response(status=204)


class History(OfAssignment, Listing):
    serializer_class = shape_of(wording.Revision)

    def rows(self) -> Any:
        return wording.changes_of(self.assignment())

    def shown(self, page: list[Any]) -> list[Any]:
        return wording.revisions(self.assignment(), page)

    @extend_schema(request=RestoreSerializer, responses=ReceiptSerializer)
    def post(self, request: Request, slug: str, token: UUID) -> Response:
        """Restore an earlier revision, as one more step in the history."""
        revision = received(request, RestoreSerializer)["revision"]
        receipt = interventions.restore(self.assignment(), self.access.person, revision)
        return Response(asdict(receipt))


class ResolveFlag(OfAssignment):
    @extend_schema(request=FlagSerializer, responses={204: None})
    def post(self, request: Request, slug: str, token: UUID) -> Response:
        selection.resolve_flag(self.assignment(), received(request, FlagSerializer)["flag"])
        return Response(status=204)


class ConsequencesSerializer(serializers.Serializer[Any]):
    edition = serializers.IntegerField(
        required=False, help_text="Needed if other work is discarded."
    )
    discarded = serializers.DictField(
        child=serializers.IntegerField(), read_only=True, help_text="By task."
    )


class Intervention(OfAssignment):
    name, serializer_class = "", ConsequencesSerializer

    def get(self, request: Request, slug: str, token: UUID) -> Response:
        """The started work that would be discarded with it."""
        return Response(interventions.consequences(self.assignment(), self.name)._asdict())

    @extend_schema(responses={204: None})
    def post(self, request: Request, slug: str, token: UUID) -> Response:
        """Reopen the work, discard its draft, or discard it whole, as the address says."""
        seen = received(request, ConsequencesSerializer).get("edition")
        interventions.intervene(self.assignment(), self.access.person, self.name, seen)
        return Response(status=204)


class HandedInSerializer(serializers.ModelSerializer[LateWork]):
    class Meta:
        model = LateWork
        fields = ["id", "person", "entries", "finish", "created_at"]


class HandedIn(OfAssignment, Listing):
    serializer_class = HandedInSerializer

    def rows(self) -> Any:
        return self.assignment().late_work.order_by("pk")


class LateDecision(OfAssignment):
    def late(self) -> LateWork:
        return get_object_or_404(self.assignment().late_work, pk=self.kwargs["pk"])

    @extend_schema(request=None, responses=ReceiptSerializer)
    def post(self, request: Request, slug: str, token: UUID, pk: int) -> Response:
        """Take changes that were handed in late, as their author's work."""
        return Response(asdict(late_work.take(self.late())))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, token: UUID, pk: int) -> Response:
        """Dismiss them."""
        self.late().delete()
        return Response(status=204)
