"""The checklist, progress and quality."""

from dataclasses import dataclass
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.campaigns.access import CampaignEndpoint
from assessment.judging import queue
from assessment.judging.material import browsing
from assessment.judging.oversight import checklist, tracking
from assessment.judging.oversight.api import serializers as shapes
from assessment.judging.oversight.api.common import Listing, asked
from assessment.judging.oversight.quality import measures, report


@dataclass(frozen=True)
class Standing:
    steps: list[checklist.Step]
    failures: list[checklist.Failure]


@dataclass(frozen=True)
class QualityFigures:
    agreement: list[measures.Alpha]
    leniency: list[measures.Leniency]
    consistency: list[measures.Consistency]
    stale: bool


class Overview(CampaignEndpoint):
    serializer_class = shapes.shape_of(Standing)

    def get(self, request: Request, slug: str) -> Response:
        """What is missing on the way to a release, and which jobs failed."""
        campaign = self.access.campaign
        queue.open_ready(campaign)
        standing = Standing(checklist.Checklist(campaign).steps(), checklist.failures(campaign))
        return Response(self.get_serializer(standing).data)


class RetryJobs(CampaignEndpoint):
    @extend_schema(request=None, responses=shapes.CountSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Try all failed jobs again."""
        return Response({"count": checklist.retry_failed(self.access.campaign)})


class Progress(CampaignEndpoint):
    serializer_class = shapes.shape_of(tracking.Dashboard)

    def get(self, request: Request, slug: str) -> Response:
        """Progress by task and by assessor."""
        return Response(self.get_serializer(tracking.dashboard(self.access.campaign)).data)


class TopicsProgress(Listing):
    serializer_class = shapes.shape_of(tracking.TopicProgress)

    def rows(self) -> Any:
        return browsing.topics(self.access.campaign)

    def shown(self, page: list[Any]) -> list[Any]:
        return tracking.by_topic(self.access.campaign, page, [])


class Quality(CampaignEndpoint):
    serializer_class = shapes.shape_of(QualityFigures)

    def get(self, request: Request, slug: str) -> Response:
        """Agreement, leniency and consistency. While `stale`, a job is bringing them up to date."""
        return Response(self.get_serializer(report.current(self.access.campaign)).data)


@extend_schema_view(get=extend_schema(parameters=[shapes.DisagreementQuery]))
class Disagreements(Listing):
    serializer_class = shapes.DisagreementSerializer

    def rows(self) -> list[measures.Difference]:
        campaign, which = self.access.campaign, asked(self.request, shapes.DisagreementQuery)
        return report.differences(campaign, report.current(campaign), **which)

    def shown(self, page: list[Any]) -> list[Any]:
        return report.with_judgments(page)
