"""ROUGE-1.5.5's stemmer: WordNet's irregular forms, else its variant of Porter's algorithm."""

from functools import lru_cache

from scoring.rouge.wordlists import exceptions


def _endings(rules: str) -> dict[str, list[tuple[str, str]]]:
    """Rules `ending>replacement`, filed under their last two letters, the longest first."""
    table: dict[str, list[tuple[str, str]]] = {}
    parsed = [rule.partition(">")[::2] for rule in rules.split()]
    for ending, replacement in sorted(parsed, key=lambda rule: -len(rule[0])):
        table.setdefault(ending[-2:], []).append((ending, replacement))
    return table


_STEP_2 = _endings(
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e "
    "ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous "
    "aliti>al iviti>ive biliti>ble logi>log"
)
_STEP_3 = _endings("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_STEP_4 = _endings("al ance ence er ic able ible ant ement ou ism ate iti ous ive ize")
# Porter takes one ending off in step 4. ROUGE goes on to try these two sets on what is left.
_STEP_4_MENT = _endings("ment")
_STEP_4_ENT = _endings("ent sion>s tion>t")
_STEPS_2_TO_4 = ((_STEP_2, 1), (_STEP_3, 1), (_STEP_4, 2), (_STEP_4_MENT, 2), (_STEP_4_ENT, 2))
_LAST_TWO_LETTERS = frozenset(letters for rules, _ in _STEPS_2_TO_4 for letters in rules)
_KINDS = bytes(ord("v" if c in b"aeiou" else "y" if c == ord("y") else "c") for c in range(256))


@lru_cache(maxsize=1 << 17)
def stem(token: str) -> str:
    """The stem of a lower-case token, as under the flag `-m`."""
    return token if len(token) <= 3 else exceptions().get(token) or porter(token)


def stem_without_exceptions(token: str) -> str:
    """What the many installations of ROUGE-1.5.5 with an empty exception table give."""
    return token if len(token) <= 3 else porter(token)


def porter(word: str) -> str:
    if len(word) < 3:
        return word
    if word[-1] in "sdgy":
        word = _step_1(word)
    if word[-2:] in _LAST_TWO_LETTERS:
        word = _steps_2_to_4(word)
    return _step_5(word) if word[-1] in "el" else word


def _step_1(word: str) -> str:
    """Plurals, -ed and -ing, and a final y."""
    if word[-1] == "s":
        if word.endswith(("sses", "ies")):
            word = word[:-2]
        elif word[-2] != "s":
            word = word[:-1]
    if word.endswith(("ed", "ing")):
        word = _without_ed_or_ing(word)
    if word[-1] == "y" and "v" in _shape(word[:-1]):
        return word[:-1] + "i"
    return word


def _without_ed_or_ing(word: str) -> str:
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    base = word[: -2 if word[-1] == "d" else -3]
    shape = _shape(base)
    if "v" not in shape:
        return word
    if base.endswith(("at", "bl", "iz")):
        return base + "e"
    if base[-1] == base[-2:-1] and base[-1] not in "aeiouylsz":
        return base[:-1]
    return base + "e" if _is_short(base, shape) else base


def _steps_2_to_4(word: str) -> str:
    last_letters = word[-2:]
    for rules, least_measure in _STEPS_2_TO_4:
        if last_letters not in rules:
            continue
        for ending, replacement in rules[last_letters]:
            if word.endswith(ending):
                base = word.removesuffix(ending)
                # Only step 4 has measure 2, and there the s or t of -sion and -tion counts.
                if _measure(base + replacement if least_measure == 2 else base) >= least_measure:
                    word = base + replacement
                    last_letters = word[-2:]
                break
    return word


def _step_5(word: str) -> str:
    """A final e, and a final double l."""
    if word[-1] == "e":
        base = word[:-1]
        shape = _shape(base)
        if "vc" in shape and not _is_short(base, shape):
            word = base
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _shape(word: str) -> str:
    """A `v` for each vowel and a `c` for the rest. A y is a vowel after a consonant."""
    shape = word.encode("ascii", "replace").translate(_KINDS).decode()
    if "y" not in shape:
        return shape
    first, *rest = shape.split("y")
    pieces = [first]
    for piece in rest:
        pieces.append(("v" if pieces[-1].endswith("c") else "c") + piece)
    return "".join(pieces)


def _measure(word: str) -> int:
    """Porter's m."""
    return _shape(word).count("vc")


def _is_short(word: str, shape: str) -> bool:
    """Porter's m = 1 and *o: one syllable that ends like `hop`."""
    return shape.endswith("cvc") and shape.count("vc") == 1 and word[-1] not in "wxy"
