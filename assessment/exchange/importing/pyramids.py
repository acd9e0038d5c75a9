"""Pyramids, as versions of their case's, and peer annotations, each tied to its version."""

from collections import defaultdict
from typing import Any

import msgspec

from assessment.exchange.assessors import UNNAMED
from assessment.exchange.importing.changes import Changes, Judgment
from assessment.exchange.importing.ratings import EDITED
from assessment.exchange.importing.work import Work, holds_work
from assessment.judging.models import Annotation, Assignment, Kind, Pyramid
from scoring.formats.evaluation import Evaluation, PeerAnnotation, PyramidVersion, Target
from scoring.formats.importing.pyramids import weights_of, wording_of
from scoring.pyramid import structure

FIRST_HIDDEN_VERSION = 1_000_000
"""Until they are published, versions keep clear of the numbers that assessors' drafts get."""


def compare_pyramids(changes: Changes, evaluation: Evaluation, work: Work) -> None:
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


class _PyramidsOfCase:
    def __init__(self, changes: Changes, work: Work, target: Target) -> None:
        self.changes, self.work, self.target = changes, work, target
        self.case = case = changes.cases[target]
        self.held = (
            {row: row.plain() for row in case.pyramids.order_by("version")} if case.pk else {}
        )
        self.current = next((r for r in self.held if r.state == Pyramid.State.CURRENT), None)
        stored = Annotation.objects.filter(pyramid__in=list(self.held))
        self.annotations = {row.pk: row for row in stored.prefetch_related("matches")}
        self.rows: dict[int, Pyramid] = {}
        """By the identity of a pyramid from the files."""

    def take_versions(self, versions: list[PyramidVersion], annotated: set[int]) -> None:
        new: list[Pyramid] = []
        in_use = {annotation.pyramid_id for annotation in self.annotations.values()}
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
                self.changes.pyramids.append((row, version.pyramid))
            self.rows[id(version.pyramid)] = row
        if new:
            self._order(new, self.rows[id(versions[-1].pyramid)], in_use)
        if versions:
            self._credit(versions[-1].creator)

    def _same(self, pyramid: structure.Pyramid, in_use: set[int]) -> Pyramid | None:
        """The stored version with this wording or, among those in use, with these weights."""
        finished = [row for row in reversed(self.held) if row.state != Pyramid.State.DRAFT]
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
        if self.held and self.current is None:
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
        changes.versions[self.target] = rows
        changes.current[self.target] = self.current

    def _credit(self, creator: str) -> None:
        rows = [row for row in self.work.on(Kind.PYRAMID, self.case) if holds_work(row)]
        if not rows and not self.held:
            self.work.place(Judgment(Kind.PYRAMID, self.case, None, self.changes.person(creator)))
        elif rows and creator and self._is_unnamed(rows[0]):
            self._name(rows[0], creator)

    def take_annotation(self, brought: PeerAnnotation) -> None:
        changes, (_, peer, annotation, annotator, embedded) = self.changes, brought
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
        for row in filter(holds_work, self.work.on(Kind.MATCH, self.case, summary)):
            # The table that names the annotators may have come with only one of two imports.
            if not annotator and ((row.revision and row.batch) or self._equal(row, annotation)):
                return
            if annotator and self._is_unnamed(row) and self._equal(row, annotation):
                self._name(row, annotator)
                return
        judgment = Judgment(Kind.MATCH, self.case, summary, changes.person(annotator))
        name = f"{judgment.assessor} on {self.target.set_name}, peer {peer}"
        if (earlier := self.work.earlier(judgment)) is None:
            judgment.annotation = pyramid, annotation
            self.work.place(judgment)
            changes.added["peer annotations"] += 1
            changes.touched.add(self.target)
        elif self._equal(earlier, annotation):
            pass
        elif earlier.revision:
            changes.note(EDITED, name)
        else:
            changes.problems.add(f"{name}: the annotation differs from the one in the campaign")

    def _equal(self, row: Any, annotation: structure.Annotation) -> bool:
        stored = self.annotations.get(row.pk)
        return stored is not None and set(stored.plain().matches) == set(annotation.matches)

    def _is_unnamed(self, row: Any) -> bool:
        unnamed = self.changes.people.get(UNNAMED)
        return unnamed is not None and row.assessor == unnamed.pk

    def _name(self, row: Any, code: str) -> None:
        if code != UNNAMED:
            self.changes.edit(Assignment(pk=row.pk), assessor=self.changes.person(code))
