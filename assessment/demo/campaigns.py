"""Setting up the demo's two campaigns, through the same actions that people use."""

import random
from datetime import UTC, datetime, time, timedelta

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from assessment.accounts.models import Person
from assessment.campaigns.contents import complete_topic
from assessment.campaigns.models import Campaign, Case, Document, Peer, Phase, Role, Summary
from assessment.campaigns.protocol import PRESETS, Protocol
from assessment.demo.judge import Judge
from assessment.demo.stories import Article, Episode, Story, pool, stories, unmark
from assessment.demo.systems import SYSTEMS, WORD_LIMIT
from assessment.judging import queue
from assessment.judging.assignments import new_assignment
from assessment.planning.planner import plan

UPDATE_SLUG = "update"
VISITORS = {role: f"{role}@demo.example" for role in Role.values}
"""The accounts that the demo's links sign in to."""
_NOTICE = (
    "A demo. The news is invented; all texts are model-written and all judgments model-labelled."
)


@transaction.atomic
def create() -> None:
    organizer = _person("Demo organizer", VISITORS[Role.ORGANIZER], is_owner=True)
    assessors = [_person("Demo assessor", VISITORS[Role.ASSESSOR])] + [
        _person(f"Assessor {letter}", f"{letter.lower()}@demo.example") for letter in "BCD"
    ]
    cast = _Cast(organizer, assessors, _person("Demo team", VISITORS[Role.TEAM]))
    _update_campaign(cast)
    _coverage_campaign(cast)


class _Cast:
    def __init__(self, organizer: Person, assessors: list[Person], team_member: Person) -> None:
        self.organizer, self.assessors, self.team_member = organizer, assessors, team_member
        self.visitor = assessors[0]

    def campaign(self, slug: str, name: str, protocol: Protocol, phase: Phase) -> Campaign:
        now = timezone.now()
        campaign = Campaign(slug=slug, name=f"{name} (model-written demo)", phase=phase)
        campaign.description = _NOTICE
        campaign.assessment_deadline = now + timedelta(days=14)
        campaign.protocol = protocol
        campaign.save()
        team = campaign.teams.create(name="Demo team")
        campaign.memberships.create(person=self.organizer, role=Role.ORGANIZER)
        campaign.memberships.create(person=self.team_member, role=Role.TEAM, team=team)
        for code, person in zip("ABCD", self.assessors, strict=True):
            campaign.memberships.create(person=person, role=Role.ASSESSOR)
            campaign.peers.create(code=code, name=person.name, kind=Peer.Kind.HUMAN, author=person)
        for system in SYSTEMS:
            campaign.peers.create(code=system.code, name=system.name)
        for priority, code in enumerate("25", start=1):
            campaign.peers.filter(code=code).update(team=team, priority=priority)
        return campaign

    def assessor_of(self, number: int) -> Person:
        """The first three topics are the others'. The rest are the visitor's to try."""
        return self.assessors[number + 1] if number < 3 else self.visitor


def _update_campaign(cast: _Cast) -> None:
    protocol = PRESETS["tac2008"].protocol.changed(
        word_limits=(WORD_LIMIT,),
        develop_topics=True,
        write_models=True,
        overlap=0.2,
    )
    campaign = cast.campaign(UPDATE_SLUG, "Update summaries", protocol, Phase.ASSESSMENT)
    judge = Judge()
    for number, story in enumerate(stories()):
        _add_topic(campaign, story, story.sets, cast.assessor_of(number), judge)
    complete_topic(campaign.topics.create(code="your-topic", assessor=cast.visitor))
    for number, article in enumerate(pool(), start=1):
        _add_document(campaign, f"pool-{number}", article)
    plan(campaign)

    own = queue.work_of(campaign, cast.visitor).filter(topic__code="wreck")
    left = [
        *own.filter(case__document_set__label="B").exclude(kind="rate"),
        *own.filter(kind="match", case__document_set__label="A")[3:],
        *own.filter(kind="rate", case__document_set__label="B")[4:],
    ]
    judge.work_through(campaign, leaving=left)
    reviewed = Case.objects.filter(campaign=campaign, document_set__topic__code="sleeper").last()
    assert reviewed is not None
    new_assignment("review", reviewed, assessor=cast.visitor).save()
    queue.open_ready(campaign)


def _coverage_campaign(cast: _Cast) -> None:
    protocol = PRESETS["duc2001"].protocol.changed(word_limits=(WORD_LIMIT,))
    # In the submission phase, so that the team has somewhere to hand in a run.
    campaign = cast.campaign("coverage", "DUC 2001 grading", protocol, Phase.SUBMISSION)
    judge = Judge()
    for number, story in enumerate(stories()[:4]):
        for part, episode in enumerate(story.sets, start=1):
            single = replace(story, code=f"{story.code}{part}")
            _add_topic(campaign, single, [episode], cast.assessor_of(number), judge)
    plan(campaign)
    own = queue.work_of(campaign, cast.visitor)
    left = [
        *own.filter(topic__code="wreck2"),
        *own.filter(topic__code="wreck1", kind="grade")[5:],
    ]
    judge.work_through(campaign, leaving=left)


def _add_topic(
    campaign: Campaign, story: Story, episodes: list[Episode], assessor: Person, judge: Judge
) -> None:
    topic = campaign.topics.create(
        code=story.code,
        title=story.title,
        narrative=story.narrative,
        developer=assessor,
        assessor=assessor,
    )
    complete_topic(topic)
    peers = {peer.code: peer for peer in campaign.peers.all()}
    for document_set, episode in zip(topic.sets.order_by("position"), episodes, strict=True):
        document_set.documents.set(
            _add_document(campaign, f"{document_set}-{number}", article)
            for number, article in enumerate(episode.documents, start=1)
        )
        if not episode.models:
            continue
        case = document_set.cases.get()
        authors = random.Random(episode.models[0]).sample("ABCD", 4)
        marked = dict(zip(authors, episode.models, strict=True))
        marked |= {system.code: system.summarize(episode) for system in SYSTEMS}
        for code, markup in marked.items():
            text, human = unmark(markup).text, peers[code].kind == Peer.Kind.HUMAN
            Summary.objects.create(
                case=case, peer=peers[code], submitted_text=text, text=text, is_model=human
            )
        judge.learn(case, episode, marked)


def _add_document(campaign: Campaign, code: str, article: Article) -> Document:
    return campaign.documents.create(
        code=code,
        headline=article.headline,
        date=datetime.combine(article.date, time(), UTC),
        text="\n\n".join(unmark(article.text).text.splitlines()),
    )


def _person(name: str, email: str, is_owner: bool = False) -> Person:
    person = Person(name=name, email=email, is_owner=is_owner)
    person.set_unusable_password()
    person.save()
    return person
