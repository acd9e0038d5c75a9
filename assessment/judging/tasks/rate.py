"""Rating a summary on the protocol's questions."""

from typing import Any

import msgspec

from assessment.judging.models import Assignment
from assessment.judging.tasks import answers
from assessment.judging.tasks.base import Entries, Task, text_of


class Rate(Task):
    shapes = {"answer:": float}
    opens_others = False

    def context(self, assignment: Assignment) -> dict[str, Any]:
        blind_first = sorted(assignment.campaign.protocol.questions, key=lambda q: not q.blind)
        return {"text": text_of(assignment.summary), "questions": msgspec.to_builtins(blind_first)}

    def read(self, assignment: Assignment) -> Entries:
        return answers.read(assignment)

    def write(self, assignment: Assignment, changed: Entries, before: Entries) -> None:
        answers.write(assignment, changed, before, assignment.campaign.protocol.questions)

    def problems(self, assignment: Assignment, entries: Entries) -> list[str]:
        return answers.missing(entries, assignment.campaign.protocol.questions)


TASK = Rate()
