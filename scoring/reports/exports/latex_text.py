"""Any text as LaTeX source that every engine compiles, and about how wide it is set."""

import re
import textwrap
import unicodedata
from functools import cache

from scoring.reports.wording import printable

UNICODE = r"\providecommand{\unicodeor}[2]{\ifdefined\Umathchar#1\else#2\fi}"
"""XeLaTeX and LuaLaTeX get the character. Since pdfLaTeX would stop at it, that gets a stand-in."""

_GREEK = """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho
    varsigma sigma tau upsilon varphi chi psi omega"""
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_SIGNS = "leq geq neq approx pm times cdot infty to"
_MATH = {
    **{chr(code): name for code, name in enumerate(_GREEK.split(), ord("α")) if name != "-"},
    **dict(zip("ΓΔΘΛΞΠΣΥΦΨΩ", _CAPITALS.split(), strict=True)),
    **dict(zip("≤≥≠≈±×·∞→", _SIGNS.split(), strict=True)),
}
_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # After the end of a row these would be read as options of \\.
    **{sign: f"{{{sign}}}" for sign in "[*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r'\texttt{"}',
    "–": "--",
    "−": r"\ensuremath{-}",
    "\xa0": "~",
    **{sign: rf"\ensuremath{{\{name}}}" for sign, name in _MATH.items()},
    **{sign: sign for sign in "ßæÆœŒøØłŁı¡¿‘’“”—…§°²³"},
    # The default font encoding lacks these.
    **{
        sign: rf"\unicodeor{{{sign}}}{{{{\fontencoding{{T1}}\selectfont {sign}}}}}"
        for sign in "ąĄęĘįĮųŲðÐþÞđĐŋŊ«»„"
    },
}
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0326\u0327"
# In ems of Computer Modern at 10 points, rounded up.
_WIDTHS = {
    **dict.fromkeys(" il.,:;!'[]j-f", 0.335),
    **dict.fromkeys("()Irst", 0.4),
    **dict.fromkeys("0123456789aceogz/?*$–", 0.5),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("mM%#", 0.92),
    **dict.fromkeys("W—…æœÆŒ", 1.2),
}
_WIDE = 0.8
_STAND_IN = 5.4


def escape(text: str) -> str:
    # Hyphens in a row would be set as a dash.
    pieces = re.split("(?<=-)(?=-)", unicodedata.normalize("NFC", printable(text)))
    return "{}".join("".join(map(_source, piece)) for piece in pieces)


def flowing(text: str) -> str:
    """For a paragraph, in which a long name must be able to break."""
    words = (textwrap.wrap(word, 24, break_on_hyphens=False) for word in text.split())
    return " ".join(r"\allowbreak{}".join(map(escape, pieces)) for pieces in words)


def width(text: str) -> float:
    return sum(map(_width, text))


@cache
def _source(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isascii() or _is_accented(character):
        return character
    return rf"\unicodeor{{{character}}}{{[U+{ord(character):04X}]\allowbreak}}"


def _is_accented(character: str) -> bool:
    letter, *marks = list(unicodedata.normalize("NFD", character))
    known = character <= "ž" or character in "ȘșȚț"
    return known and letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS


@cache
def _width(character: str) -> float:
    if "[U+" in _source(character):
        return _STAND_IN
    return _WIDTHS.get(character, _WIDE)
