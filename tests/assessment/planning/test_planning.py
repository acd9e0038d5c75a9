from collections import Counter

import pytest

from assessment.accounts.models import Person
from assessment.campaigns import jobs
from assessment.campaigns.contents import complete_topic, live_cases, revision_of
from assessment.campaigns.models import Role, Summary
from assessment.judging import queue, saving
from assessment.judging.models import Purpose, Status, live_assignments
from assessment.planning import moving, needs, planner
from assessment.planning.planner import plan, set_options
from scoring.errors import InputError
from tests import cast

RATINGS = {"answer:readability": 3, "answer:responsiveness": 4}


def staffed(topics=4, people=2, preset="tac2008", **protocol):
    campaign = cast.make_campaign("staffed", preset, topics)
    campaign.protocol = campaign.protocol.changed(**protocol)
    campaign.save()
    return campaign, [cast.member(campaign, f"Judge {n}", Role.ASSESSOR) for n in range(people)]


def work(**which):
    return live_assignments().filter(**which)


def who(**which):
    return Counter(work(**which).values_list("assessor", flat=True))


def add_run(campaign, code, text="A late summary.", **fields):
    peer = campaign.peers.create(code=code, **fields)
    Summary.objects.bulk_create(Summary(case=c, peer=peer, text=text) for c in live_cases(campaign))
    return peer


def test_one_assessor_has_all_of_a_topic_and_topics_are_shared_evenly(db):
    campaign, _ = staffed(topics=7, people=3)
    assert plan(campaign).added == {"pyramid": 14, "match": 14 * 3, "rate": 14 * 7}
    assert all(set(who(topic=topic)) == {topic.assessor_id} for topic in campaign.topics.all())
    assert sorted(Counter(campaign.topics.values_list("assessor")).values()) == [2, 2, 3]
    assert set(work(status=Status.OPEN).values_list("kind", flat=True)) == {"pyramid", "rate"}
    assert plan(campaign).added == {}


def test_a_topic_goes_to_its_developer_or_a_model_writer_while_that_keeps_the_balance(db):
    campaign, (first, second, third) = staffed(topics=3, people=3)
    campaign.topics.filter(code__in=["T2", "T3"]).update(developer=first)
    writer = campaign.peers.create(code="W", kind="human", author=second)
    case = live_cases(campaign).get(document_set__topic__code="T3", document_set__label="A")
    Summary.objects.create(case=case, peer=writer, text="A model.", is_model=True)
    plan(campaign)
    assessors = dict(campaign.topics.values_list("code", "assessor"))
    assert assessors == {"T1": third.pk, "T2": first.pk, "T3": second.pk}


def test_judging_further_priorities_outdates_the_scores_as_their_empty_summaries_now_count(db):
    campaign, _ = staffed(topics=1)
    before = revision_of(campaign)
    set_options(campaign, overlap=0.5, judged_priorities=2)
    assert revision_of(campaign) == before
    set_options(campaign, judged_priorities=3)
    assert revision_of(campaign) > before


def test_a_late_run_goes_to_the_topics_assessors_and_what_is_not_judged_gets_nothing(db):
    campaign, _ = staffed()
    plan(campaign)
    cast.member(campaign, "Newcomer", Role.ASSESSOR)
    add_run(campaign, "late")
    add_run(campaign, "third choice", priority=3)
    add_run(campaign, "no text", text=None)
    add_run(campaign, "empty", text="")
    assert plan(campaign).added == {"match": 8, "rate": 8}
    assert all(len(who(topic=topic)) == 1 for topic in campaign.topics.all())


def test_the_overlap_is_exact_and_falls_to_other_people(db):
    campaign, people = staffed(people=4, overlap=0.25)
    plan(campaign)
    judges = Counter(work(kind="rate").values_list("item", flat=True))
    assert Counter(judges.values()) == {1: 42, 2: 14}
    assert set(who(slot=1)) == {person.pk for person in people}
    by_topic = Counter(work(kind="rate", slot=1).values_list("topic", flat=True))
    assert sorted(by_topic.values()) == [3, 3, 4, 4]
    assert plan(campaign).added == {}


def test_slots_that_nobody_may_fill_are_reported(db):
    campaign, _ = staffed(topics=1, people=1, judgments_per_item=2, review_pyramids=True)
    assert plan(campaign).unfilled == {"review": 2, "match": 6, "rate": 14}


def test_nobody_judges_a_team_they_conflict_with_even_if_declared_late(db):
    campaign, (first, second) = staffed()
    team = campaign.teams.create(name="Team")
    campaign.peers.filter(code="1").update(team=team)
    plan(campaign)
    first.memberships.get().conflicts.add(team)
    plan(campaign)
    assert who(summary__peer__team=team) == {second.pk: 16}
    moved = moving.move(campaign, work(summary__peer__team=team), first)
    assert (moved.moved, moved.kept) == (0, {"Judge 0 has a conflict of interest": 16})


def test_hidden_repeats_come_a_good_way_after_their_original(db):
    campaign, (only,) = staffed(people=1, repeats=0.25, pyramids=False)
    plan(campaign)
    line = list(queue.work_of(campaign, only).values_list("item", "purpose"))
    repeats = [item for item, purpose in line if purpose == Purpose.REPEAT]
    assert len(repeats) == 14
    assert all(line.index((i, "repeat")) - line.index((i, "regular")) > 10 for i in repeats)
    assert plan(campaign).added == {}


def test_both_judgments_of_an_item_come_through_the_common_queue(db):
    campaign, people = staffed(topics=1, people=3, preset="ratings")
    set_options(campaign, common_queue=True, judgments_per_item=2)
    plan(campaign)
    for person in people:
        while assignment := queue.next_for(campaign, person):
            assert saving.entries_of(assignment) == {}
            cast.edit(assignment, RATINGS, finish=True)
    assert who(status=Status.DONE) == {people[0].pk: 7, people[1].pk: 7}


def test_imported_work_fills_its_slot_and_its_author_gets_nothing_new(db):
    campaign, (judge,) = staffed(topics=1, people=1, preset="ratings")
    imported = Person.objects.create(name="A")
    campaign.memberships.create(person=imported, role=Role.ASSESSOR)
    cast.edit(cast.assign("rate", live_cases(campaign)[0], imported, "1"), RATINGS, finish=True)
    plan(campaign)
    assert who() == {imported.pk: 1, judge.pk: 6}


def test_an_organizer_judges_only_when_chosen(campaign, organizer):
    with pytest.raises(InputError, match="Nobody takes part"):
        plan(campaign)
    set_options(campaign, assessors=[organizer])
    plan(campaign)
    assert set(who()) == {organizer.pk}


def test_preparation_runs_from_an_empty_topic_to_ratings_of_the_new_models(db):
    options = {"develop_topics": True, "write_models": True, "review_pyramids": True}
    campaign, _ = staffed(topics=0, people=5, sets=("",), **options)
    campaign.documents.create(code="d1", text="News.")
    complete_topic(campaign.topics.create(code="T1"))
    assert plan(campaign).added == {"topic": 1, "write": 4, "pyramid": 1, "review": 1}
    developing = work(status=Status.OPEN).get()
    assert developing.assessor_id in who(kind="write")
    assert who(kind="pyramid") == {developing.assessor_id: 1} != who(kind="review")
    cast.edit(developing, {"title": "T", "narrative": "N", "set:": ["d1"]}, finish=True)
    for writing in work(kind="write"):
        assert not work(status=Status.OPEN).exclude(kind="write").exists()
        cast.edit(writing, {"text": "A model."}, finish=True)
    assert who(kind="rate", status=Status.OPEN) == {developing.assessor_id: 4}
    assert work(kind="pyramid").get().status == Status.OPEN
    assert plan(campaign).added == {}


def test_in_duc_2001_the_selectors_model_is_judged_by_its_author_against_all_others(db):
    campaign, people = staffed(topics=1, people=3, preset="duc2001", word_limits=(50,))
    campaign.topics.update(selector="c", assessor=people[0])
    campaign.peers.filter(code="C").update(author=people[2])
    assert plan(campaign).added == {"segment": 4, "grade": 4 * 6}
    assert set(work(kind="grade").values_list("model__peer__code", flat=True)) == {"C"}
    assert set(who()) == {people[2].pk}
    campaign.topics.update(selector="A")
    assert plan(campaign).added == {}


def test_grading_is_planned_when_the_last_model_is_written(db):
    protocol = {"word_limits": (50,), "write_models": True, "models_per_set": 2}
    campaign, (_, developer) = staffed(topics=0, preset="duc2001", **protocol)
    complete_topic(campaign.topics.create(code="T1", developer=developer))
    add_run(campaign, "run")
    plan(campaign)
    for writing in work(kind="write").order_by("assessor"):
        assert not work(kind="segment").exists()
        cast.edit(writing, {"text": "A model."}, finish=True)
    assert work(kind="segment", status=Status.OPEN).get().summary.peer.author == developer
    assert who(kind="grade") == {developer.pk: 2}


def test_a_large_campaign_is_planned_by_a_job(db, monkeypatch):
    campaign, _ = staffed()
    monkeypatch.setattr(planner, "SUMMARIES_WITHOUT_A_JOB", 10)
    assert planner.plan_soon(campaign) is None
    assert planner.is_planning(campaign) and not work().exists()
    jobs.run_to_end(campaign)
    assert not planner.is_planning(campaign) and work().count() == 88


def test_chosen_topics_share_jobs_and_others_stay_unplanned(db, monkeypatch):
    campaign, _ = staffed(topics=4)
    monkeypatch.setattr(planner, "SUMMARIES_WITHOUT_A_JOB", 1)
    monkeypatch.setattr(planner, "TOPICS_IN_A_JOB", 2)
    assert planner.plan_soon(campaign, campaign.topics.exclude(code="T2")) is None
    assert campaign.jobs.filter(action__endswith="assign_work").count() == 2
    jobs.run_to_end(campaign)
    assert set(work().values_list("topic__code", flat=True)) == {"T1", "T3", "T4"}


def test_moved_work_keeps_its_history_and_finished_work_its_author(db):
    campaign, (first, second) = staffed(topics=2, repeats=0.2)
    plan(campaign)
    done, begun = work(assessor=first, kind="rate", purpose=Purpose.REGULAR)[:2]
    cast.edit(done, RATINGS, finish=True)
    cast.edit(begun, {"answer:readability": 2})
    moved = moving.move(campaign, work(assessor=first), second)
    assert (moved.moved, moved.kept) == (21, {"finished work keeps its author": 1})
    assert list(work(assessor=first)) == [done]
    assert begun.changes.get().person == first
    add_run(campaign, "late")
    plan(campaign)
    assert set(who(summary__peer__code="late")) == {second.pk}


def test_a_move_never_gives_one_person_two_judgments_of_an_item_or_their_own_review(db):
    campaign, (first, _) = staffed(topics=1, judgments_per_item=2, review_pyramids=True)
    plan(campaign)
    before = who()
    assert moving.move(campaign, work(), first).moved == 0
    assert who() == before


def test_chosen_topics_go_to_the_chosen_person_and_no_others_are_planned(db):
    campaign, (first, second) = staffed()
    chosen = campaign.topics.filter(code__in=["T1", "T2"])
    moving.assign_topics(campaign, chosen, first)
    assert who() == {first.pk: 44}
    assert moving.assign_topics(campaign, chosen.filter(code="T2"), second).moved == 22
    assert who(topic__code="T2") == {second.pk: 22}


def test_withdrawing_spares_started_work(db):
    campaign, _ = staffed(topics=1)
    plan(campaign)
    begun = work(kind="rate").first()
    cast.edit(begun, {"answer:readability": 2})
    assert moving.withdraw(campaign, work()) == 21
    assert list(work()) == [begun]


def test_seats_that_a_job_could_not_fill_are_shown_until_they_are_filled(db, owner, monkeypatch):
    campaign, _ = staffed(topics=2, people=1, judgments_per_item=2, pyramids=False)
    monkeypatch.setattr(planner, "SUMMARIES_WITHOUT_A_JOB", 0)
    assert planner.plan_soon(campaign) is None
    jobs.run_to_end(campaign)
    planner.follow_up(campaign, [campaign.topics.first().pk])
    client = cast.client_of(owner)
    for page in ("plan", "overview"):
        text = client.get(f"/c/staffed/{page}/").text
        assert "Nobody was free for 28 summaries to rate" in text and "Everything" not in text
    assert client.get("/api/campaigns/staffed/plan/").json()["unfilled"] == {"rate": 28}
    cast.member(campaign, "Second", Role.ASSESSOR)
    plan(campaign)
    assert planner.unfilled(campaign, needs.unassigned(campaign)) == {}


def test_a_set_without_summaries_gets_no_task_until_it_has_some(db):
    campaign, _ = staffed(topics=1)
    Summary.objects.filter(case__document_set__label="B").delete()
    assert plan(campaign).added == {"pyramid": 1, "match": 3, "rate": 7}
    assert needs.unassigned(campaign) == {}
    add_run(campaign, "late")
    assert plan(campaign).added == {"pyramid": 1, "match": 2, "rate": 2}
