import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.formats.names import peer_id, set_name, set_of_file, summary_name
from scoring.formats.score_table import read_scores, write_scores
from scoring.scores import Score
from tests.scoring.formats.packing import text_file, workbook

HEADER = "topic,peer,metric,value\n"
CLEAN = HEADER + "café,007,m,0.5\ncafé,b,m,1.077\n"
SCORES = [
    Score("café", "", None, "007", "system", "m", 0.5),
    Score("café", "", None, "b", "system", "m", 1.077),
]


@pytest.mark.parametrize(
    "file",
    [
        *(text_file("s.csv", CLEAN, e) for e in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        text_file("s.csv", CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n")),
        text_file("s.txt", CLEAN.replace(",", "\t").replace("\n", "\r")),
        text_file("s.csv", "Scores, final\n,,,\n" + CLEAN.replace("\n", "\n\n") + "café,c,m,N/A"),
        text_file("s.csv", CLEAN.replace(HEADER, " Topic ID , System,METRIC,Score,\n")),
        text_file(
            "s.jsonl",
            '{"Topic": "café", "peer": "007", "metric": "m", "value": 0.5}\n\n'
            '{"value": 1.077, "topic": "café", "peer": "b", "metric": "M"}',
        ),
        workbook(
            [["Scores"], [], HEADER.split(","), ["café", 7, "m", 0.5], ["café", "b", "m", 1.077]],
            {"B4": "000"},
        ),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(file):
    assert read_scores(file) == SCORES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("\0\1\2", "is not text"),
        (HEADER + "t,Bart,m,1\nu,bart,m,1", "line 3: the peer bart is also spelled Bart"),
        ("topic,engine,metric,value\n", "no column is headed peer.*this has: topic, engine"),
        ("topic,peer,metric,value,Value\n", "value is there twice"),
        (HEADER + "t,a,m,0,5", "line 2: the header has 4 cells, but this row has 5"),
        (HEADER + 't,a,m,"1,234"', "line 2: the value 1,234 could be a decimal"),
        ("topic;peer;metric;value\nt;a;m;0,5\nt;b;m;1.234", "line 3: the value 1.234 could be"),
        (HEADER + 't,"a,m,1\nt,b,m,2', "line 2: a quoted cell is not closed"),
        (HEADER + "t,a,m,high\n,a,m,1\nt,a,m,inf", "line 2.*\n.*line 3: the topic.*\n.*line 4"),
        ("topic,set,peer,metric,value\nD0801-A,B,1,m,1", "names another set"),
        ('{"topic": "t", "peer": "a", "metric": "m", "value": 1}\n{"topic"', "line 2: expected"),
    ],
)
def test_an_unclear_table_is_refused_with_its_line_and_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_scores(text_file("s.csv", text))


@given(
    st.text("=+-@'\";,a \n😀", min_size=1).map(str.strip).filter(bool),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_written_scores_hold_no_formula_and_read_back_the_same(peer, value):
    scores = [Score("t", "A", 100, peer, "baseline", "m", value, "X")]
    write_scores(scores, stream := io.StringIO())
    assert stream.getvalue().partition("t,A,100,")[2].lstrip('"')[0] not in "=+-@" or peer[0] == '"'
    assert read_scores(text_file("s.csv", stream.getvalue())) == scores


def test_nists_names_have_one_spelling_and_others_stay_intact():
    assert {set_name(name) for name in ("D0801A-A", "d0801a-a", "D0801-A")} == {("D0801", "A")}
    assert set_name("d04a") == set_name("D04") == ("D04", "")
    assert set_name("Delta-b") == ("Delta-b", "")
    assert [peer_id("01", "D0601"), peer_id("00", "D0801"), peer_id("007", "t")] == [
        "1",
        "0",
        "007",
    ]
    assert summary_name("100.D0601.M.250.A.01.pan") == ("D0601", "", 250, "A", "1", "100")
    assert summary_name("news.1.M.80.A.gpt-4.1.pan") == ("news.1", "", 80, "A", "gpt-4.1", "")
    assert summary_name("D0703-A.M.100.A.35.parsed") is None
    assert set_of_file("D0703-A-ACDJ.pyr") == ("D0703", "A")
    assert set_of_file("D0701-AGHI.pyr") == ("D0701", "")
