"""A table in the REST API."""

from typing import Any

from rest_framework import serializers

from scoring.reports import Table


class ColumnSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    heading = serializers.CharField()
    kind = serializers.CharField()


class TableSerializer(serializers.Serializer[Table]):
    title = serializers.CharField()
    caption = serializers.CharField(help_text="What it shows, any cautions, and its n.")
    n = serializers.IntegerField()
    provisional = serializers.BooleanField()
    signature = serializers.CharField()
    metrics = serializers.ListField(child=serializers.CharField())
    columns = ColumnSerializer(many=True)
    rows = serializers.SerializerMethodField(help_text="Each has a cell for each column.")

    def get_rows(self, table: Table) -> list[list[Any]]:
        return list(map(list, table.rows))
