"""spaCy's English parser, which the `nlp` extra brings. It is loaded on first use, once."""

from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from typing import TYPE_CHECKING

from scoring.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
INSTALL_COMMAND = f"pip install '.[nlp]' && python -m spacy download {MODEL}"


def available() -> bool:
    """Whether spaCy and its model are installed. Imports neither."""
    return all(find_spec(package) for package in ("spacy", MODEL))


def name() -> str:
    """The parser and its version, for signatures and cache keys: `en_core_web_sm-3.8.0`."""
    _require()
    return f"{MODEL}-{version(MODEL)}"


@cache
def load() -> "Language":
    """The whole pipeline. It is shared, so skip steps with `pipe(texts, disable=[...])`."""
    _require()
    import spacy

    return spacy.load(MODEL)


def _require() -> None:
    if not available():
        raise InputError(
            "This needs spaCy's English parser, which is not installed. "
            f"In Mastaba's folder, run: {INSTALL_COMMAND}"
        )
