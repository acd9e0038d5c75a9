"""DEMS, the sentence extractor of McKeown et al. (2001), section 2.4."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from statistics import fmean

import numpy as np

from scoring.baselines.analysis import Sentence
from scoring.baselines.corpus import CorpusStatistics
from scoring.baselines.selection import Features
from scoring.baselines.wordnet import Term, semantic_groups

IDEAL_LENGTH = 20
PRONOUNS = frozenset(
    "i me my we us our you your he him his she her it its they them their this these those".split()  # noqa: SIM905
)
TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "sen", "rep", "gov", "judge", "president"})

# Printed by `python -m benchmarks.fit_worths`.
WEIGHTS = {
    "lead words": 0.04,
    "verb specificity": 0.01,
    "groups in the set": 0.03,
    "groups in the article": 0.01,
    "shared phrases": 0.162,
    "date": 0.01,
    "position": 0.029,
    "length": -0.014,
    "pronouns": -0.046,
    "names the subject": 0.01,
    "prominence of the name": 0.04,
    "names another person": -0.024,
}


def features(sentences: Sequence[Sentence], corpus: CorpusStatistics, subject: str) -> Features:
    """The four classes of features and, given the name of a subject, those for biographies."""
    return (
        _importance_of_words(sentences, corpus)
        | _semantic_groups(sentences)
        | {"shared phrases": shared_phrases(sentences)}
        | _date_and_position(sentences)
        | _length_and_pronouns(sentences)
        | (_biography(sentences, subject) if subject else {})
    )


def shared_phrases(sentences: Sequence[Sentence]) -> list[float]:
    """How many other articles use each sentence's phrases, for each word. Not in the paper."""
    held = [[phrase for phrase, stops in s.phrases.items() if stops < 2] for s in sentences]
    uses = {(phrase, s.article) for s, own in zip(sentences, held, strict=True) for phrase in own}
    articles_with = Counter(phrase for phrase, _ in uses)
    return [
        sum(articles_with[phrase] - 1 for phrase in own) / sentence.words
        for sentence, own in zip(sentences, held, strict=True)
    ]


def _importance_of_words(sentences: Sequence[Sentence], corpus: CorpusStatistics) -> Features:
    def specificity(sentence: Sentence) -> float:
        verbs = [lemma for lemma, tag in sentence.terms if tag == "VERB"]
        return fmean([corpus.verb_specificity.get(verb, 0) for verb in verbs] or [0])

    return {
        "lead words": [len(corpus.lead_words.intersection(s.terms)) / s.words for s in sentences],
        "verb specificity": [specificity(sentence) for sentence in sentences],
    }


def _semantic_groups(sentences: Sequence[Sentence]) -> Features:
    group_of = semantic_groups(Counter(term for s in sentences for term in s.terms))
    groups = [list(dict.fromkeys(group_of[term] for term in s.terms)) for s in sentences]
    in_article: defaultdict[int, Counter[Term]] = defaultdict(Counter)
    for sentence, own in zip(sentences, groups, strict=True):
        in_article[sentence.article].update(own)
    articles_with = Counter(group for counts in in_article.values() for group in counts)

    in_set, unique_points = [], []
    for sentence, own in zip(sentences, groups, strict=True):
        counts = in_article[sentence.article]
        in_set.append(sum(articles_with[group] for group in own) / sentence.words)
        unique_points.append(
            sum(np.log(counts[group]) / articles_with[group] for group in own) / sentence.words
        )
    return {"groups in the set": in_set, "groups in the article": unique_points}


def _date_and_position(sentences: Sequence[Sentence]) -> Features:
    first = min((sentence.day for sentence in sentences if sentence.day), default=date.min)
    return {
        "date": [((sentence.day or first) - first).days for sentence in sentences],
        "position": [sentence.prominence for sentence in sentences],
    }


def _length_and_pronouns(sentences: Sequence[Sentence]) -> Features:
    def pronouns(sentence: Sentence) -> float:
        # The earlier a pronoun stands, the likelier it is to point outside the sentence.
        tokens = sentence.parse
        found = (t for t in tokens if t.lower_ in PRONOUNS and t.pos_ != "PROPN")
        return sum(1 - token.i / len(tokens) for token in found)

    return {
        "length": [abs(sentence.words - IDEAL_LENGTH) for sentence in sentences],
        "pronouns": [pronouns(sentence) for sentence in sentences],
    }


def _biography(sentences: Sequence[Sentence], subject: str) -> Features:
    def prominence(sentence: Sentence) -> float:
        places = (token.i for token in sentence.parse if token.text == subject)
        return 1 - min(places, default=len(sentence.parse)) / len(sentence.parse)

    others = _people(sentences) - {subject}
    prominences = [prominence(sentence) for sentence in sentences]
    return {
        "names the subject": [value > 0 for value in prominences],
        "prominence of the name": prominences,
        "names another person": [any(t.text in others for t in s.parse) for s in sentences],
    }


def _people(sentences: Sequence[Sentence]) -> set[str]:
    """The last words of names that follow a title, or whose bearers say something."""
    return {
        token.text
        for sentence in sentences
        for token in sentence.parse
        if token.pos_ == "PROPN"
        and (
            (token.dep_ == "nsubj" and token.head.lemma_ in ("say", "tell"))
            or any(word.lower_.rstrip(".") in TITLES for word in token.lefts)
        )
    }
