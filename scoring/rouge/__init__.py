"""ROUGE-N, L, W, S and SU, equal to ROUGE-1.5.5 to the last digit. See docs/rouge.md."""

from scoring.rouge.api import COMMON_METRICS, TAC_METRICS, score, score_batch, score_set, score_sets
from scoring.rouge.options import Options, signature
from scoring.rouge.pooling import Overlap
from scoring.rouge.stemmer import stem
from scoring.rouge.words import tokenize

__all__ = [
    "COMMON_METRICS",
    "TAC_METRICS",
    "Options",
    "Overlap",
    "score",
    "score_batch",
    "score_set",
    "score_sets",
    "signature",
    "stem",
    "tokenize",
]
