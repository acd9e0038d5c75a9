"""The analyses in the REST API."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessment.campaigns.access import CampaignEndpoint
from assessment.results.analyses.cache import Reply, Results
from assessment.results.analyses.queries import FIRST_PAGE, REPORT, Outline, Query
from assessment.results.analyses.views import download
from assessment.results.display.serializers import TableSerializer
from assessment.results.scorers.overlap import why_no_basic_elements
from scoring.errors import InputError
from scoring.reports import CATALOGUE, FORMATS, OPTIONS

_OPTIONS = [
    OpenApiParameter(key, str, description=f"{option.help.capitalize()}.", many=option.many)
    for key, option in OPTIONS.items()
]
_NOT_YET = "A job is making it. Ask again in a second."


class ScoringSerializer(serializers.Serializer[Any]):
    scored = serializers.IntegerField(help_text="Scoring jobs that are done.")
    to_score = serializers.IntegerField(help_text="All scoring jobs.")
    failures = serializers.ListField(child=serializers.CharField())
    updating = serializers.BooleanField(help_text="Whether a newer answer is on its way.")


class AnalysisSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    source = serializers.CharField(  # type: ignore[assignment]
        help_text="The papers' tables that it reproduces."
    )
    options = serializers.ListField(child=serializers.CharField())


class ResultsSerializer(ScoringSerializer):
    metrics = serializers.DictField(child=serializers.CharField(), help_text="With their meaning.")
    provisional = serializers.ListField(child=serializers.CharField())
    analyses = AnalysisSerializer(many=True)
    basic_elements = serializers.CharField(help_text="Why BE is not computed; empty if it is.")


class TablesSerializer(ScoringSerializer):
    tables = TableSerializer(many=True)


def _standing(results: Results, reply: Reply) -> dict[str, Any]:
    if reply.refusal:
        raise InputError(reply.refusal)
    return {
        "scored": results.progress.done,
        "to_score": results.progress.total,
        "failures": list({job.error: 0 for job in results.progress.failed + reply.failed}),
        "updating": not reply.failed and (not reply.current or results.progress.running),
    }


def _status(reply: Reply) -> int:
    if reply.content is None and reply.failed:
        raise InputError(f"The analysis failed: {reply.failed[0].error}")
    return 202 if reply.content is None else 200


class Overview(CampaignEndpoint):
    @extend_schema(operation_id="results_overview", responses=ResultsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Refreshes stale scores, and lists the metrics and the analyses that apply."""
        results = Results(self.access.campaign)
        standing = _standing(results, results.tables(Query(FIRST_PAGE)))
        outline = results.outline() or Outline()
        found = {
            "metrics": outline.metrics,
            "provisional": outline.provisional,
            "analyses": [{"name": name, **CATALOGUE[name]._asdict()} for name in outline.analyses],
            "basic_elements": why_no_basic_elements(self.access.campaign),
        }
        return Response(ResultsSerializer(standing | found).data)


class Tables(CampaignEndpoint):
    @extend_schema(
        operation_id="results_tables",
        parameters=[OpenApiParameter("name", str, "path", enum=list(CATALOGUE)), *_OPTIONS],
        responses={200: TablesSerializer, 202: OpenApiResponse(TablesSerializer, _NOT_YET)},
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        """One analysis. While `updating`, these are its earlier tables."""
        question, results = Query.read(name, request.query_params), Results(self.access.campaign)
        reply = results.tables(question)
        found = _standing(results, reply) | {"tables": reply.tables()}
        return Response(TablesSerializer(found).data, _status(reply))


class File(CampaignEndpoint):
    @extend_schema(
        operation_id="results_file",
        parameters=[
            OpenApiParameter("name", str, "path", enum=[*CATALOGUE, REPORT]),
            OpenApiParameter("file_format", str, "path", enum=list(FORMATS)),
            OpenApiParameter("table", int, description="Only this table, counted from 1."),
            *_OPTIONS,
        ],
        responses={
            (200, "*/*"): OpenApiTypes.BINARY,
            202: OpenApiResponse(ScoringSerializer, _NOT_YET),
        },
    )
    def get(self, request: Request, slug: str, name: str, file_format: str) -> HttpResponseBase:
        """An analysis as a file. `report/html` holds them all."""
        question = Query.read(name, request.query_params, file_format)
        results = Results(self.access.campaign)
        reply = results.file(question)
        standing = _standing(results, reply)
        if _status(reply) == 202:
            return Response(standing, 202, headers={"Retry-After": "1"})
        return download(self.access.campaign, question, reply)
