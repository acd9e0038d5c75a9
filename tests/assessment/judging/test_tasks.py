import pytest

from assessment.judging import saving
from assessment.judging.assignments import new_assignment
from assessment.judging.models import Status
from assessment.judging.saving import context_of
from assessment.kinds.pyramid import versions
from scoring.errors import InputError
from tests.cast import assign, build_pyramid, edit, match_peer


def status(assignment):
    assignment.refresh_from_db()
    return assignment.state


def matched(assignment):
    assignment.refresh_from_db()
    return sorted(saving.entries_of(assignment))


def recheck(assignment):
    assignment.refresh_from_db()
    return context_of(assignment)["recheck"]


def test_each_task_opens_when_what_it_needs_is_finished(case, assessor):
    topic = new_assignment("topic", case.document_set.topic, assessor=assessor)
    topic.save()
    writing, pyramid = assign("write", case, assessor), assign("pyramid", case, assessor)
    matching = assign("match", case, assessor, "1")
    chain = (writing, pyramid, matching)
    assert list(map(status, chain)) == ["waiting"] * 3
    edit(topic, {"title": "Bridges"}, finish=True)
    assert list(map(status, chain)) == ["open", "waiting", "waiting"]
    edit(writing, {"text": "It closed."}, finish=True)
    assert list(map(status, chain)) == ["done", "open", "waiting"]
    assert case.summaries.get(peer__author=assessor).peer.code == "E"
    scu = {"label": "It", "contributors": [{"parts": [{"start": 0, "end": 2, "model": 4}]}]}
    edit(pyramid, {"scu:1": scu}, finish=True)
    assert status(matching) == "open"
    with pytest.raises(InputError, match="Judging has begun"):
        edit(writing, {"text": "It opened."})


def test_a_second_contributor_from_one_model_is_refused(case, assessor):
    pyramid = assign("pyramid", case, assessor)
    twice = [{"parts": [{"start": start, "end": start + 3, "model": 1}]} for start in (0, 4)]
    with pytest.raises(InputError, match="Model 2 already contributes"):
        edit(pyramid, {"scu:1": {"label": "Twice", "contributors": twice}})


def test_nothing_matches_is_an_answer_and_no_answer_is_not(case, assessor):
    build_pyramid(case, assessor)
    matching = assign("match", case, assessor, "3")
    assert edit(matching, finish=True).status == Status.OPEN
    assert edit(matching, {"nothing": True}, finish=True).status == Status.DONE


class TestChangingAPyramidAfterMatching:
    @pytest.fixture(autouse=True)
    def judged(self, case, assessor):
        self.pyramid = build_pyramid(case, assessor)
        self.scus = saving.entries_of(self.pyramid)
        self.first, self.second = (match_peer(case, assessor, peer) for peer in "12")

    def test_nothing_changes_until_it_is_finished_again(self, case):
        edit(self.pyramid, {"scu:3": None})
        assert (status(self.pyramid), matched(self.second)) == ("open", ["match:3"])
        assert len(versions.Versions(case.pk).current.plain().scus) == 4

    def test_a_merge_carries_matches_along(self):
        merged = self.scus["scu:1"] | {"merged": [2, 3]}
        edit(self.pyramid, {"scu:1": merged, "scu:2": None, "scu:3": None}, finish=True)
        assert matched(self.first) == matched(self.second) == ["match:1"]
        assert len(saving.entries_of(self.first)["match:1"]["contributors"]) == 2
        assert status(self.first) == status(self.second) == "done"

    def test_a_new_scu_queues_every_peer_for_a_look(self):
        edit(self.pyramid, {"scu:5": self.scus["scu:4"]}, finish=True)
        assert (recheck(self.first), recheck(self.second)) == ([5], [5])
        assert status(self.first) == "open"
        edit(self.first, finish=True)
        assert (status(self.first), recheck(self.first)) == ("done", [])

    def test_a_split_queues_only_the_peers_that_had_the_whole(self):
        edit(self.pyramid, {"scu:5": self.scus["scu:3"] | {"split_from": 3}}, finish=True)
        assert (status(self.first), recheck(self.second)) == ("done", [3, 5])

    def test_text_of_a_deleted_scu_stays_marked_as_matching_nothing(self):
        edit(self.pyramid, {"scu:3": None}, finish=True)
        assert (matched(self.second), status(self.second)) == (["match:0", "nothing"], "done")


def test_a_review_holds_matching_back_until_it_approves(campaign, case, assessor, second_assessor):
    campaign.protocol_data["review_pyramids"] = True
    campaign.save()
    pyramid = build_pyramid(case, assessor)
    review = assign("review", case, second_assessor)
    matching = assign("match", case, assessor, "1")
    edit(review, {"approved": False, "comment": "Split SCU 2."}, finish=True)
    assert list(map(status, (pyramid, review, matching))) == ["open", "waiting", "waiting"]
    assert context_of(pyramid)["objection"] == "Split SCU 2."
    edit(pyramid, finish=True)
    edit(review, {"approved": True}, finish=True)
    assert status(matching) == "open"


def test_a_grade_needs_a_peer_unit_and_the_reverse(case, assessor):
    segmenting = assign("segment", case, assessor, "C")
    grading = assign("grade", case, assessor, "1", model="C")
    assert status(grading) == "waiting"
    edit(segmenting, finish=True)
    quality = {f"answer:{name}": 4 for name in ("grammaticality", "cohesion", "organization")}
    units = {"unit:1": {"grade": 3}, "unit:2": {"peer_units": [1, 2, 3]}}
    assert edit(grading, quality | units, finish=True).problems == [
        "Model unit 1 has a grade but no peer unit.",
        "Model unit 2 has peer units but no grade.",
    ]
    units = {"unit:1": {"grade": 0}, "unit:2": {"grade": 4, "peer_units": [1, 2, 3]}}
    assert edit(grading, units, finish=True).status == "done"
    with pytest.raises(InputError, match="Grading against these units has begun"):
        edit(segmenting, {"units": None})
