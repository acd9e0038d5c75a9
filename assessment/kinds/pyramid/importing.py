"""Pyramids, as versions of their case's, and peer annotations, each tied to its version."""

from collections import defaultdict
from functools import partial

import msgspec
from django.db.models import F, Q

from assessment.campaigns.models import Batch, Campaign
from assessment.campaigns.protocol import PRESETS, Protocol
from assessment.exchange.importing.base import Facts, Importer
from assessment.exchange.importing.changes import EDITED, Changes, Judgment
from assessment.exchange.importing.work import Work
from assessment.judging import counted
from assessment.judging.assessors import UNNAMED
from assessment.judging.models import Assignment, Version, lasting_assignments
from assessment.judging.task import numbered
from assessment.kinds.pyramid.models import SCU, Pyramid
from assessment.kinds.pyramid.versions import matched
from scoring.formats.evaluation import Evaluation, PeerAnnotation, PyramidVersion, Target
from scoring.formats.importing.pyramids import weights_of, wording_of
from scoring.pyramid import structure

FIRST_HIDDEN_VERSION = 1_000_000
"""Until they are published, versions keep clear of the numbers that assessors' versions get."""


class Pyramids(Importer):
    name = "pyramid"

    def note(self, facts: Facts, held: Campaign | None, evaluation: Evaluation) -> None:
        built = Pyramid.objects.filter(case__campaign=held, state=Pyramid.State.CURRENT)
        if evaluation.pyramids or (held and built.exists()):
            facts.settings.add("pyramids")

    def nearest(self, facts: Facts) -> Protocol | None:
        has_models = facts.from_nist and facts.model_counts and not facts.from_early_nist
        preset = PRESETS["tac2008" if facts.labels - {""} else "duc2005"]
        return facts.shape(preset.protocol) if "pyramids" in facts.settings or has_models else None

    def aspect(self, protocol: Protocol) -> str:
        return f"pyramids of {protocol.models_per_set} models" * ("pyramids" in protocol.settings)

    def compare(self, changes: Changes, evaluation: Evaluation, work: Work) -> None:
        versions: dict[Target, list[PyramidVersion]] = defaultdict(list)
        for version in evaluation.pyramids:
            if changes.case(version.target):
                versions[changes.targets[version.target]].append(version)
        peers: dict[Target, list[PeerAnnotation]] = defaultdict(list)
        for each in evaluation.annotations:
            if changes.summary(each.target, each.peer):
                peers[changes.targets[each.target]].append(each)
        for target in dict.fromkeys([*versions, *peers]):
            case = _PyramidsOfCase(changes, work, target)
            case.take_versions(versions[target], {id(each.pyramid) for each in peers[target]})
            for each in peers[target]:
                case.take_annotation(each)

    def dependents(self, batch: Batch) -> Q:
        cases = Pyramid.objects.filter(batch=batch).values("case")
        return Q(kind__in=["pyramid", "review", "match"], case__in=cases)

    def step_aside(self, batch: Batch) -> None:
        hidden = F("version") + FIRST_HIDDEN_VERSION
        Pyramid.with_staged.filter(batch=batch).update(state=Pyramid.State.EARLIER, version=hidden)


class _PyramidsOfCase:
    def __init__(self, changes: Changes, work: Work, target: Target) -> None:
        self.changes, self.work, self.target = changes, work, target
        self.case = case = changes.cases[target]
        self.held = (
            {row: row.plain() for row in case.pyramids.order_by("version")} if case.pk else {}
        )
        self.current = next((r for r in self.held if r.state == Pyramid.State.CURRENT), None)
        stored = lasting_assignments().filter(case=case.pk, kind="match", finished_at__isnull=False)
        self.annotations = {
            it.judgment.pk: it for it in matched(counted.read(stored) if case.pk else ())
        }
        self.rows: dict[int, Pyramid] = {}
        """By the identity of a pyramid from the files."""

    def take_versions(self, versions: list[PyramidVersion], annotated: set[int]) -> None:
        new: list[Pyramid] = []
        in_use = {annotation.pyramid.pk for annotation in self.annotations.values()}
        for version in versions:
            row = self._same(version.pyramid, in_use if id(version.pyramid) in annotated else set())
            if row is None:
                row = Pyramid(
                    case=self.case,
                    version=FIRST_HIDDEN_VERSION + len(new),
                    state=Pyramid.State.EARLIER,
                    model_texts=msgspec.to_builtins(version.pyramid.models),
                )
                new.append(row)
                self.changes.add(row)
                for scu in version.pyramid.scus:
                    self.changes.add(SCU(pyramid=row, **msgspec.to_builtins(scu)))
            self.rows[id(version.pyramid)] = row
        if new:
            self._order(new, self.rows[id(versions[-1].pyramid)], in_use)
        if versions:
            self._credit(versions[-1].creator)

    def _same(self, pyramid: structure.Pyramid, in_use: set[int]) -> Pyramid | None:
        """The stored version with this wording or, among those in use, with these weights."""
        finished = list(reversed(self.held))
        same = [row for row in finished if wording_of(self.held[row]) == wording_of(pyramid)]
        same += [
            row
            for row in finished
            if row.pk in in_use and weights_of(self.held[row]) == weights_of(pyramid)
        ]
        return same[0] if same else None

    def _order(self, new: list[Pyramid], proposed: Pyramid, in_use: set[int]) -> None:
        """The files' pyramid becomes current unless the campaign's has been worked with."""
        changes, name = self.changes, self.target.set_name
        changes.touched.add(self.target)
        rows = [*self.held, *new]
        worked_on = bool(self.held) and self.work.has_begun(self.case)
        self.work.require_undisturbed(self.case)
        if self.current is None and any(row.started for row in self.work.on("pyramid", self.case)):
            changes.problems.add(f"someone is building the pyramid of {self.target} here")
        if self.current is None:
            changes.added["pyramids"] += 1
            self.current = proposed
        elif proposed.pk is None and not worked_on and self.current.pk not in in_use:
            changes.note("Replaces the current pyramid, which stays as an earlier version", name)
            self.current = proposed
        else:
            changes.note("Keeps the current pyramid, and the files' as an earlier version", name)
        if not worked_on:
            rows.sort(key=lambda row: row is self.current)
        changes.changed_last[Pyramid, ("version", "state")] += self.held
        changes.last_steps.append(partial(_number, rows, self.current))

    def _credit(self, creator: str) -> None:
        rows = [row for row in self.work.on("pyramid", self.case) if row.started]
        if not rows and self.current not in list(self.held):
            self.work.place(Judgment("pyramid", self.case, None, self.changes.person(creator)))
        elif rows and creator and self._is_unnamed(rows[0]):
            self._name(rows[0], creator)

    def take_annotation(self, brought: PeerAnnotation) -> None:
        changes, (_, peer, annotation, annotator, embedded, _) = self.changes, brought
        pyramid = self.rows[id(embedded)] if embedded else self.current
        if pyramid is None:
            changes.problems.add(f"the pyramid of {self.target} is missing")
            return
        if embedded is None:
            known = {structure.UNMATCHED, *(scu.uid for scu in self.held[pyramid].scus)}
            if unknown := {match.uid for match in annotation.matches} - known:
                cause = f"peer {peer} matches SCU {min(unknown)}, which {self.target} lacks"
                changes.problems.add(cause)
        summary = changes.summaries[self.target, peer]
        for row in (row for row in self.work.on("match", self.case, summary) if row.started):
            # The table that names the annotators may have come with only one of two imports.
            if not annotator and (
                (row.changed_at and row.batch_id) or self._equal(row, annotation)
            ):
                return
            if annotator and self._is_unnamed(row) and self._equal(row, annotation):
                self._name(row, annotator)
                return
        judgment = Judgment("match", self.case, summary, changes.person(annotator))
        name = f"{judgment.assessor} on {self.target.set_name}, peer {peer}"
        if (earlier := self.work.earlier(judgment)) is None:
            judgment.version = _version_of(annotation, pyramid)
            self.work.place(judgment)
            changes.added["peer annotations"] += 1
            changes.touched.add(self.target)
        elif self._equal(earlier, annotation):
            pass
        elif earlier.changed_at:
            changes.note(EDITED, name)
        else:
            changes.problems.add(f"{name}: the annotation differs from the one in the campaign")

    def _equal(self, row: Assignment, annotation: structure.Annotation) -> bool:
        stored = self.annotations.get(row.pk)
        as_made = stored and stored._replace(matches=numbered(stored.judgment.entries, "match"))
        return as_made is not None and set(as_made.plain().matches) == set(annotation.matches)

    def _is_unnamed(self, row: Assignment) -> bool:
        unnamed = self.changes.people.get(UNNAMED)
        return unnamed is not None and row.assessor_id == unnamed.pk

    def _name(self, row: Assignment, code: str) -> None:
        if code != UNNAMED:
            self.changes.edit(Assignment(pk=row.pk), assessor=self.changes.person(code))


def _version_of(annotation: structure.Annotation, pyramid: Pyramid) -> Version:
    matches = msgspec.to_builtins(annotation.matches)
    entries = {f"match:{match.pop('uid')}": match for match in matches}
    if all(match.uid == structure.UNMATCHED for match in annotation.matches):
        entries["nothing"] = True
    return Version(entries, {"text": annotation.text, "pyramid": pyramid.key})


def _number(versions: list[Pyramid], current: Pyramid) -> None:
    # The current one steps aside first, as it may be the only one that moves.
    stored = Pyramid.with_staged.filter(case=current.case.pk)
    stored.filter(state=Pyramid.State.CURRENT).update(state=Pyramid.State.EARLIER, version=0)
    for number, row in enumerate(versions, 1):
        state = Pyramid.State.CURRENT if row is current else Pyramid.State.EARLIER
        stored.filter(pk=row.pk).update(version=number, state=state)
