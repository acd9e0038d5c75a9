"""The assignments that the protocol asks for and that do not exist yet."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import count, islice
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from assessment.campaigns.contents import live_cases, live_summaries
from assessment.campaigns.models import Campaign, Case, DocumentSet, Summary, Topic
from assessment.campaigns.protocol import Protocol
from assessment.judging.models import Kind, Purpose, Pyramid, Status
from assessment.judging.tasks.base import live_assignments

JUDGING = (Kind.MATCH, Kind.GRADE, Kind.RATE)
"""The kinds of task that several people can do on one item."""


class Filled(NamedTuple):
    slot: int
    assessor: int | None
    status: str
    summary: int | None


class Text(NamedTuple):
    """A summary that people can judge."""

    pk: int
    is_model: bool
    code: str
    team: int | None
    author: int | None


@dataclass(slots=True)
class Need:
    """One item, with how many people should work on it and who does already."""

    kind: Kind
    topic: Topic
    case: Case | None
    filled: list[Filled]
    wanted: int = 1
    summary: Text | None = None
    model: Text | None = None
    barred: set[int | None] = field(default_factory=set)

    @property
    def missing(self) -> int:
        return max(self.wanted - len(self.filled), 0)

    def free_slots(self) -> list[int]:
        used = {filled.slot for filled in self.filled}
        return list(islice((slot for slot in count() if slot not in used), self.missing))


def judged_summaries(protocol: Protocol) -> QuerySet[Summary]:
    """Those with text, of the priorities that are judged by hand."""
    judged = Q(peer__priority__lte=protocol.judged_priorities) | Q(is_model=True)
    return live_summaries().filter(judged, text__gt="")


def cases_in_use(campaign: Campaign) -> QuerySet[Case]:
    """A set that has no summary, and gets none written, has nothing to judge or to wait for."""
    if campaign.protocol.write_models:
        return live_cases(campaign)
    return live_cases(campaign).filter(Exists(Summary.objects.filter(case=OuterRef("pk"))))


def undeveloped(topics: QuerySet[Topic]) -> QuerySet[Topic]:
    empty_set = DocumentSet.objects.filter(topic=OuterRef("pk"), documents=None)
    return topics.filter(Q(title="", narrative="") | Exists(empty_set))


def lot(*key: object) -> bytes:
    """A sort key that looks random, and is the same each time."""
    return blake2b(repr(key).encode(), digest_size=8).digest()


class Survey:
    """The work on some topics, read in a fixed number of queries."""

    def __init__(self, campaign: Campaign, topics: QuerySet[Topic]) -> None:
        self.protocol = campaign.protocol
        self.topics = {topic.pk: topic for topic in topics.order_by("code")}
        self.cases = list(cases_in_use(campaign).filter(document_set__topic__in=topics))
        self.undeveloped = set(undeveloped(topics).values_list("pk", flat=True))
        pyramids = Pyramid.objects.filter(case__campaign=campaign, state=Pyramid.State.CURRENT)
        self.with_pyramid = set(pyramids.values_list("case", flat=True))

        self.texts: dict[int, list[Text]] = defaultdict(list)
        summaries = judged_summaries(self.protocol).filter(case__document_set__topic__in=topics)
        for case, *text in summaries.order_by("peer__code").values_list(
            "case", "pk", "is_model", "peer__code", "peer__team", "peer__author"
        ):
            self.texts[case].append(Text._make(text))

        self._filled: dict[tuple[object, ...], list[Filled]] = defaultdict(list)
        work = live_assignments().filter(topic__in=topics, purpose=Purpose.REGULAR)
        for kind, topic, case, model, slot, assessor, status, summary in work.values_list(
            "kind", "topic", "case", "model", "slot", "assessor", "status", "summary"
        ).iterator():
            judged = (summary, model) if kind in JUDGING else (None, None)
            self._filled[kind, topic, case, *judged].append(Filled(slot, assessor, status, summary))

    def needs(self) -> list[Need]:
        """Every item, also those that have all their people."""
        needs = [
            self._need(Kind.TOPIC, topic, None)
            for topic in self.topics.values()
            if self.protocol.develop_topics and topic.pk in self.undeveloped
        ]
        for case in self.cases:
            needs += self._of_case(self.topics[case.document_set.topic_id], case)
        for kind in JUDGING:
            self._add_overlap([need for need in needs if need.kind == kind])
        return needs

    def _of_case(self, topic: Topic, case: Case) -> Iterator[Need]:
        protocol, texts = self.protocol, self.texts[case.pk]
        writing = self._need(Kind.WRITE, topic, case)
        if protocol.write_models:
            written = {filled.summary for filled in writing.filled}
            brought = sum(text.is_model and text.pk not in written for text in texts)
            writing.wanted = protocol.models_per_set - brought
            writing.barred = {text.author for text in texts}
            yield writing
        if protocol.pyramids:
            building = self._need(Kind.PYRAMID, topic, case)
            building.wanted = int(case.pk not in self.with_pyramid)
            yield building
            if protocol.review_pyramids:
                yield self._need(Kind.REVIEW, topic, case)
            yield from (self._need(Kind.MATCH, topic, case, t) for t in texts if not t.is_model)
        being_written = any(filled.status != Status.DONE for filled in writing.filled) or (
            protocol.write_models and writing.missing and not writing.filled
        )
        if protocol.grading and not being_written:
            yield from self._grading(topic, case)
        if protocol.questions:
            yield from (self._need(Kind.RATE, topic, case, text) for text in texts)

    def _grading(self, topic: Topic, case: Case) -> Iterator[Need]:
        """As in DUC 2001: one model, and all other summaries as its peers."""
        segmenting, texts = self._need(Kind.SEGMENT, topic, case), self.texts[case.pk]
        in_use = {filled.summary for filled in segmenting.filled}
        model = min(
            (text for text in texts if text.is_model),
            key=lambda text: (
                text.pk not in in_use,
                text.author is None or text.author != topic.developer_id,
                text.code.upper() != topic.selector.upper(),
            ),
            default=None,
        )
        if model:
            segmenting.summary = model
            yield segmenting
            yield from (self._need(Kind.GRADE, topic, case, t, model) for t in texts if t != model)

    def _need(
        self,
        kind: Kind,
        topic: Topic,
        case: Case | None,
        summary: Text | None = None,
        model: Text | None = None,
    ) -> Need:
        key = (kind, topic.pk, case and case.pk, summary and summary.pk, model and model.pk)
        wanted = self.protocol.judgments_per_item if kind in JUDGING else 1
        return Need(kind, topic, case, self._filled.pop(key, []), wanted, summary, model)

    def _add_overlap(self, items: list[Need]) -> None:
        """Ask for one judgment more on the protocol's share, counting those that have it."""
        if share := round(self.protocol.overlap * len(items)):
            items.sort(key=lambda n: (len(n.filled) <= n.wanted, lot(n.summary and n.summary.pk)))
            for need in items[:share]:
                need.wanted += 1
