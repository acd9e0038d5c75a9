"""The API that the assessor's screens run on."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from assessment.accounts.authentication import signed_in
from assessment.campaigns.access import CampaignEndpoint, access_to
from assessment.campaigns.models import Role
from assessment.judging import queue, saving
from assessment.judging.models import Assignment, Kind, Status
from assessment.judging.tasks import task_for
from assessment.judging.tasks.base import Entries

JUDGES = (Role.ASSESSOR, Role.ORGANIZER)


def assignment_for(request: HttpRequest, token: UUID, editing: bool = False) -> Assignment:
    """An assignment is its assessor's to edit, and the organizers' to read."""
    person = signed_in(request)
    assignment = get_object_or_404(Assignment.objects.select_related("campaign"), token=token)
    access = access_to(assignment.campaign, person)
    if assignment.assessor_id != person.pk:
        if not access.organizes:
            raise Http404
        if editing:
            raise PermissionDenied("An organizer can read an assessor's work, but not change it.")
    access.require(*JUDGES)
    return assignment


class ItemSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(Kind.choices)
    topic = serializers.IntegerField()
    case = serializers.IntegerField(allow_null=True)
    status = serializers.CharField()
    revision = serializers.IntegerField()
    locked = serializers.CharField(help_text="Why it cannot be edited; empty if it can.")
    entries = serializers.DictField()
    context = serializers.DictField()  # type: ignore[assignment]


def item(assignment: Assignment, request: HttpRequest) -> dict[str, Any]:
    """All that an assessor's browser learns about an assignment."""
    own = assignment.assessor_id == request.user.pk
    entries: Entries = saving.entries_of(assignment)
    waiting = assignment.status == Status.WAITING and not assignment.started
    return {
        "id": assignment.token,
        "kind": assignment.kind,
        "topic": assignment.topic_id,
        "case": assignment.case_id,
        "status": assignment.status,
        "revision": assignment.revision,
        "locked": saving.why_locked(assignment) if own else "This is another person's work.",
        "entries": entries,
        "context": {} if waiting else task_for(assignment.kind).context(assignment),
    }


class NextSerializer(serializers.Serializer[Any]):
    skip = serializers.ListField(
        child=serializers.UUIDField(),
        default=list,
        max_length=1000,
        help_text="Assignments that the client has already, when it fetches ahead.",
    )
    kind = serializers.ChoiceField(Kind.choices, required=False)


class Next(CampaignEndpoint):
    roles = JUDGES

    @extend_schema(request=NextSerializer, responses={200: ItemSerializer, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Your next open assignment, from the common queue if you have none of your own."""
        wish = NextSerializer(data=request.data)
        wish.is_valid(raise_exception=True)
        campaign = self.access.campaign
        assignment = queue.next_for(campaign, self.access.person, **wish.validated_data)
        if assignment is None:
            return Response(status=204)
        assignment.campaign = campaign
        return Response(item(assignment, request))


class Item(APIView):
    @extend_schema(responses=ItemSerializer)
    def get(self, request: Request, token: UUID) -> Response:
        """An assignment, with its judgment as entries."""
        return Response(item(assignment_for(request, token), request))


class EditSerializer(serializers.Serializer[Any]):
    key = serializers.UUIDField(help_text="Made by the client. A change sent twice applies once.")
    base = serializers.IntegerField(min_value=0, help_text="The revision that it was made on.")
    entries = serializers.DictField(default=dict, help_text="A null value removes the entry.")
    finish = serializers.BooleanField(default=False)
    seconds = serializers.FloatField(min_value=0, max_value=86_400, default=0)
    shown = serializers.ListField(child=serializers.DictField(), default=list, max_length=1000)


class ReceiptSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField()
    status = serializers.CharField()
    problems = serializers.ListField(child=serializers.CharField())


class Changes(APIView):
    @extend_schema(request=EditSerializer, responses={200: ReceiptSerializer, 409: ItemSerializer})
    def post(self, request: Request, token: UUID) -> Response:
        """Change a judgment. On a stale revision nothing changes, and 409 gives what is stored."""
        assignment = assignment_for(request, token, editing=True)
        edit = EditSerializer(data=request.data)
        edit.is_valid(raise_exception=True)
        try:
            receipt = saving.save(
                assignment, signed_in(request), saving.Edit(**edit.validated_data)
            )
        except saving.Conflict:
            return Response(item(assignment, request), status=409)
        return Response(asdict(receipt))
