"""DUC 2001's files hold no grades, but say whose summary is the model."""

from collections import defaultdict

from msgspec.structs import replace

from assessment.campaigns.models import Summary
from assessment.campaigns.protocol import PRESETS, Protocol
from assessment.exchange.importing.base import Facts, Importer
from assessment.exchange.importing.changes import Changes
from assessment.exchange.importing.work import Work
from assessment.judging.task import Aspect
from scoring.formats.evaluation import Evaluation, Target


class Duc2001(Importer):
    name = "grade"

    def nearest(self, facts: Facts) -> Protocol | None:
        preset = PRESETS["duc2001"].protocol
        shaped = replace(facts.shape(preset), models_per_set=preset.models_per_set)
        if facts.limits <= set(preset.word_limits):
            shaped = replace(shaped, word_limits=preset.word_limits)
        return shaped if facts.from_early_nist else None

    def aspect(self, protocol: Protocol) -> str:
        return "coverage grading" * ("grading" in protocol.settings)

    def compare(self, changes: Changes, evaluation: Evaluation, work: Work) -> None:
        """The other humans are peers, also when they come before or after the model."""
        if "grading" not in changes.protocol.settings or changes.protocol.models_per_set > 1:
            return
        new_models: dict[Target, list[Summary]] = defaultdict(list)
        for (target, _), row in changes.summaries.items():
            if row.pk is None and row.is_model:
                new_models[target].append(row)
        for target, new in new_models.items():
            case = changes.cases[target]
            selector = changes.peers.get(changes.topics[target.topic].selector)
            held = list(case.summaries.filter(is_model=True)) if case.pk else []
            if any(row.peer is selector for row in new):
                others = [row for row in held if row.batch_id]
                for row in others if others and not work.has_begun(case) else ():
                    changes.edit(row, is_model=False)
                    changes.altered[Aspect.ROLE].append(row.pk)
            elif not (selector and any(row.peer_id == selector.pk for row in held)):
                continue
            for row in new:
                row.is_model = row.peer is selector
