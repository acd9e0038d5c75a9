"""Ratings: one assignment for all of an assessor's answers on a summary."""

from collections import defaultdict

from assessment.campaigns.models import Campaign
from assessment.campaigns.protocol import PRESETS, Protocol
from assessment.exchange.importing.base import Facts, Importer
from assessment.exchange.importing.changes import EDITED, Changes, Judgment
from assessment.exchange.importing.questions import metric_of
from assessment.exchange.importing.work import Work
from assessment.judging import history
from assessment.judging.models import Assignment, Entries, Status, Version, lasting_assignments
from assessment.judging.task import TASKS, named
from assessment.kinds import scales
from scoring.formats import evaluation as plain
from scoring.formats.evaluation import Evaluation, Target
from scoring.formats.mapping.roles import RATING_ROLES

OFF_THE_SCALE = "Keeps and flags ratings in NIST's tables that are off their scale"


class Ratings(Importer):
    name, roles = "rate", RATING_ROLES

    def note(self, facts: Facts, held: Campaign | None, evaluation: Evaluation) -> None:
        if held:
            asked = {
                scales.key_of(question): question.metric for question in held.protocol.questions
            }
            # A flagged rating may be off its scale.
            stored = lasting_assignments().filter(campaign=held, kind=self.name, flag="")
            for version in filter(None, stored.values_list("finished", flat=True).iterator()):
                for key in version.entries.keys() & asked.keys():
                    facts.note_rating(asked[key], version.entries[key])
        for rating in evaluation.ratings:
            below_nists_scale = rating.from_nist and rating.value < 1
            facts.note_rating(rating.metric, 1 if below_nists_scale else rating.value)

    def nearest(self, facts: Facts) -> Protocol:
        return facts.shape(PRESETS["ratings"].protocol)

    def compare(self, changes: Changes, evaluation: Evaluation, work: Work) -> None:
        by_target: dict[Target, list[plain.Rating]] = defaultdict(list)
        for rating in evaluation.ratings:
            if changes.summary(rating.target, rating.peer):
                by_target[changes.targets[rating.target]].append(rating)
        for target, ratings in by_target.items():
            for (peer, _), (judgment, answers) in _judgments(changes, target, ratings).items():
                name = f"{judgment.assessor} on {target.set_name}, peer {peer}"
                if earlier := work.earlier(judgment):
                    if not _complete(changes, earlier, answers, judgment.flag, name):
                        continue
                    work.require_undisturbed(judgment.case)
                else:
                    judgment.version = Version(answers)
                    work.place(judgment)
                    changes.added["ratings"] += len(answers)
                changes.touched.add(target)
                if judgment.flag:
                    changes.note(OFF_THE_SCALE, f"{name}: {judgment.flag.rstrip('.')}")


def _judgments(
    changes: Changes, target: Target, ratings: list[plain.Rating]
) -> dict[tuple[str, str], tuple[Judgment, Entries]]:
    questions = {question.metric: question for question in changes.protocol.questions}
    judgments: dict[tuple[str, str], tuple[Judgment, Entries]] = {}
    for _, peer, assessor, name, value, from_nist in ratings:
        if (peer, assessor) not in judgments:
            summary, person = changes.summaries[target, peer], changes.person(assessor)
            judgments[peer, assessor] = (
                Judgment(Ratings.name, changes.cases[target], summary, person),
                {},
            )
        (judgment, answers), question = judgments[peer, assessor], questions[metric_of(name)]
        answers[scales.key_of(question)] = float(value)
        if not question.low <= value <= question.high:
            scale = f"{question.low} to {question.high}"
            fault = f"{question.metric} is {value:g}, off its scale of {scale}"
            if from_nist:
                judgment.flag = f"NIST's {fault}."
            else:
                remedy = (
                    f"Correct the value, or give the scale: --scale {question.metric}=LOW..HIGH"
                )
                changes.problems.add(f"for peer {peer} on {target}, {fault}", remedy=remedy)
    return judgments


def _complete(
    changes: Changes, earlier: Assignment, answers: Entries, flag: str, name: str
) -> bool:
    """Add the answers that an assignment lacks, and say whether there were any."""
    held = history.latest(earlier).entries
    differing = {key: value for key, value in answers.items() if held.get(key) != value}
    if differing and earlier.changed_at:
        edited = {key for after in earlier.changes.values_list("after", flat=True) for key in after}
        if edited & differing.keys():
            changes.note(EDITED, name)
        differing = {key: value for key, value in differing.items() if key not in edited}
    if not differing:
        return False
    for metric, value in named(differing, "answer").items():
        if (stored := held.get(f"answer:{metric}")) is not None:
            changes.problems.add(
                f"{name}: {metric} is {value:g} in the files, but {stored:g} in the campaign"
            )
    changes.added["ratings"] += len(differing)
    finished, draft = (v and v.changed(differing) for v in (earlier.finished, earlier.draft))
    changes.edit(earlier, finished=finished, draft=draft)
    if finished and earlier.status == Status.DONE:
        changes.edit(earlier, unasked=TASKS[earlier.kind].unanswered(changes.protocol, finished))
    if flag:
        changes.edit(earlier, flag=flag, flag_resolved=False)
    return True
