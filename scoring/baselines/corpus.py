"""What a corpus of news says about single words: DEMS's lead words and verb specificity."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from scoring.baselines.analysis import Sentence
from scoring.baselines.wordnet import Term

LEAD_SENTENCES = 3
"""Where a text marks no paragraphs, its lead ends after this many sentences."""


class CorpusStatistics(NamedTuple):
    lead_words: frozenset[Term]
    """Terms that are likelier in a first paragraph than in a whole article."""
    verb_specificity: dict[str, float]
    """For each verb, the chance that two of its uses have the same subject."""


def corpus_statistics(sentences: Iterable[Sentence]) -> CorpusStatistics:
    in_leads: Counter[Term] = Counter()
    anywhere: Counter[Term] = Counter()
    subjects: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        anywhere.update(sentence.terms)
        if sentence.paragraph == 0 and sentence.position < LEAD_SENTENCES:
            in_leads.update(sentence.terms)
        for subject, verb in sentence.subject_verbs:
            subjects[verb][subject] += 1

    lead_share = in_leads.total() / max(anywhere.total(), 1)
    return CorpusStatistics(
        frozenset(
            term
            for term, count in in_leads.items()
            if count > 1 and count / anywhere[term] > lead_share
        ),
        {verb: _chance_of_same(counts) for verb, counts in subjects.items() if counts.total() > 1},
    )


def _chance_of_same(counts: Counter[str]) -> float:
    return sum(n * (n - 1) for n in counts.values()) / (counts.total() * (counts.total() - 1))
