"""Judgments and their history in words."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from assessment.judging import saving, units, versions
from assessment.judging.models import SCU, Annotation, Assignment, Change, Kind, Status
from assessment.judging.tasks import grade
from assessment.judging.tasks.base import case_of, text_of
from scoring.pyramid.structure import UNMATCHED

_LABELS = {
    "nothing": "Nothing matches",
    "units": "Model units",
    "text": "Summary",
    saving.FLAG: "Flag",
}


class Wording:
    """Names the entries of one assignment, and spells out their values."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        asked = assignment.campaign.protocol.questions
        asked = grade.QUALITY + grade.EXCESS if assignment.kind == Kind.GRADE else asked
        self.questions = {question.metric: question for question in asked}

    def label(self, key: str) -> str:
        match key.partition(":"):
            case "answer", _, metric:
                return self.questions[metric].title if metric in self.questions else metric
            case "match", _, uid if int(uid) == UNMATCHED:
                return "Text that matches no SCU"
            case "match", _, uid:
                return f"SCU {uid}: {self._scu_labels.get(int(uid), 'no longer in the pyramid')}"
            case "scu", _, uid:
                return f"SCU {uid}"
            case "unit", _, number:
                return f"Model unit {number}: {self._model_units.get(int(number), '')}"
            case "set", _, label:
                return f"Documents of set {label}" if label else "Documents"
        return _LABELS.get(key, key.capitalize())

    def value(self, key: str, value: Any) -> str:
        if value is None:
            return ""
        match key.partition(":"):
            case "answer", _, metric:
                question = self.questions.get(metric)
                points = range(question.low, question.high + 1) if question else range(0)
                labelled = question and len(question.labels) == len(points) and value in points
                name = question.labels[points.index(value)] if question and labelled else ""
                return f"{value:g} ({name})" if name else f"{value:g}"
            case "match", _, _:
                return _quoted(value, [self.text])
            case "scu", _, _:
                return f"{value['label']} ← {_quoted(value, self._models)}"
            case "unit", _, _:
                marked = ", ".join(map(str, value["peer_units"]))
                given = value["grade"]
                amount = "No grade" if given is None else f"{given} ({grade.AMOUNTS[given]})"
                return f"{amount}, by peer unit {marked}" if marked else amount
            case "set", _, _:
                return ", ".join(value)
            case "units", _, _:
                return " | ".join(self.text[start:end] for start, end in value)
        return ("Yes" if value else "No") if isinstance(value, bool) else str(value)

    def order(self, key: str) -> tuple[str, int]:
        prefix, _, name = key.partition(":")
        if prefix == "answer":
            return prefix, [*self.questions, name].index(name)
        # Text that matches nothing comes after the SCUs.
        return prefix, (int(name) or 10**9) if name.isdecimal() else 0

    @cached_property
    def text(self) -> str:
        """What was judged. An imported annotation has a copy of its own."""
        own = Annotation.objects.filter(assignment=self.assignment).first()
        summary = self.assignment.summary
        return own.text if own else text_of(summary) if summary else ""

    @cached_property
    def _scu_labels(self) -> dict[int, str]:
        scus = SCU.objects.filter(pyramid__annotations=self.assignment.pk)
        return dict(scus.values_list("uid", "label"))

    @cached_property
    def _models(self) -> list[str]:
        pyramid = versions.latest(case_of(self.assignment))
        return [model["text"] for model in pyramid.model_texts] if pyramid else []

    @cached_property
    def _model_units(self) -> dict[int, str]:
        text, spans = text_of(self.assignment.model), units.model_units(self.assignment.model_id)
        return {number: text[start:end] for number, (start, end) in enumerate(spans, start=1)}


def contributor_text(contributor: Any, texts: list[str]) -> str:
    parts = [part for part in contributor["parts"] if part.get("model", 0) < len(texts)]
    return " … ".join(texts[p.get("model", 0)][p["start"] : p["end"]] for p in parts)


def _quoted(entry: Any, texts: list[str]) -> str:
    quotes = "; ".join(f"“{contributor_text(c, texts)}”" for c in entry["contributors"])
    return f"{quotes} ({entry['comment']})" if entry.get("comment") else quotes


@dataclass(frozen=True)
class Line:
    label: str
    values: list[str]
    """One for each judgment; empty where it has none."""
    differs: bool


def side_by_side(assignments: list[Assignment]) -> list[Line]:
    columns = [(Wording(one), saving.entries_of(one)) for one in assignments]
    keys = {key: wording for wording, entries in columns for key in entries}
    return [
        Line(
            keys[key].label(key),
            [wording.value(key, entries.get(key)) for wording, entries in columns],
            len({_verdict(key, entries.get(key)) for _, entries in columns if entries}) > 1,
        )
        for key in sorted(keys, key=lambda key: keys[key].order(key))
    ]


def _verdict(key: str, value: Any) -> object:
    """The part of an entry that bears on the scores."""
    prefix, _, name = key.partition(":")
    if prefix == "match":
        return value is not None and int(name) != UNMATCHED
    if prefix == "unit":
        return value and value["grade"]
    return value if prefix == "answer" else None


@dataclass(frozen=True)
class Alteration:
    label: str
    before: str
    after: str


@dataclass(frozen=True)
class Revision:
    revision: int
    person: str
    time: datetime
    finished: bool
    note: str
    alterations: list[Alteration]


def changes_of(assignment: Assignment) -> QuerySet[Change]:
    return assignment.changes.select_related("person").defer("shown").order_by("-revision")


def revisions(assignment: Assignment, changes: list[Change]) -> list[Revision]:
    words = Wording(assignment)
    return [
        Revision(
            change.revision,
            change.person.name,
            change.created_at,
            change.status == Status.DONE,
            change.note,
            [
                Alteration(
                    words.label(key),
                    words.value(key, change.before.get(key)),
                    words.value(key, change.after[key]),
                )
                for key in sorted(change.after, key=words.order)
                if change.before.get(key) != change.after[key]
            ],
        )
        for change in changes
    ]
