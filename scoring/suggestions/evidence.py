"""The evidence that a passage expresses an SCU: the inputs of the matcher's networks."""

from collections.abc import Sequence

import numpy as np

from scoring.suggestions.bags import Bags, group_max, membership
from scoring.suggestions.knowledge import Knowledge
from scoring.suggestions.network import Features
from scoring.suggestions.words import Floats, Passage


def evidence(known: Knowledge, passages: Sequence[Passage]) -> Features:
    """Each feature is an array of passages by SCUs, or broadcasts to one."""
    bags = Bags.of(passages)
    columns = np.unique(bags.terms)
    present = bags.table(columns)
    direction = known.rare(bags).unit().table(columns)
    profiles = known.profiles.table(columns)
    judged = known.judged

    described = present @ known.descriptions.table(columns).T
    contributors = described[:, known.scus :]
    summed = contributors @ membership(known.contributor_scus, known.scus)
    in_pyramid = np.sign(known.described.table(columns))
    spans = present @ known.spans.table(columns).T
    features: Features = {
        "label covered": described[:, : known.scus],
        "best contributor covered": group_max(contributors, known.contributor_scus, known.scus),
        "mean contributor covered": summed / np.maximum(known.weights, 1),
        "content shared": np.log1p(present @ known.content.table(columns).T),
        "passage explained": known.rare(bags).shares().table(columns) @ in_pyramid.T,
        "context cosine": direction @ known.contexts.table(columns).T,
        "profile covered": present @ profiles.T,
        "profile cosine": direction @ known.profile_directions.table(columns).T,
        "best credited span covered": group_max(spans, judged.span_scus, known.scus),
        "passage length": np.log1p(bags.totals())[:, None],
        "SCU content": np.log1p(known.content.totals()),
        "SCU weight": known.weights,
        "few peers judged": (1 + judged.peers) ** -0.5,
        "few peers with SCU": 1 / (1 + judged.peers_with),
        "share of peers with SCU": (judged.peers_with + 0.1) / (judged.peers + 1),
        "generosity": known.generosity,
    }
    for name in ("content shared", "profile covered", "profile cosine"):
        values = np.asarray(features[name])
        features[f"{name}, behind the best SCU"] = values.max(1, keepdims=True, initial=0) - values

    similarity = direction @ known.sentence_directions.table(columns).T
    holders = known.sentences.table(columns)
    each = [
        _precedents(known, alike, holders[:, own] @ profiles[:, own].T, profiles[:, own].sum(1))
        for own, alike in zip(present > 0, similarity, strict=True)
    ]
    features["nearest sentence"] = similarity.max(1, keepdims=True, initial=0)
    return features | {name: np.array([row[name] for row in each]) for name in each[0]}


def _precedents(
    known: Knowledge, similarity: Floats, shared: Floats, covered: Floats
) -> dict[str, Floats]:
    """How the judged sentences that resemble one passage were decided, for each SCU.

    `covered` is how much of each profile the passage has, and `shared` how much of that each
    judged sentence has too.
    """
    judged, theirs = known.judged, known.profile_in_sentences
    # A refused sentence that had all that this passage has speaks against the SCU. A credited
    # one that had no more than this passage has speaks for it.
    against = shared / (covered + 0.02) * judged.refused
    in_favour = shared / (theirs + 0.02) * judged.credited
    same_level = np.exp(-np.minimum(np.square((theirs - covered) / 0.12), 20))
    alike = similarity[:, None]
    return {
        "nearest credited": (alike * judged.credited).max(0, initial=0),
        "nearest refused": (alike * judged.refused).max(0, initial=0),
        "nearest passed over": (alike * judged.passed_over).max(0, initial=0),
        "votes for": np.log(_sharpen(similarity) @ judged.credited + 0.05),
        "votes against": np.log(_sharpen(similarity) @ judged.refused + 0.05),
        "best precedent for": in_favour.max(0, initial=0),
        "best precedent against": against.max(0, initial=0),
        "precedents for": np.log1p(_sharpen(in_favour).sum(0)),
        "precedents against": np.log1p(_sharpen(against).sum(0)),
        "credited at this coverage": np.log((same_level * judged.credited).sum(0) + 0.2),
        "refused at this coverage": np.log((same_level * judged.refused).sum(0) + 0.2),
    }


def _sharpen(likeness: Floats) -> Floats:
    """The sixth power, so that only close likenesses count."""
    return np.square(likeness * likeness * likeness)


def presence_evidence(known: Knowledge, probabilities: Floats) -> Features:
    """From the probabilities of a summary's sentences, the evidence that it has each SCU."""
    best = probabilities.max(0)
    return {
        "best sentence": log_odds(best),
        "other sentences": np.log(probabilities.sum(0) - best + 0.02),
        "few peers judged": (1 + known.judged.peers) ** -0.5,
    }


def log_odds(probabilities: Floats) -> Floats:
    return np.log((probabilities + 1e-5) / (1 + 1e-5 - probabilities))
