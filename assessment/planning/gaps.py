"""What a campaign still lacks, counted in SQL so that pages can ask at any size."""

from collections import Counter

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from assessment.campaigns.contents import model_summaries
from assessment.campaigns.models import Campaign, Summary
from assessment.judging import versions
from assessment.judging.models import Kind, Purpose, Status
from assessment.judging.tasks.base import live_assignments
from assessment.planning import staff
from assessment.planning.needs import cases_in_use, judged_summaries, undeveloped


def model_counts(campaign: Campaign) -> Counter[int]:
    """For each case in use, also those without a model."""
    cases = cases_in_use(campaign).order_by().values_list("pk", flat=True)
    counts = Counter(dict.fromkeys(cases, 0))
    models = model_summaries().filter(peer__campaign=campaign, peer__kind="human")
    for case, count in models.values_list("case").annotate(Count("pk")):
        if case in counts:
            counts[case] = count
    return counts


def unfilled(campaign: Campaign) -> dict[str, int]:
    """For each kind of task, the seats that nobody was free for when it was last planned."""
    by_topic = staff.plan_of(campaign).unfilled
    live = campaign.topics.filter(archived=False).values_list("code", flat=True) if by_topic else ()
    return dict(sum((Counter(by_topic.get(code)) for code in live), Counter[str]()))


def unassigned(campaign: Campaign) -> dict[str, int]:
    """For each kind of task, the items that the protocol asks for and that nobody has."""
    protocol = campaign.protocol
    work = live_assignments().filter(purpose=Purpose.REGULAR)
    cases = cases_in_use(campaign).order_by()
    archived = campaign.cases.filter(document_set__topic__archived=True)
    judged = judged_summaries(protocol).exclude(case__in=archived)

    def lacking(kind: Kind, subject: str) -> Q:
        return ~Q(Exists(work.filter(kind=kind, **{subject: OuterRef("pk")})))

    def without(kind: Kind) -> QuerySet[Summary]:
        # The ids come from indexes alone, so that no assigned summary's text is read.
        ids = Summary.with_staged.filter(lacking(kind, "summary"), peer__campaign=campaign)
        return judged.filter(pk__in=ids.values("pk"))

    counts: dict[str, int] = {}
    if protocol.develop_topics:
        topics = undeveloped(campaign.topics.filter(archived=False))
        counts[Kind.TOPIC] = topics.filter(lacking(Kind.TOPIC, "topic")).count()
    if protocol.write_models:
        writing = work.filter(campaign=campaign, kind=Kind.WRITE, summary=None)
        coming = model_counts(campaign)
        coming.update(writing.values_list("case", flat=True))
        counts[Kind.WRITE] = sum(max(protocol.models_per_set - n, 0) for n in coming.values())
    if protocol.pyramids:
        unbuilt = cases.alias(case=F("pk")).filter(~versions.has_current())
        counts[Kind.PYRAMID] = unbuilt.filter(lacking(Kind.PYRAMID, "case")).count()
        if protocol.review_pyramids:
            counts[Kind.REVIEW] = cases.filter(lacking(Kind.REVIEW, "case")).count()
        counts[Kind.MATCH] = without(Kind.MATCH).filter(is_model=False).count()
    if protocol.grading:
        segmenting = work.filter(campaign=campaign, kind=Kind.SEGMENT)
        # Cases whose models are being written are planned when the last is finished.
        writing = work.filter(campaign=campaign, kind=Kind.WRITE).exclude(status=Status.DONE)
        models = judged.filter(peer__campaign=campaign, is_model=True)
        models = models.exclude(case__in=writing.values("case"))
        modelled = models.exclude(case__in=segmenting.values("case"))
        counts[Kind.SEGMENT] = modelled.values("case").distinct().count()
        peers = without(Kind.GRADE).filter(case__in=models.values("case"))
        peers = peers.exclude(pk__in=segmenting.values("summary"))
        # One of each case's summaries will be its model.
        counts[Kind.GRADE] = peers.count() - counts[Kind.SEGMENT]
    if protocol.questions:
        counts[Kind.RATE] = without(Kind.RATE).count()
    return {str(kind): count for kind, count in counts.items() if count}
