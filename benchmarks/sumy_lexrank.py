"""Run by benchmarks.baselines in sumy's environment: ranks each line's JSON list of sentences."""

import json
import re
import sys

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words


class Words:
    """Stands in for sumy's tokenizer, which has to download a sentence splitter."""

    def to_words(self, sentence):
        return re.findall(r"[^\W\d_](?:[^\W\d_]|['-])*", sentence)


def ranked(texts):
    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    best_first = []

    def keep(rated):
        best_first.extend(str(info.sentence) for info in rated)
        return rated

    summarizer(ObjectDocumentModel([Paragraph([Sentence(t, Words()) for t in texts])]), keep)
    return best_first


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(ranked(json.loads(line))))
