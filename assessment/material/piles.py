"""Putting documents into a topic's sets."""

from collections.abc import Collection, Mapping

from django.db import transaction

from assessment.campaigns.locks import lock_topics
from assessment.campaigns.models import Campaign, Document, Topic
from assessment.judging import guard
from assessment.judging.task import Aspect
from scoring.errors import InputError, Problem


def documents_named(campaign: Campaign, codes: Collection[str]) -> list[Document]:
    found = campaign.documents.filter(code__in=codes).only("code", "date", "campaign")
    if unknown := sorted(set(codes) - {document.code for document in found}):
        raise InputError(Problem(f"There is no document “{code}”.") for code in unknown)
    return list(found)


def members(topic: Topic) -> dict[str, list[str]]:
    """The ids of each set's documents, the earliest first."""
    return {
        one.label: list(
            one.documents.order_by(*Document.OLDEST_FIRST).values_list("code", flat=True)
        )
        for one in topic.sets.order_by("position")
    }


@transaction.atomic
def fill_sets(topic: Topic, codes: Mapping[str, Collection[str]]) -> None:
    """Give the sets with these labels exactly these documents."""
    lock_topics(topic.pk)
    sets = {document_set.label: document_set for document_set in topic.sets.all()}
    for label, named in codes.items():
        if label not in sets:
            raise InputError(f"This topic has no set “{label}”.")
        documents = documents_named(topic.campaign, named)
        if set(documents) != set(sets[label].documents.only("pk")):
            guard.permit(Aspect.DOCUMENTS, Topic.objects.filter(pk=topic.pk))
            sets[label].documents.set(documents)


def split_in_time_order(topic: Topic, codes: Collection[str]) -> dict[str, list[str]]:
    """Deal a pile out evenly over the topic's sets, the earliest to the first. Stores nothing."""
    labels, pile = topic.set_labels(), documents_named(topic.campaign, codes)
    if undated := [document.code for document in pile if document.date is None]:
        raise InputError(Problem(f"The document “{code}” has no date.") for code in undated)
    if len(pile) < len(labels):
        raise InputError(f"The pile needs at least {len(labels)} documents, one for each set.")
    pile.sort(key=lambda document: (document.date, document.code))
    sets: dict[str, list[str]] = {label: [] for label in labels}
    for place, document in enumerate(pile):
        sets[labels[place * len(labels) // len(pile)]].append(document.code)
    return sets
