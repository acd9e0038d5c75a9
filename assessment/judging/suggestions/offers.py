"""The suggestions for each kind of task, as plain data. Nothing in them may identify a peer."""

from collections.abc import Callable, Sequence
from typing import Any

from assessment.judging import versions
from assessment.judging.models import Assignment, Kind
from assessment.judging.suggestions.learning import Judged, lessons_for
from assessment.judging.tasks import grade, match, pyramid
from assessment.judging.tasks.base import case_of
from assessment.judging.tasks.spans import check_contributors
from scoring import suggestions
from scoring.errors import InputError
from scoring.pyramid import structure
from scoring.pyramid.structure import Contributor, Part
from scoring.suggestions.assistance import CANDIDATES, LIKELY_MISSED
from scoring.suggestions.decisions import matched_uids

Offer = dict[str, Any]


def suggest(assignment: Assignment, selection: Sequence[Part] = ()) -> Offer:
    """For the whole assignment or, if there is one, for a selection in it."""
    if assignment.kind not in _HELPERS:
        raise InputError("There are no suggestions for this kind of task.")
    return _HELPERS[assignment.kind](assignment, tuple(selection))


def _for_matching(assignment: Assignment, selection: tuple[Part, ...]) -> Offer:
    annotation = match.TASK.annotation(assignment)
    lessons = lessons_for(assignment, annotation.pyramid)
    matcher = suggestions.Matcher(
        annotation.pyramid.plain(),
        [each.annotation for each in lessons],
        assignment.campaign.language,
    )
    if selection:
        check_contributors([Contributor(selection)], [annotation.text])
        ranked = matcher.predict(annotation.text).rank(selection)
        return {"likely": [uid for uid, _ in ranked[:CANDIDATES]]}

    helps = suggestions.propose(matcher, annotation.text)
    sentences = [_sentence(each, lessons, assignment) for each in helps]
    if assignment.finished_at:
        # A second look at finished work gets only the lists, which propose nothing.
        sentences = [each | {"proposals": [], "earlier": None} for each in sentences]
        expected = []
    else:
        expected = _expected(matcher.predict(annotation.text), helps)
    if not assignment.prefilled and any(each["earlier"] for each in sentences):
        Assignment.objects.filter(pk=assignment.pk).update(prefilled=True)
    return {
        "version": annotation.pyramid.version,
        "sentences": sentences,
        "expected": [_guess(each) for each in expected],
    }


def _expected(
    prediction: suggestions.Prediction, helps: list[suggestions.SentenceHelp]
) -> list[suggestions.Guess]:
    """The SCUs that the check asks about, the likeliest first. Spans are slow, and mostly known."""
    presence = prediction.presence
    uids = sorted((u for u in presence if presence[u] >= LIKELY_MISSED), key=lambda u: -presence[u])
    guesses = sorted((g for each in helps for g in each.candidates), key=lambda g: g.probability)
    best = {guess.uid: guess for guess in guesses}
    if not best.keys() >= set(uids):
        best = {guess.uid: guess for guess in prediction.in_summary()}
    return [best[uid] for uid in uids]


def _sentence(
    found: suggestions.SentenceHelp, lessons: list[Judged], assignment: Assignment
) -> Offer:
    """A colleague's decision is proposed like any guess, and says nothing of where it is from."""
    earlier = None
    if found.earlier and lessons[found.earlier.peer].assessor_id == assignment.assessor_id:
        there = lessons[found.earlier.peer]
        earlier = {
            "item": there.token,
            "sentence": found.earlier.sentence,
            "same": found.earlier.same,
            "credited": sorted({credit.uid for credit in found.earlier.credits}),
            "matched": sorted(matched_uids(there.annotation)),
        }
    proposed = {proposal.uid for proposal in found.proposals}
    offered = [g for g in found.candidates if assignment.finished_at or g.uid not in proposed]
    return {
        "start": found.sentence.start,
        "end": found.sentence.end,
        "earlier": earlier,
        "proposals": [
            {"uid": uid, "parts": parts, "source": "earlier" if carried and earlier else "proposed"}
            for uid, parts, _, carried in found.proposals
        ],
        "candidates": [_guess(each) for each in offered],
    }


def _guess(guess: suggestions.Guess) -> Offer:
    return {"uid": guess.uid, "parts": [guess.span]}


def _for_building(assignment: Assignment, selection: tuple[Part, ...]) -> Offer:
    language = assignment.campaign.language
    if stored := versions.latest(case_of(assignment)):
        built = stored.plain()
    else:
        texts = pyramid.TASK.context(assignment)["models"]
        built = structure.Pyramid(tuple(structure.Model("", text) for text in texts), ())
    if not selection:
        pairs = suggestions.likely_duplicates(built, language) if built.scus else []
        return {"duplicates": [pair[:2] for pair in pairs]}
    check_contributors([Contributor(selection)], [model.text for model in built.models])
    ranked = suggestions.scus_for_selection(built, selection, language) if built.scus else []
    return {
        "likely": [uid for uid, _ in ranked[:CANDIDATES]],
        "similar": [span.part for span in suggestions.similar_spans(built, selection, language)],
    }


def _for_grading(assignment: Assignment, selection: tuple[Part, ...]) -> Offer:
    shown = grade.TASK.context(assignment)
    hints = suggestions.likely_peer_units(
        [shown["model"][start:end] for start, end in shown["model_units"]],
        [shown["text"][start:end] for start, end in shown["peer_units"]],
        assignment.campaign.language,
    )
    return {"units": [sorted(index + 1 for index, _ in each) for each in hints]}


_HELPERS: dict[str, Callable[[Assignment, tuple[Part, ...]], Offer]] = {
    Kind.MATCH: _for_matching,
    Kind.PYRAMID: _for_building,
    Kind.GRADE: _for_grading,
}
