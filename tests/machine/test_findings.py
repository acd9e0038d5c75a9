"""What the state machine has found, each in a few steps."""

from collections import Counter

import pytest

from assessment.judging.models import LateWork
from tests.machine.tables import Tables
from tests.machine.world import World


class Story(World):
    """The machine's campaign, with actions that a test chooses."""

    def through(self, *kinds):
        self.ask("post", "plan/")
        for kind in kinds:
            while rows := [r for r in Tables().live(kind=kind, status="open") if r.assessor_id]:
                self.tables = Tables()
                self.finish_on(
                    self.fetch(rows[0]), **({"approved": True} if kind == "review" else {})
                )
        self.tables = Tables()

    def row(self, kind, topic="D0901", **which):
        self.tables = Tables()
        rows = self.tables.live(kind=kind, **which)
        return next(row for row in rows if self.tables.topics[row.topic_id].code == topic)

    def finish_on(self, screen, **change):
        self.send(screen, change or screen.answer(self.dice), finish=True)

    def add_an_scu(self):
        screen = self.fetch(self.row("pyramid"))
        scu = next(iter(screen.item["entries"].values())) | {"label": "More"}
        self.finish_on(screen, **{f"scu:{screen.item['context']['next_uid']}": scu})

    def drafted_and_discarded(self, kind):
        screen = self.fetch(row := self.row(kind))
        self.send(screen, screen.answer(self.dice))
        self.ask_about(row, "discard-draft")
        return row, screen.item["revision"]

    def drop(self, row):
        """Discard it."""
        self.one_of_any_kind = lambda rows: next(one for one in rows if one.token == row.token)
        self.tables = Tables()
        self.discard()

    def refusal(self, row, address, **data):
        return self.boss.refusal(self.boss.post, f"assignments/{row.token}/{address}/", **data)


@pytest.fixture
def story(db):
    return Story(0, Counter())


def test_restoring_an_approval_approves_no_later_pyramid(story):
    story.through("pyramid", "review")
    story.add_an_scu()
    review = story.row("review")
    story.intervene(review, "reopen")
    receipt = story.ask_about(review, "history", revision=review.revision)
    assert receipt["status"] == "open"
    assert receipt["problems"] == ["The pyramid has been revised since. Look at it again."]


def test_a_pyramid_goes_with_its_work_when_a_model_is_reopened(story):
    story.through("topic", "write", "pyramid")
    writing = story.row("write", "D0902")
    assert story.tables.current_pyramid(writing.case_id)
    story.intervene(writing, "reopen")
    assert Tables().current_pyramid(writing.case_id) is None


@pytest.mark.parametrize(("first", "then"), [("segment", "grade"), ("pyramid", "match")])
def test_no_revision_is_restored_onto_units_that_were_made_anew(story, first, then):
    story.boss.patch("protocol/", review_pyramids=False)
    story.through(first)
    row, revision = story.drafted_and_discarded(then)
    story.drop(story.row(first))
    story.through(first)
    assert "has been replaced since" in story.refusal(row, "history", revision=revision)


def test_late_work_on_a_draft_is_not_taken_once_the_text_has_changed(story):
    story.through("pyramid", "review")
    screen = story.fetch(row := story.row("match"))
    story.send(screen, screen.answer(story.dice))
    story.drop(row)
    story.boss.patch(f"summaries/{row.summary_id}/", text="Quite another text.")
    story.hand_in(screen, {}, finish=True)
    assert "has changed since" in story.refusal(row, f"late/{LateWork.objects.get().pk}")


def test_a_model_comes_back_in_place_of_its_writers_new_task(story):
    story.through("topic", "write")
    writing = story.row("write", "D0902")
    peer = story.tables.summaries[writing.summary_id].peer_id
    story.boss.delete(f"peers/{peer}/")
    story.boss.post("plan/", assessors=[writing.assessor_id])
    assert story.row("write", "D0902", assessor_id=writing.assessor_id).status == "open"
    story.boss.post(f"peers/{peer}/bring-back/")
    assert story.row("write", "D0902", assessor_id=writing.assessor_id).token == writing.token


def test_no_grades_are_restored_once_the_segmentation_has_been_reopened(story):
    story.through("segment")
    row, revision = story.drafted_and_discarded("grade")
    story.intervene(story.row("segment"), "reopen")
    story.through("segment")
    assert "replaced since" in story.refusal(row, "history", revision=revision)


def test_no_answer_is_restored_onto_another_scale(story):
    story.through()
    row, revision = story.drafted_and_discarded("rate")
    story.boss.patch("protocol/", questions=[{"metric": "fluency", "title": "Fluency", "high": 9}])
    assert "replaced since" in story.refusal(row, "history", revision=revision)
