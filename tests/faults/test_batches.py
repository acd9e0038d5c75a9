"""A batch costs the same however large the campaign. SQLite's steps count that on any machine."""

import pytest
from django.db import connection

from assessment.campaigns.models import Case, DocumentSet, Role, Summary, Topic
from assessment.judging import machines
from assessment.judging.models import MachineJudgment, Version, live_assignments
from assessment.material import removal
from assessment.planning import planner, repeats
from assessment.protocols.changes import change_protocol
from tests import cast

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="This is about SQLite")
MORE = 300


def steps_of(work):
    counted = []
    connection.connection.set_progress_handler(lambda: counted.append(1), 1)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(counted)


def test_a_machines_judgments_are_found_by_their_cases(db):
    campaign = cast.make_campaign()
    topic = campaign.topics.create(code="more")
    other = DocumentSet.objects.create(topic=topic, position=0)
    Case.objects.bulk_create(
        Case(campaign=campaign, document_set=other, words=words) for words in range(MORE)
    )
    machine, summary = campaign.machines.create(name="judge"), Summary.objects.first()
    cases = list(campaign.cases.order_by("pk").values_list("pk", flat=True))
    same = {"kind": "rate", "summary": summary, "edition": 0, "version": Version()}

    def judge_and_read(judged):
        MachineJudgment.objects.bulk_create(
            MachineJudgment(machine=machine, case_id=pk, item=f"rate:{pk}:{summary.pk}:", **same)
            for pk in judged
        )
        return steps_of(
            lambda: machines.held(machine, "rate", campaign.protocol, case__in=cases[:100])
        )

    few = judge_and_read(cases[:100])
    assert judge_and_read(cases[100:]) < few + MORE


def test_the_lines_for_repeats_are_read_without_listing_all_topics(db):
    campaign = cast.make_campaign()
    assessor = cast.member(campaign, "Ann", Role.ASSESSOR)
    cast.assign("rate", campaign.cases.first(), assessor, "1")

    def read():
        (line,) = repeats._lines(
            live_assignments(), campaign.topics.all(), [(assessor.pk, "rate")]
        ).values()
        assert len(line) == 1

    few = steps_of(read)
    Topic.objects.bulk_create(Topic(campaign=campaign, code=f"more{n}") for n in range(MORE))
    assert steps_of(read) < few + MORE


@pytest.mark.parametrize(
    "action",
    [
        lambda campaign, topic: planner.follow_up(campaign, [topic.pk]),
        lambda campaign, topic: removal.remove(
            Summary.objects.filter(case__document_set__topic=topic, is_model=False).first()
        ),
        lambda campaign, topic: change_protocol(
            campaign, campaign.protocol.changed(runs_per_team=5)
        ),
    ],
    ids=["slotting in", "removing a summary", "a setting"],
)
def test_a_small_action_does_not_read_all_work(db, action):
    def steps(topics):
        campaign = cast.make_campaign(f"of-{topics}", "ratings", topics=topics)
        cast.member(campaign, f"Assessor {topics}", Role.ASSESSOR)
        planner.set_options(campaign, overlap=0.1)
        planner.plan(campaign)
        topic = campaign.topics.first()
        return steps_of(lambda: action(campaign, topic)), campaign.assignments.count()

    (few, less), (many, more) = steps(2), steps(40)
    # Reading a row takes dozens of steps.
    assert many - few < 10 * (more - less)
