"""Who does what. As in TAC 2008, a topic has one assessor; others step in where it takes more."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count

from assessment.campaigns.models import Campaign, Topic
from assessment.judging.models import Kind
from assessment.judging.tasks.base import live_assignments
from assessment.planning import staff
from assessment.planning.needs import JUDGING, Need, lot


class Seat(NamedTuple):
    need: Need
    slot: int
    assessor: int | None


def _trade(kind: str) -> str:
    """Writing, reviewing and all the rest are each shared out evenly."""
    return kind if kind in (Kind.WRITE, Kind.REVIEW) else ""


class Staffing:
    def __init__(self, campaign: Campaign, needs: list[Need]) -> None:
        self.campaign = campaign
        self.people = [person.pk for person in staff.taking_part(campaign)]
        self.common_queue = staff.plan_of(campaign).common_queue
        self.conflicted = staff.conflicted(campaign)
        self.needs = [need for need in needs if need.missing]
        self.unfilled: dict[str, Counter[str]] = defaultdict(Counter)
        """For each topic's code, how many seats of each kind nobody may take."""

        self.load: Counter[tuple[str, int]] = Counter()
        work = live_assignments().filter(campaign=campaign)
        groups = work.values_list("assessor", "status", "kind").annotate(Count("pk"))
        for person, _, kind, count in groups:
            self.load[_trade(kind), person] += count
        self.at_work: dict[tuple[str, int], Counter[int | None]] = defaultdict(Counter)
        self.builders: dict[object, set[int | None]] = defaultdict(set)
        self.writers: dict[int, set[int | None]] = defaultdict(set)
        for need in needs:
            for filled in need.filled:
                self._note(need, filled.assessor)
            if need.summary and need.summary.is_model:
                self.writers[need.topic.pk].add(need.summary.author)
        self._deputies: dict[tuple[str, int], list[int]] = {}

    def choose_topic_assessors(self) -> list[Topic]:
        """Give each topic with missing work an assessor, and return the topics that changed."""
        topics = {need.topic.pk: need.topic for need in self.needs}
        changed = [topic for topic in topics.values() if topic.assessor_id not in self.people]
        for topic in changed:
            judges = self.at_work["", topic.pk].most_common()
            topic.assessor_id = next((p for p, _ in judges if p in self.people), None)
        if self.people:
            held = self.campaign.topics.filter(archived=False).values_list("pk", "assessor")
            counts = Counter(topics[pk].assessor_id if pk in topics else p for pk, p in held)
            self._share_out([t for t in changed if not t.assessor_id], counts)
        return changed

    def _share_out(self, topics: list[Topic], counts: Counter[int | None]) -> None:
        """Evenly; within that, to a topic's developer, else to one of its model writers."""
        levels = sorted(counts[person] for person in self.people)
        reached = [heapq.heapreplace(levels, levels[0] + 1) + 1 for _ in topics]
        # For each n, how many people may go up to n topics.
        room = Counter(reached)
        for liked in (
            lambda topic: {topic.developer_id},
            lambda topic: self.writers[topic.pk],
            lambda topic: self.people,
        ):
            for topic in topics:
                free = [p for p in self.people if p in liked(topic) and room[counts[p] + 1]]
                if free and not topic.assessor_id:
                    topic.assessor_id = person = min(free, key=counts.__getitem__)
                    counts[person] += 1
                    room[counts[person]] -= 1

    def seats(self) -> list[Seat]:
        """First judgments go first, so that the others can even out what they leave."""
        wanted = [
            (need, slot, bool(need.filled or rank or need.kind == Kind.REVIEW))
            for need in self.needs
            for rank, slot in enumerate(need.free_slots())
        ]
        seats = []
        for need in self.needs:
            need.barred |= {filled.assessor for filled in need.filled}
        for need, slot, _ in sorted(wanted, key=lambda seat: seat[2]):
            if self.common_queue and need.kind in JUDGING:
                seats.append(Seat(need, slot, None))
            elif person := next((p for p in self._in_line(need) if self._may(p, need)), None):
                need.barred.add(person)
                self.load[_trade(need.kind), person] += 1
                self._note(need, person)
                seats.append(Seat(need, slot, person))
            else:
                self.unfilled[need.topic.code][str(need.kind)] += 1
        return seats

    def _in_line(self, need: Need) -> Iterator[int | None]:
        if need.kind in (Kind.TOPIC, Kind.WRITE):
            yield need.topic.developer_id
        if model := need.summary if need.kind == Kind.SEGMENT else need.model:
            yield model.author
        if need.kind != Kind.REVIEW:
            yield need.topic.assessor_id
        # The order is kept for the topic, so that few people have to read its documents.
        trade, topic = key = _trade(need.kind), need.topic.pk
        if key not in self._deputies:
            self._deputies[key] = sorted(
                self.people,
                key=lambda p: (not self.at_work[key][p], self.load[trade, p], lot(topic, p)),
            )
        yield from self._deputies[key]

    def _may(self, person: int | None, need: Need) -> bool:
        return (
            person in self.people
            and person not in need.barred
            and not (need.summary and person in self.conflicted[need.summary.team])
            and not (need.kind == Kind.REVIEW and person in self.builders[need.case])
        )

    def _note(self, need: Need, person: int | None) -> None:
        self.at_work[_trade(need.kind), need.topic.pk][person] += 1
        if need.kind == Kind.PYRAMID:
            self.builders[need.case].add(person)
        elif need.kind == Kind.WRITE:
            self.writers[need.topic.pk].add(person)
