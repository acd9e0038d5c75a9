import csv
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from scoring.errors import InputError
from scoring.formats import spans
from scoring.formats.ducview import read_annotation, read_pyramid, write_annotation, write_pyramid
from scoring.formats.ducview.models import BY_HEADERS
from scoring.formats.files import File
from scoring.formats.names import summary_name
from scoring.pyramid.score import PyramidScorer
from scoring.pyramid.structure import SCU, Annotation, Contributor, Match, Model, Part, Pyramid

PYRAMID = Pyramid(
    (Model("A", "The ferry sank.\nAll lived."), Model("B", "A 😀 ferry went down.")),
    (
        SCU(5, "Sinking", (Contributor((Part(4, 14),)), Contributor((Part(4, 19, 1),), "loose"))),
        SCU(9, "Survival", (Contributor((Part(20, 25), Part(16, 19))),), "a <remark>"),
    ),
)
PEER = Annotation("😀 It sank.", (Match(5, (Contributor((Part(5, 9),)),)),))
PAN = write_annotation(PYRAMID, PEER).decode()


def read(source):
    return read_annotation(File("x.pan", source.encode()))


def with_expression(expression):
    tag = f"<startDocumentRegEx><![CDATA[{expression}]]></startDocumentRegEx>" if expression else ""
    return re.sub("<startDocumentRegEx>.*</startDocumentRegEx>", lambda _: tag, PAN)


@pytest.fixture(scope="module")
def official(data):
    return {path: read_annotation(File.read(path)) for path in sorted(data.rglob("*.pan"))}


def test_every_official_annotation_gives_the_official_score_count_and_repeats(data, official):
    expected, found = {}, {}
    for table in data.rglob("2007_modified_scores.txt"):
        for name, peer, score, scus, repeats, *_ in csv.reader(table.open(), delimiter="\t"):
            expected[name, peer.lstrip("0")] = (float(score), int(scus), int(repeats))
    for path, pan in official.items():
        scores = PyramidScorer.of(pan.pyramid).score_annotation(pan.annotation)
        key = path.name.partition(".")[0], summary_name(path.name).peer
        found[key] = (float(f"{scores.modified:.4f}"), scores.scus, scores.repeats)
    assert len(found) == 1019
    assert found == expected


def test_every_official_file_survives_export_valid_against_ducviews_dtd(data, official):
    dtd = etree.parse(next(iter(official))).docinfo.internalDTD
    for pan in official.values():
        written = write_annotation(pan.pyramid, pan.annotation, pan.model_names)
        dtd.assertValid(etree.fromstring(written))
        assert read_annotation(File("", written)) == replace(
            pan, repairs=read(written.decode()).repairs
        )
    for path in data.rglob("*.pyr"):
        pyramid = read_pyramid(File.read(path)).pyramid
        assert "".join(model.author for model in pyramid.models) == path.stem[-4:]
        assert not any("-----" in model.text or ".M." in model.text for model in pyramid.models)
        assert read_pyramid(File("", write_pyramid(pyramid))).pyramid == pyramid


def test_official_parts_point_at_the_words_of_their_labels(data):
    for path in data.rglob("*.pyr"):
        pyramid = read_pyramid(File.read(path)).pyramid
        parts = [part for scu in pyramid.scus for one in scu.contributors for part in one.parts]
        quoted = ["".join(pyramid.models[p.model].text[p.start : p.end].split()) for p in parts]
        assert quoted == [
            "".join(text.split()) for text in etree.parse(path).xpath("//part/@label")
        ]


def test_offsets_are_utf16_units_in_the_file_and_code_points_outside():
    assert 'label="sank" start="6" end="10"' in PAN
    assert (read(PAN).pyramid, read(PAN).annotation, read(PAN).repairs) == (PYRAMID, PEER, ())


@st.composite
def marked_texts(draw):
    pieces = st.sampled_from(["a", " ", "\n", "\r\n", "😀", "\x00", "\x0c", "&<", "-" * 17, "\x85"])
    before, after = ("".join(draw(st.lists(pieces, max_size=12))) for _ in range(2))
    marked = "x" + "".join(draw(st.lists(pieces, max_size=4))) + "y"
    return before + marked + after, len(before), len(before) + len(marked)


@given(st.lists(marked_texts(), min_size=1, max_size=4), st.text())
def test_spans_keep_their_words_whatever_the_text_holds(marked, label):
    def words(text, part):
        return text[part.start : part.end].replace("\x00", "\ufffd").split()

    parts = [Part(start, end, index) for index, (_, start, end) in enumerate(marked)]
    models = tuple(Model(f"m{index}", text) for index, (text, _, _) in enumerate(marked))
    pyramid = Pyramid(models, (SCU(1, label, tuple(Contributor((part,)) for part in parts)),))
    peer = Annotation(models[0].text, (Match(1, (Contributor((parts[0],)),)),))
    written = write_annotation(pyramid, peer)
    etree.fromstring(written, etree.XMLParser(dtd_validation=True))

    back = read_annotation(File("", written))
    assert back.repairs == ()
    again = [one.parts[0] for one in back.pyramid.scus[0].contributors]
    assert [words(back.pyramid.models[p.model].text, p) for p in again] == [
        words(models[p.model].text, p) for p in parts
    ]
    assert back.annotation.matches == peer.matches


@pytest.mark.parametrize(
    "offsets", ['start="7" end="11"', 'start="9" end="2"', 'start="99" end="99"']
)
def test_wrong_offsets_move_to_their_label(offsets):
    pan = read(PAN.replace('start="6" end="10"', offsets))
    assert (pan.annotation, pan.repairs) == (PEER, (spans.MOVED,))


def test_a_match_whose_label_is_absent_still_counts():
    pan = read(PAN.replace('label="sank" start', 'label="flew" start'))
    assert (pan.annotation, pan.repairs) == (PEER, (spans.NOT_FOUND,))


@pytest.mark.parametrize(
    "expression", ["", "(", r"(?:[\s\S]|[\s\S][\s\S]?)*(?<=Z)", "(?:a{60000}){60000}", "(?R)", "x*"]
)
def test_a_missing_broken_or_endless_expression_gives_way_to_the_headers(expression):
    pan = read(with_expression(expression))
    assert (pan.pyramid, pan.repairs) == (PYRAMID, (BY_HEADERS,))


def test_an_expression_may_match_only_the_name_in_a_header():
    assert read(with_expression(r"\n [AB]\n")).pyramid == PYRAMID


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("]>\n<peer", '<!ENTITY e "boom">]>\n<peer', "entities"),
        ("</annotation>", "", r"x.pan, line \d+: is not well-formed"),
        ('uid="9"', 'uid="5"', r"x.pan, line \d+: the SCU uid 5 is used twice"),
        ('start="6"', 'start="six"', "'six', not a whole number"),
        ("-----------------", "", "where its model summaries begin"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(PAN.replace(old, new))
