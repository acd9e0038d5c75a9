"""NIST's baselines, which only copy openings. Articles come oldest first.

Each gives sentences; `summarize` cuts them at the word limit.
"""

from collections.abc import Sequence
from itertools import accumulate, zip_longest

from scoring.baselines.preprocessing import Article
from scoring.text import word_count


def lead(articles: Sequence[Article], words: int) -> list[str]:
    """As many whole sentences as fit, but at least one."""
    sentences = articles[-1].sentences
    fitting = sum(total <= words for total in accumulate(map(word_count, sentences)))
    return sentences[: max(fitting, 1)]


def lead_words(articles: Sequence[Article], words: int) -> list[str]:
    return articles[-1].sentences


def coverage(articles: Sequence[Article], words: int) -> list[str]:
    """All first sentences, then all second ones, and so on."""
    rounds = zip_longest(*(article.sentences for article in articles))
    return [sentence for turn in rounds for sentence in turn if sentence]


BASELINES = {"lead": lead, "lead-words": lead_words, "coverage": coverage}
