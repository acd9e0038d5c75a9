import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.text import Utf16Offsets, cut_to_words, sentence_spans, word_count

PROSE = st.text(st.sampled_from([*"aB. \n\r\"'`?1-(😀é。\x85"]), max_size=80) | st.text()


def sentences(text, language="en"):
    return [" ".join(text[start:end].split()) for start, end in sentence_spans(text, language)]


@given(PROSE, st.integers(0, 12))
def test_a_cut_keeps_the_first_words_and_their_spacing(text, limit):
    cut = cut_to_words(text, limit)
    assert text.startswith(cut)
    assert cut.split() == text.split()[:limit]
    assert word_count(cut) == min(limit, word_count(text))


@given(PROSE)
def test_sentences_are_trimmed_in_order_and_hold_everything(text):
    pieces = [text[start:end] for start, end in sentence_spans(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


STORY = [
    "The ferry to Port Ansel sank on Jan. 5, and Mr. Dale of the U.S. Coast Guard saw it.",
    '"We were lucky.',
    'All were saved," he said.',
    '"Why so late?" asked one of the 3.5 thousand islanders.',
    "``It was the fog.''",
    "Sen. Vale, D-N.J., wants an inquiry.",
]


@pytest.mark.parametrize("width", range(40, 100, 3))
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapping_does_not_change_the_sentences(width, newline):
    assert sentences(newline.join(textwrap.wrap(" ".join(STORY), width))) == STORY


@pytest.mark.parametrize(
    "lines",
    [
        ["He moved to the U.S.", "Farmers followed.", "Storm hits coast", "It passed.", "Then it"],
        ["- ferry sinks", "- all saved", "- inquiry opens"],
        ["1. The ferry sank.", "2. All were saved."],
        ["Ferry sinks", "All were saved by a trawler that passed the island at dawn."],
    ],
)
def test_a_sentence_on_each_line_stays_so(lines):
    assert sentences("\n".join(lines)) == lines


def test_other_languages_are_split_by_their_own_rules():
    assert sentences("船沉了。大家得救了！", "zh") == ["船沉了。", "大家得救了！"]
    assert len(sentences("Sie sank am 3. Mai. Alle leben.", "de-AT")) == 2


@given(PROSE)
def test_offsets_convert_to_utf16_and_back(text):
    offsets = Utf16Offsets(text)
    for point in range(len(text) + 1):
        unit = len(text[:point].encode("utf-16-le")) // 2
        assert (offsets.to_utf16(point), offsets.from_utf16(unit)) == (unit, point)


@pytest.mark.parametrize(
    ("text", "count", "first_two"),
    [
        ("“大桥”关闭。", 4, "“大桥”"),
        ("BBC说 it's shut", 4, "BBC说"),
        ("橋がとじた", 5, "橋が"),
        ("ปิดแล้ว", 5, "ปิด"),
        ("다리가 오늘 닫혔다", 3, "다리가 오늘"),
    ],
)
def test_each_character_of_a_script_without_spaces_counts_as_a_word(text, count, first_two):
    assert (word_count(text), cut_to_words(text, 2)) == (count, first_two)
