"""Six pretend summarizers. Each extracts a known mix of useful and idle sentences."""

import random
from typing import NamedTuple

from assessment.demo.stories import Episode, unmark
from scoring.text import word_count

WORD_LIMIT = 60


class System(NamedTuple):
    code: str
    name: str
    useful: int
    """How many of its sentences carry an SCU."""
    error: float
    """How far it misjudges a sentence's weight."""
    readability: int

    def summarize(self, episode: Episode) -> str:
        """With the markup, from which the demo takes its judgments."""
        chance = random.Random(self.code + episode.sentences[0])
        ranked = sorted(
            episode.sentences, key=lambda s: -episode.weight(s) + chance.gauss(0, self.error)
        )
        useful = [sentence for sentence in ranked if episode.weight(sentence)]
        idle = [sentence for sentence in ranked if not episode.weight(sentence)]
        chosen: list[str] = []
        for sentence in useful[: self.useful] + idle:
            if word_count(unmark(" ".join([*chosen, sentence])).text) <= WORD_LIMIT:
                chosen.append(sentence)
        if self.readability > 2:
            chosen.sort(key=episode.sentences.index)
        else:
            chance.shuffle(chosen)
        return "\n".join(chosen)


SYSTEMS = [
    System("4", "Careful extractor", useful=6, error=0.3, readability=4),
    System("2", "Centroid", useful=4, error=1, readability=4),
    System("6", "Keyword ranker", useful=3, error=1.5, readability=3),
    System("1", "Graph walk", useful=2, error=2, readability=3),
    System("5", "Hasty extractor", useful=2, error=6, readability=2),
    System("3", "Random sentences", useful=1, error=20, readability=1),
]
