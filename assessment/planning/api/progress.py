"""The overview, and progress."""

from dataclasses import dataclass
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.campaigns.access import CampaignEndpoint
from assessment.campaigns.api.common import Listing, shape_of
from assessment.campaigns.contents import live_topics
from assessment.planning import overview, tracking
from assessment.planning.api import serializers as shapes


@dataclass(frozen=True)
class Standing:
    steps: list[overview.Step]
    failures: list[overview.Failure]


class Overview(CampaignEndpoint):
    serializer_class = shape_of(Standing)

    def get(self, request: Request, slug: str) -> Response:
        """What is missing on the way to a release, and which jobs failed."""
        campaign = self.access.campaign
        standing = Standing(overview.Overview(campaign).steps(), overview.failures(campaign))
        return Response(self.get_serializer(standing).data)


class RetryJobs(CampaignEndpoint):
    @extend_schema(request=None, responses=shapes.CountSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Try all failed jobs again."""
        return Response({"count": overview.retry_failed(self.access.campaign)})


class Progress(CampaignEndpoint):
    serializer_class = shape_of(tracking.Dashboard)

    def get(self, request: Request, slug: str) -> Response:
        """Progress by task and by assessor."""
        return Response(self.get_serializer(tracking.dashboard(self.access.campaign)).data)


class TopicsProgress(Listing):
    serializer_class = shape_of(tracking.TopicProgress)

    def rows(self) -> Any:
        return live_topics(self.access.campaign)

    def shown(self, page: list[Any]) -> list[Any]:
        return tracking.by_topic(self.access.campaign, page, [])
