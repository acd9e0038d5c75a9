import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.assessment.judging.workspace.acting import open_item

pytestmark = pytest.mark.browser
WORDS = ["bridge", "cafe\u0301", "גשר", "جسر", "𝒳𝒴", "😀", "👩‍👩‍👧", "12"]
SNAP = """async ([text, units]) => {
    const {Passage} = await import("/static/js/workspace/spans.js");
    const passage = new Passage(text), start = passage.fromUtf16(units);
    return passage.snap({start, end: start + 1}, false);
}"""


def test_any_letter_of_a_word_snaps_to_offsets_that_slice_that_word(visit, ratings):
    page = open_item(visit, ratings[0])
    pieces = st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", "\r\n", ", ", "\xa0"]))

    @given(st.lists(pieces, max_size=6), pieces, st.integers(0, 9))
    def holds(earlier, piece, letter):
        before, word = "".join(map("".join, earlier)), piece[0]
        units = len((before + word[: letter % len(word)]).encode("utf-16-le")) // 2
        span = page.evaluate(SNAP, [before + "".join(piece), units])
        assert span == {"start": len(before), "end": len(before + word)}

    holds()
