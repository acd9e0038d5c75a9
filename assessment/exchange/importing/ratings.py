"""Ratings: one assignment for all of an assessor's answers on a summary."""

from collections import defaultdict
from typing import Any

from assessment.exchange.importing.changes import Changes, Judgment
from assessment.exchange.importing.protocols import metric_of
from assessment.exchange.importing.work import Work
from assessment.judging.models import Assignment, Change, Kind, Rating
from scoring.formats import evaluation as plain
from scoring.formats.evaluation import Evaluation, Target

EDITED = "Keeps the changes that people have made to imported judgments"
OFF_THE_SCALE = "Keeps and flags ratings in NIST's tables that are off their scale"


def compare_ratings(changes: Changes, evaluation: Evaluation, work: Work) -> None:
    by_target: dict[Target, list[plain.Rating]] = defaultdict(list)
    for rating in evaluation.ratings:
        if changes.summary(rating.target, rating.peer):
            by_target[changes.targets[rating.target]].append(rating)
    for target, ratings in by_target.items():
        case = changes.cases[target]
        held: dict[int, dict[str, float]] = defaultdict(dict)
        if case.pk:
            stored = Rating.objects.filter(assignment__case=case, assignment__kind=Kind.RATE)
            for pk, metric, value in stored.values_list("assignment", "metric", "value"):
                held[pk][metric] = value
        for (peer, _), judgment in _judgments(changes, target, ratings).items():
            name = f"{judgment.assessor} on {target.set_name}, peer {peer}"
            if earlier := work.earlier(judgment):
                if not _complete(changes, earlier, held[earlier.pk], judgment, name):
                    continue
            else:
                work.place(judgment)
                changes.added["ratings"] += len(judgment.ratings or ())
            changes.touched.add(target)
            if judgment.flag:
                changes.note(OFF_THE_SCALE, f"{name}: {judgment.flag.rstrip('.')}")


def _judgments(
    changes: Changes, target: Target, ratings: list[plain.Rating]
) -> dict[tuple[str, str], Judgment]:
    questions = {question.metric: question for question in changes.protocol.questions}
    judgments: dict[tuple[str, str], Judgment] = {}
    for _, peer, assessor, name, value, from_nist in ratings:
        if (peer, assessor) not in judgments:
            summary, person = changes.summaries[target, peer], changes.person(assessor)
            judgments[peer, assessor] = Judgment(Kind.RATE, changes.cases[target], summary, person)
        judgment, question = judgments[peer, assessor], questions[metric_of(name)]
        judgment.ratings = (judgment.ratings or {}) | {question.metric: value}
        if not question.low <= value <= question.high:
            scale = f"{question.low} to {question.high}"
            fault = f"{question.metric} is {value:g}, off its scale of {scale}"
            if from_nist:
                judgment.flag = f"NIST's {fault}."
            else:
                changes.problems.add(
                    f"for peer {peer} on {target}, {fault}. "
                    "Correct the value, or change the scale in the campaign's settings"
                )
    return judgments


def _complete(
    changes: Changes, earlier: Any, held: dict[str, float], judgment: Judgment, name: str
) -> bool:
    """Add the answers that an assignment lacks, and say whether there were any."""
    differing = {m: v for m, v in (judgment.ratings or {}).items() if held.get(m) != v}
    if differing and earlier.revision:
        history = Change.objects.filter(assignment=earlier.pk).values_list("after", flat=True)
        edited = {key.removeprefix("answer:") for entries in history for key in entries}
        if edited & differing.keys():
            changes.note(EDITED, name)
        differing = {metric: value for metric, value in differing.items() if metric not in edited}
    for metric, value in differing.items():
        if metric in held:
            changes.problems.add(
                f"{name}: {metric} is {value:g} in the files, but {held[metric]:g} in the campaign"
            )
        changes.late[Rating].append(Rating(assignment_id=earlier.pk, metric=metric, value=value))
        changes.added["ratings"] += 1
    if differing and judgment.flag:
        changes.edit(Assignment(pk=earlier.pk), flag=judgment.flag, flag_resolved=False)
    return bool(differing)
