"""Columbia's DUC 2001 summarizers, from preprocessed articles to a summary."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from scoring.baselines import dems as extractor
from scoring.baselines.analysis import Sentence, analyse
from scoring.baselines.corpus import CorpusStatistics, corpus_statistics
from scoring.baselines.multigen import ranking
from scoring.baselines.multigen.fusion import fuse
from scoring.baselines.multigen.ordering import order
from scoring.baselines.multigen.themes import Theme, find_themes
from scoring.baselines.preprocessing import Article
from scoring.baselines.router import set_features
from scoring.baselines.selection import phrase_weights, select, worths
from scoring.baselines.trimming import trimmed
from scoring.baselines.vectors import Floats


class Request(NamedTuple):
    articles: tuple[Article, ...]
    words: int
    earlier: Sequence[Article]
    corpus: CorpusStatistics | None


def columbia(request: Request) -> list[str]:
    return SYSTEMS[set_features(request.articles).choice](request)


def dems(request: Request, subject: str = "") -> list[str]:
    sentences = analyse(request.articles)
    corpus = request.corpus or corpus_statistics(sentences)
    candidates = statements(request.articles)
    worth = worths(extractor.features(candidates, corpus, subject), extractor.WEIGHTS)
    texts = [trimmed(sentence.parse) for sentence in candidates]
    return [texts[number] for number in sorted(_choose(texts, worth, request))]


def dems_biography(request: Request) -> list[str]:
    return dems(request, subject=set_features(request.articles).name)


def multigen(request: Request) -> list[str]:
    themes, texts = fused_themes(request.articles)
    worth = worths(ranking.features(themes), ranking.WEIGHTS)
    chosen = _choose(texts, worth, request)
    return [texts[chosen[at]] for at in order([themes[number] for number in chosen])]


def _choose(texts: Sequence[str], worth: Floats, request: Request) -> list[int]:
    weights = phrase_weights(analyse(request.articles))
    return select(texts, worth, weights, request.words, request.earlier)


def statements(articles: tuple[Article, ...]) -> Sequence[Sentence]:
    """The sentences that can stand in a summary, or all of them if none can."""
    sentences = analyse(articles)
    return [sentence for sentence in sentences if sentence.is_statement] or sentences


@lru_cache(maxsize=1)
def fused_themes(articles: tuple[Article, ...]) -> tuple[list[Theme], list[str]]:
    themes = find_themes(statements(articles))
    return themes, [fuse(theme.sentences) for theme in themes]


SYSTEMS: dict[str, Callable[[Request], list[str]]] = {
    "columbia": columbia,
    "dems": dems,
    "dems-biography": dems_biography,
    "multigen": multigen,
}
