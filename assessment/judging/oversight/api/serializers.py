"""The shapes of plans, assignments and reports in the REST API."""

from typing import Any

from rest_framework import serializers
from rest_framework_dataclasses.serializers import DataclassSerializer

from assessment.judging.models import Assignment, Kind
from assessment.judging.oversight import selection
from assessment.judging.oversight.api.common import id_field
from assessment.judging.oversight.quality import report


def shape_of(dataclass: type) -> type[serializers.Serializer[Any]]:
    """The serializer for a dataclass that an action returns."""
    meta = type("Meta", (), {"dataclass": dataclass})
    return type(f"{dataclass.__name__}Serializer", (DataclassSerializer,), {"Meta": meta})


def _count() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=100, required=False)


def _share() -> serializers.FloatField:
    return serializers.FloatField(min_value=0, max_value=1, required=False)


class PlanOptionsSerializer(serializers.Serializer[Any]):
    assessors = serializers.ListField(
        child=id_field(), required=False, max_length=1000, help_text="People who get new work."
    )
    common_queue = serializers.BooleanField(required=False)
    judgments_per_item = _count()
    judged_priorities = _count()
    overlap = _share()
    repeats = _share()


class PlanWishSerializer(PlanOptionsSerializer):
    new_topics = serializers.IntegerField(
        min_value=0, max_value=100, default=0, help_text="Empty topics to add, for developing."
    )


class PlanStateSerializer(PlanOptionsSerializer):
    possible_assessors = serializers.DictField(child=serializers.CharField(), help_text="By id.")
    unassigned = serializers.DictField(child=serializers.IntegerField(), help_text="By task.")
    unfilled = serializers.DictField(
        child=serializers.IntegerField(), help_text="What nobody was free for, by task."
    )
    planning = serializers.BooleanField(help_text="Whether a job is making the plan.")


class LinkWishSerializer(serializers.Serializer[Any]):
    member = id_field(help_text="From `members/`: an assessor whom only files name.")
    person = id_field()


class TopicsWishSerializer(serializers.Serializer[Any]):
    topics = serializers.ListField(child=id_field(), min_length=1, max_length=10_000)
    assessor = id_field()


class WorkQuery(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Kind.choices, required=False)
    status = serializers.ChoiceField(list(selection.STATUSES), required=False)
    only = serializers.ChoiceField(list(selection.GROUPS), required=False)
    assessor = id_field(required=False)
    topic = id_field(required=False)
    peer = id_field(required=False)


class SelectionSerializer(WorkQuery):
    ids = serializers.ListField(child=serializers.UUIDField(), required=False, max_length=10_000)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A misspelt filter would otherwise select all of the campaign's work.
        if unknown := set(self.initial_data) - set(self.fields):
            raise serializers.ValidationError(f"There is no filter “{min(unknown)}”.")
        return attrs


class MoveSerializer(SelectionSerializer):
    to = id_field(allow_null=True, help_text="A person, or null for the common queue.")


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    id = serializers.UUIDField(source="token")
    status = serializers.CharField(help_text="waiting, open or done.")
    assessor_name = serializers.CharField(source="assessor.name", allow_null=True)
    peer = serializers.CharField(source="summary.peer.code", allow_null=True)

    class Meta:
        model = Assignment
        fields = [
            *("id", "kind", "purpose", "status", "assessor", "assessor_name", "topic", "case"),
            *("summary", "peer", "model", "revision", "active_seconds", "prefilled", "flag"),
            *("flag_resolved", "archived", "changed_at", "finished_at"),
        ]


class AdjudicateSerializer(serializers.Serializer[Any]):
    finish = serializers.BooleanField(default=True, help_text="False leaves it open for editing.")


class AdjudicatedSerializer(serializers.Serializer[Any]):
    adjudication = AssignmentSerializer()
    problems = serializers.ListField(child=serializers.CharField())


class RestoreSerializer(serializers.Serializer[Any]):
    revision = serializers.IntegerField(min_value=0)


class FlagSerializer(serializers.Serializer[Any]):
    flag = serializers.CharField(help_text="As you read it. One that has changed stays open.")


class DisagreementQuery(serializers.Serializer[Any]):
    between = serializers.ChoiceField(list(report.SOURCES), source="source", default="assessors")
    assessor = id_field(required=False)
    settled = serializers.BooleanField(default=False)


class DisagreementSerializer(serializers.Serializer[Any]):
    size = serializers.FloatField(help_text="From 0 to 1, the widest that the scale allows.")
    words = serializers.CharField()
    judgments = AssignmentSerializer(many=True)
