"""From one text to its tokens: length limits, letters of every script, stop words, stems."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from scoring.rouge.options import Options
from scoring.rouge.stemmer import stem, stem_without_exceptions
from scoring.rouge.wordlists import stop_words

Text = str | bytes
"""A summary, one sentence a line. Bytes are UTF-8, or anything at all under `ascii`."""

_ASCII_LETTERS = bytes(c if bytes([c]).isalnum() else ord(" ") for c in range(256)).lower()
_ALL_LETTERS = _ASCII_LETTERS[:128] + bytes(range(128, 256))
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Soft hyphens and joiners stand inside words; the zero-width space stands between them.
_INVISIBLE = regex.compile(r"(?!\u200b)\p{Default_Ignorable_Code_Point}")
_SEPARATOR = regex.compile(r"[^\p{L}\p{N}\p{M}]\p{M}*")
_UNSPACED_CHARACTER = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Bopomofo}\p{Yi}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
    r"\p{Tai_Tham}\p{New_Tai_Lue}\p{Javanese}\p{Balinese}]\p{M}*"
)


def tokenize(text: Text, ascii: bool = False) -> list[str]:
    """The runs of letters and digits, in lower case. Scripts without spaces give characters."""
    return blank_separators(prepare(text, ascii), ascii).decode().split()


def prepare(text: Text, ascii: bool) -> bytes:
    """The text as bytes. Unless `ascii`, every byte above 127 is part of a lower-case token."""
    if ascii or text.isascii():
        return as_bytes(text)
    decoded = text if isinstance(text, str) else text.decode(errors="ignore")
    composed = unicodedata.normalize("NFC", decoded)
    return _NOT_ASCII.sub(lambda run: _fold(run[0]), composed).encode()


@lru_cache(maxsize=1 << 15)
def _fold(run: str) -> str:
    # Symbols go before NFKC, which would spell ™ as letters, and again after it, for ½.
    letters = _SEPARATOR.sub(" ", _INVISIBLE.sub("", run))
    folded = unicodedata.normalize("NFKC", letters).casefold().replace("i\u0307", "i")
    return _UNSPACED_CHARACTER.sub(r" \g<0> ", _SEPARATOR.sub(" ", folded))


def blank_separators(prepared: bytes, ascii: bool) -> bytes:
    """Lowers A to Z, and turns every byte that is no part of a token into a space."""
    return prepared.translate(_ASCII_LETTERS if ascii else _ALL_LETTERS)


def terms(tokens: Iterable[str], options: Options) -> list[str]:
    """What each token counts as: itself or its stem, or "" for a stop word that is removed."""
    if options.remove_stop_words:
        stopped = stop_words()
        tokens = ("" if token in stopped else token for token in tokens)
    if options.stem:
        tokens = map(stem if options.exceptions else stem_without_exceptions, tokens)
    return list(tokens)


def as_bytes(text: Text) -> bytes:
    return text.encode("utf-8", "replace") if isinstance(text, str) else text


def cut(texts: list[Text], options: Options) -> list[Text]:
    """Each text within the limit in words or bytes, if there is one."""
    limit = options.word_limit or options.byte_limit
    return [_cut(text, limit, bool(options.word_limit)) for text in texts] if limit else texts


def _cut(text: Text, left: int, in_words: bool) -> bytes:
    kept = []
    for line in as_bytes(text).split(b"\n"):
        if in_words:
            words = line.split()
            if words and line[:1].isspace():
                words.insert(0, b"")  # ROUGE-1.5.5 counts an indent as a word.
            kept.append(b" ".join(words[:left]))
            left -= len(words)
        else:
            kept.append(line[:left])
            left -= len(line)
        if left <= 0:
            break
    return b"\n".join(kept)


def cut_each_sentence(text: Text, byte_limit: int) -> bytes:
    """What ROUGE-L and W see under a byte limit: the original never adds the sentences up."""
    kept = []
    for line in as_bytes(text).split(b"\n"):
        kept.append(line[:byte_limit])
        if len(line) >= byte_limit:
            break
    return b"\n".join(kept)
