"""Themes: clusters of sentences that say much the same, and how they rank."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from scoring.baselines.analysis import Sentence
from scoring.baselines.multigen.similarity import similarities
from scoring.baselines.wordnet import Term, semantic_groups

THRESHOLD = 0.6
"""A sentence belongs in a theme if its mean similarity to the others is above this."""
MOST_PASSES = 20


class Theme(NamedTuple):
    sentences: list[Sentence]
    """The most central first."""
    similarity: float
    significance: float

    @property
    def size(self) -> int:
        """How many articles report it."""
        return len({sentence.article for sentence in self.sentences})


def find_themes(sentences: Sequence[Sentence]) -> list[Theme]:
    """Every sentence is in one theme, if only in its own."""
    similar = similarities(sentences, least=THRESHOLD / 2)
    chain_scores = lexical_chain_scores(sentences)
    themes = []
    for members in exchange_clusters(similar, THRESHOLD):
        if len(members) == 1:
            centrality = np.zeros(1)
        else:
            centrality = similar[members][:, members].sum(axis=1) / (len(members) - 1)
        by_centrality = [members[at] for at in np.argsort(-centrality.round(9), kind="stable")]
        themes.append(
            Theme(
                [sentences[number] for number in by_centrality],
                similarity=float(centrality.mean()),
                significance=sum(chain_scores[sentences[number]] for number in members),
            )
        )
    return themes


def exchange_clusters(similar: csr_array, threshold: float) -> list[list[int]]:
    """Späth's exchange method: moves one item at a time to the cluster where it adds most.

    What it maximizes is the sum, over the pairs inside clusters, of similarity less the threshold.
    """
    count = similar.shape[0]
    cluster_of = np.arange(count)
    sizes = np.ones(count, dtype=int)
    for _ in range(MOST_PASSES):
        before = cluster_of.copy()
        for item in range(count):
            row = slice(similar.indptr[item], similar.indptr[item + 1])
            sizes[cluster_of[item]] -= 1
            pull = np.bincount(cluster_of[similar.indices[row]], similar.data[row], minlength=count)
            gains = pull - threshold * sizes
            if gains.max() > gains[cluster_of[item]] + 1e-9:
                cluster_of[item] = gains.argmax()
            sizes[cluster_of[item]] += 1
        if (cluster_of == before).all():
            break
    clusters = defaultdict(list)
    for item, cluster in enumerate(cluster_of):
        clusters[cluster].append(item)
    return list(clusters.values())


def lexical_chain_scores(sentences: Sequence[Sentence]) -> dict[Sentence, float]:
    """Each sentence's share of the strength of its article's chains of related nouns.

    A chain's strength is its length times its homogeneity (Barzilay and Elhadad 1997), which comes
    to its number of occurrences less its number of different words.
    """
    articles: defaultdict[int, dict[Sentence, list[Term]]] = defaultdict(dict)
    for sentence in sentences:
        nouns = [term for term in sentence.terms if term.part_of_speech in ("NOUN", "PROPN")]
        articles[sentence.article][sentence] = nouns

    scores = {}
    for nouns_of in articles.values():
        counts = Counter(noun for nouns in nouns_of.values() for noun in nouns)
        chain_of = semantic_groups(counts)
        strength: Counter[Term] = Counter()
        for noun, count in counts.items():
            strength[chain_of[noun]] += count - 1
        total = strength.total() or 1
        for sentence, nouns in nouns_of.items():
            scores[sentence] = (
                sum(strength[chain] for chain in {chain_of[n] for n in nouns}) / total
            )
    return scores
