"""Counts the clicks, drags and keys that reproduce an annotation in the workspace.

The rule is set out in docs/suggestions.md. The assessor makes no slips, with help or without.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.pyramid.structure import Annotation, Part, Pyramid
from scoring.suggestions import Matcher, Prediction, SentenceHelp, check, propose
from scoring.suggestions.assistance import CANDIDATES
from scoring.suggestions.decisions import Credit
from scoring.suggestions.words import Words


@dataclass(frozen=True)
class Rule:
    in_view: int = 15
    """How many SCUs, the heaviest first, can be clicked without searching."""
    search: int = 4
    """Three letters and Enter."""
    least_overlap: float = 0.5
    """The Dice overlap, in words, from which a proposed span stands for NIST's."""
    one_click_candidates: bool = False
    """Whether a click on one of a sentence's five likeliest SCUs takes it with its span."""
    accept_all: bool = False
    """Whether one key accepts every proposal that was not rejected."""


class Replay:
    """One peer, judged after those that the matcher has learnt from."""

    def __init__(self, matcher: Matcher, annotation: Annotation) -> None:
        self.matcher, self.annotation = matcher, annotation
        self.prediction: Prediction = matcher.predict(annotation.text)
        self.helps = propose(matcher, annotation.text)
        self.wanted = [
            Credit(match.uid, contributor.parts)
            for match in annotation.matches
            if match.uid in matcher.uids
            for contributor in match.contributors
        ]

    def without_help(self, rule: Rule) -> Counter[str]:
        return Counter(
            select=sum(len(credit.parts) for credit in self.wanted),
            pick=sum(_pick(self.matcher.pyramid, credit.uid, rule) for credit in self.wanted),
            finish=1,
        )

    def with_help(self, rule: Rule) -> Counter[str]:
        actions = Counter(finish=1)
        left, rejected = list(self.wanted), set()
        for sentence in self.helps:
            accepted = False
            for uid, parts, *_ in sentence.proposals:
                if right := self._fitting(left, Credit(uid, parts), rule):
                    left.remove(right)
                    accepted = True
                else:
                    actions["reject"] += 1
                    rejected.add(uid)
            actions["accept"] += accepted
        if rule.accept_all:
            actions["accept"] = min(actions["accept"], 1)
        for credit in left:
            if rule.one_click_candidates and any(self._offers(h, credit, rule) for h in self.helps):
                actions["pick"] += 1
                continue
            likeliest = [uid for uid, _ in self.prediction.rank(credit.parts)[:CANDIDATES]]
            actions["select"] += len(credit.parts)
            actions["pick"] += (
                1 if credit.uid in likeliest else _pick(self.matcher.pyramid, credit.uid, rule)
            )
        actions["check"] += any(check(self.matcher, self.annotation, rejected))
        return actions

    def _offers(self, sentence: SentenceHelp, credit: Credit, rule: Rule) -> bool:
        proposed = {proposal.uid for proposal in sentence.proposals}
        return any(
            self._fitting([credit], Credit(guess.uid, (guess.span,)), rule)
            for guess in sentence.candidates
            if guess.uid not in proposed
        )

    def _fitting(self, wanted: list[Credit], offer: Credit, rule: Rule) -> Credit | None:
        fits = {
            credit: dice(self.prediction.words, credit.parts, offer.parts)
            for credit in wanted
            if credit.uid == offer.uid
        }
        best = max(fits, key=fits.__getitem__, default=None)
        return best if best and fits[best] >= rule.least_overlap else None


def dice(words: Words, first: Sequence[Part], second: Sequence[Part]) -> float:
    """Twice the words that two selections share, over the words of both."""
    one, other = (words.marked(parts, slice(0, len(words.terms))) for parts in (first, second))
    return 2 * sum(map(min, one, other)) / max(sum(one) + sum(other), 1)


def _pick(pyramid: Pyramid, uid: int, rule: Rule) -> int:
    listed = sorted(pyramid.scus, key=lambda scu: (-scu.weight, scu.label))
    return 1 if any(scu.uid == uid for scu in listed[: rule.in_view]) else rule.search
