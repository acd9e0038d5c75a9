"""The word lists of ROUGE-1.5.5. Their sources and licences are in data/NOTICE."""

from functools import cache
from pathlib import Path

_DATA = Path(__file__).parent / "data"


@cache
def stop_words() -> frozenset[str]:
    return frozenset((_DATA / "stop-words.txt").read_text("ascii").split())


@cache
def exceptions() -> dict[str, str]:
    """WordNet's irregular forms, each with its base form: `took` gives `take`."""
    words = (_DATA / "irregular-forms.txt").read_text("ascii").split()
    return dict(zip(words[::2], words[1::2], strict=True))
