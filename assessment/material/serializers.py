"""The shapes of material in the REST API."""

from typing import Any

from rest_framework import serializers

from assessment.campaigns.api.common import id_field, shape_of
from assessment.campaigns.models import Case, Document, Peer, Summary, Topic
from assessment.material import browsing, removal


class ArchivedQuery(serializers.Serializer[Any]):
    search = serializers.CharField(default="", allow_blank=True, max_length=200)
    archived = serializers.BooleanField(default=False)


class DocumentQuery(serializers.Serializer[Any]):
    search = serializers.CharField(default="", allow_blank=True, max_length=200)
    only = serializers.ChoiceField(list(browsing.DOCUMENT_GROUPS.items()), required=False)


class SummaryQuery(serializers.Serializer[Any]):
    case = id_field(required=False)
    peer = id_field(required=False)


def _attributes() -> serializers.DictField:
    return serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="By name, to filter and break down the results by.",
    )


class TopicSerializer(serializers.ModelSerializer[Topic]):
    attributes = _attributes()

    class Meta:
        model = Topic
        read_only_fields = ["developer", "assessor", "archived"]
        fields = ["id", "code", "title", "narrative", "attributes", *read_only_fields]


class SetsSerializer(serializers.Serializer[Any]):
    sets = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField(), max_length=10_000),
        help_text="For each set's label, the ids that the documents have in files.",
    )


class PileSerializer(serializers.Serializer[Any]):
    pile = serializers.ListField(child=serializers.CharField(), max_length=10_000)


class DocumentHeadSerializer(serializers.ModelSerializer[Document]):
    class Meta:
        model = Document
        fields = ["id", "code", "headline", "date"]


class DocumentSerializer(DocumentHeadSerializer):
    class Meta(DocumentHeadSerializer.Meta):
        fields = [*DocumentHeadSerializer.Meta.fields, "text"]


class PeerSerializer(serializers.ModelSerializer[Peer]):
    priority = serializers.IntegerField(min_value=1, max_value=100, required=False)
    attributes = _attributes()

    class Meta:
        model = Peer
        read_only_fields = ["team", "author", "summarizer", "archived"]
        fields = ["id", "code", "name", "kind", "priority", "attributes", *read_only_fields]


class SummarySerializer(serializers.ModelSerializer[Summary]):
    text = serializers.CharField(allow_blank=True, help_text="As judged; null if it is unknown.")

    class Meta:
        model = Summary
        read_only_fields = ["case", "peer", "submitted_text"]
        fields = ["id", "text", "is_model", *read_only_fields]


class NewSummarySerializer(serializers.Serializer[Any]):
    case = id_field()
    peer = id_field()
    text = serializers.CharField(allow_blank=True)
    is_model = serializers.BooleanField(default=False)


class CaseSerializer(serializers.ModelSerializer[Case]):
    topic = serializers.IntegerField(source="document_set.topic_id")
    topic_code = serializers.CharField(source="document_set.topic.code")
    set = serializers.CharField(source="document_set.label")

    class Meta:
        model = Case
        fields = ["id", "topic", "topic_code", "set", "words"]


RemovalSerializer = shape_of(removal.Removal)
