"""The REST API for material."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.accounts.api import received
from assessment.campaigns.access import CampaignEndpoint
from assessment.campaigns.api.common import Listing, asked
from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Document, Peer, Summary, Topic
from assessment.material import browsing, editing, piles, removal
from assessment.material import serializers as shapes


class OfMaterial(CampaignEndpoint):
    noun = ""

    def thing(self) -> Any:
        return browsing.one(self.access.campaign, self.noun, self.kwargs.get("pk"))

    def save(self) -> object:
        shape: Any = self.get_serializer_class()
        return editing.SAVE[self.noun](self.thing(), **received(self.request, shape))


class Collection(OfMaterial, Listing, generics.CreateAPIView[Any]):
    # The last base tells the schema that POST answers 201.
    def post(self, request: Request, slug: str) -> Response:
        """Add one."""
        return Response(self.get_serializer(self.save()).data, status=201)


class Member(OfMaterial):
    def get(self, request: Request, slug: str, pk: int) -> Response:
        return Response(self.get_serializer(self.thing()).data)

    def patch(self, request: Request, slug: str, pk: int) -> Response:
        """Correct the fields that are given."""
        return Response(self.get_serializer(self.save()).data)

    @extend_schema(responses={200: shapes.RemovalSerializer, 202: shapes.RemovalSerializer})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete it or, if it has been worked on, archive it with its assignments.

        202 is for a large peer, which is archived until a job has deleted it.
        """
        done = removal.remove(self.thing())
        return Response(shapes.RemovalSerializer(done).data, status=202 if done.by_job else 200)


@extend_schema_view(get=extend_schema(parameters=[shapes.ArchivedQuery]))
class Topics(Collection):
    noun, serializer_class = "topic", shapes.TopicSerializer

    def rows(self) -> QuerySet[Topic]:
        return browsing.topics(self.access.campaign, **asked(self.request, shapes.ArchivedQuery))


class OneTopic(Member):
    noun, serializer_class = "topic", shapes.TopicSerializer


class Sets(OfMaterial):
    noun, serializer_class = "topic", shapes.SetsSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """The ids of each set's documents."""
        return Response({"sets": piles.members(self.thing())})

    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Give the sets that are named exactly these documents."""
        piles.fill_sets(self.thing(), received(request, shapes.SetsSerializer)["sets"])
        return self.get(request, slug, pk)

    @extend_schema(request=shapes.PileSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Split a pile of dated documents over the sets, in time order."""
        topic, pile = self.thing(), received(request, shapes.PileSerializer)["pile"]
        piles.fill_sets(topic, piles.split_in_time_order(topic, pile))
        return self.get(request, slug, pk)


@extend_schema_view(
    get=extend_schema(
        parameters=[shapes.DocumentQuery], responses=shapes.DocumentHeadSerializer(many=True)
    )
)
class Documents(Collection):
    noun = "document"

    def get_serializer_class(self) -> type[serializers.Serializer[Any]]:
        adding = self.request.method == "POST"
        return shapes.DocumentSerializer if adding else shapes.DocumentHeadSerializer

    def rows(self) -> QuerySet[Document]:
        return browsing.documents(self.access.campaign, **asked(self.request, shapes.DocumentQuery))


class OneDocument(Member):
    noun, serializer_class = "document", shapes.DocumentSerializer


@extend_schema_view(get=extend_schema(parameters=[shapes.ArchivedQuery]))
class Peers(Collection):
    noun, serializer_class = "peer", shapes.PeerSerializer

    def rows(self) -> QuerySet[Peer]:
        return browsing.peers(self.access.campaign, **asked(self.request, shapes.ArchivedQuery))


class OnePeer(Member):
    noun, serializer_class = "peer", shapes.PeerSerializer


@extend_schema_view(
    get=extend_schema(parameters=[shapes.SummaryQuery]),
    post=extend_schema(
        request=shapes.NewSummarySerializer, responses={201: shapes.SummarySerializer}
    ),
)
class Summaries(Listing):
    serializer_class = shapes.SummarySerializer

    def rows(self) -> Any:
        which = asked(self.request, shapes.SummaryQuery)
        found = browsing.summaries(self.access.campaign).filter(**which)
        return found.order_by("pk").values_list("pk", flat=True)

    def shown(self, page: list[Any]) -> list[Any]:
        return list(Summary.objects.filter(pk__in=page).order_by("pk"))

    def post(self, request: Request, slug: str) -> Response:
        """Add one. A system's text is cut at the word limit; a human's never."""
        fields, campaign = received(request, shapes.NewSummarySerializer), self.access.campaign
        case = get_object_or_404(campaign.cases, pk=fields.pop("case"))
        peer = get_object_or_404(campaign.peers, pk=fields.pop("peer"))
        summary = editing.add_summary(case, peer, **fields)
        return Response(self.get_serializer(summary).data, status=201)


class OneSummary(Member):
    noun, serializer_class = "summary", shapes.SummarySerializer

    def save(self) -> object:
        summary, fields = self.thing(), received(self.request, shapes.SummarySerializer)
        return editing.correct_summary(summary, self.access.person, **fields)


class Consequences(OfMaterial):
    serializer_class = shapes.RemovalSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """What DELETE would do."""
        return Response(self.get_serializer(removal.consequences(self.thing())).data)


class BringBack(OfMaterial):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Bring it back from the archive, with its assignments."""
        removal.bring_back(self.thing())
        return Response(status=204)


class Cases(Listing):
    serializer_class = shapes.CaseSerializer

    def rows(self) -> QuerySet[Any]:
        return live_cases(self.access.campaign)
