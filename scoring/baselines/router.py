"""The router of McKeown et al. (2001), section 2.2: which summarizer suits a set of articles."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from scoring.baselines.preprocessing import Article
from scoring.rouge.wordlists import stop_words

SINGLE_EVENT_DAYS = 80
SINGLE_EVENT_SAME_DAY = 0.5
BIOGRAPHY_PRONOUNS = 0.018
BIOGRAPHY_NAME = 0.012
PERSONAL_PRONOUNS = frozenset({"he", "she", "his", "her", "him"})


class SetFeatures(NamedTuple):
    days: int | None
    """From the first publication to the last; None unless most articles are dated."""
    same_day: float
    """The largest share of the articles that came out on one day."""
    pronouns: float
    name: str
    """The most frequent capitalized word."""
    name_frequency: float

    @property
    def is_single_event(self) -> bool:
        return self.days is not None and (
            self.days < SINGLE_EVENT_DAYS or self.same_day > SINGLE_EVENT_SAME_DAY
        )

    @property
    def is_biography(self) -> bool:
        return self.pronouns > BIOGRAPHY_PRONOUNS and self.name_frequency > BIOGRAPHY_NAME

    @property
    def choice(self) -> str:
        if self.is_single_event:
            return "multigen"
        return "dems-biography" if self.is_biography else "dems"

    def explanation(self) -> str:
        span = "unknown: too few dates" if self.days is None else f"{self.days} days"
        return (
            f"Time span: {span} (one event if under {SINGLE_EVENT_DAYS})\n"
            f"Published on one day: {self.same_day:.0%} "
            f"(one event if over {SINGLE_EVENT_SAME_DAY:.0%})\n"
            f"Personal pronouns: {self.pronouns:.4f} of words "
            f"(a biography needs over {BIOGRAPHY_PRONOUNS})\n"
            f"Commonest capitalized word: {self.name or 'none'}, "
            f"{self.name_frequency:.4f} of words (a biography needs over {BIOGRAPHY_NAME})\n"
            f"Choice: {self.choice}"
        )


def set_features(articles: Sequence[Article]) -> SetFeatures:
    days = Counter(article.day for article in articles if article.day)
    text = " ".join(sentence for article in articles for sentence in article.sentences)
    words = Counter(regex.findall(r"\w+", text))
    names = (word for word, _ in words.most_common() if _may_be_a_name(word))
    name = next(names, "")
    total = words.total() or 1
    return SetFeatures(
        days=(max(days) - min(days)).days if days.total() * 2 > len(articles) else None,
        same_day=max(days.values(), default=0) / len(articles),
        pronouns=sum(n for word, n in words.items() if word.lower() in PERSONAL_PRONOUNS) / total,
        name=name,
        name_frequency=words[name] / total,
    )


def _may_be_a_name(word: str) -> bool:
    return word[0].isupper() and len(word) > 1 and word.lower() not in stop_words()
