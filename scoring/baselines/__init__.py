"""The built-in summarizers, which give a campaign fixed points. See docs/summarizers.md."""

from scoring.baselines.catalogue import SUMMARIZERS, Summarizer, learn_from, summarize

__all__ = ["SUMMARIZERS", "Summarizer", "learn_from", "summarize"]
