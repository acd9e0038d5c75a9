"""Lines of the `judgments` export, as far as all kinds of task treat them alike."""

from assessment.exchange.importing.base import IMPORTERS
from assessment.exchange.importing.changes import Changes
from assessment.judging import saving
from assessment.judging.models import Purpose
from assessment.judging.task import TASKS
from scoring.errors import InputError
from scoring.formats.evaluation import Evaluation, JudgmentLine


def unpack_lines(changes: Changes, evaluation: Evaluation) -> None:
    """Check the shapes of their entries, and bring out the material that they hold."""
    taken = {kind for importer in IMPORTERS.values() for kind in importer.takes_lines}
    lines, evaluation.judgments = evaluation.judgments, []
    for line in lines:
        changes.pulse()
        if line.task not in taken:
            reason = f"judgments of a kind that cannot be imported, “{line.task}”"
            evaluation.report.pass_over(reason, line.file)
            continue
        try:
            evaluation.judgments.append(_in_shape(line))
        except InputError as error:
            changes.problems.add(str(error), line.file, line.line)
    changes.problems.raise_any()
    for importer in IMPORTERS.values() if evaluation.judgments else ():
        importer.unpack(evaluation)


def _in_shape(line: JudgmentLine) -> JudgmentLine:
    task = TASKS[line.task]
    if task.shared and not line.peer:
        raise InputError("The line names no peer.")
    if line.purpose == Purpose.ADJUDICATION and (task.develops or task.writes):
        raise InputError(f"“{task.title}” has no adjudications.")
    entries = saving.converted(task, line.entries)
    kept = {k: value for k, value in entries.items() if value is not None and k != saving.FLAG}
    return line._replace(entries=kept)
