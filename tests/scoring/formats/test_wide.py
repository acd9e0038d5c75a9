import io
import json

import openpyxl
import pytest

from scoring.errors import InputError
from scoring.formats.evaluation import Topic
from scoring.formats.files import File
from scoring.formats.importing import read_evaluation
from scoring.formats.importing.findings import Writer
from scoring.formats.score_table import read_scores
from tests.scoring.formats.packing import text_file, workbook

OUTPUTS = [
    ["Our outputs"],
    [],
    ["ID", "Question", "Story", "BART", "BART+", "Reference", "Notes", "Split"],
    [
        "007",
        "What sank?",
        "A long story.",
        "A ferry sank.",
        "A boat sank.",
        "The ferry sank.",
        "",
        "a",
    ],
    [
        "fire",
        "What burnt?",
        "Another one.",
        "A barn burnt.",
        "",
        "The barn burnt.",
        "ask again later",
        "b",
    ],
]


def read(text, name="table.csv", **options):
    return read_evaluation([text_file(name, text)], **options)


def values(scores):
    return {(score.topic, score.peer, score.metric): score.value for score in scores}


@pytest.mark.parametrize(
    "file", [workbook(OUTPUTS), text_file("table.csv", "\n".join(map(";".join, OUTPUTS)))]
)
def test_a_column_for_each_system_gives_summaries_topics_and_documents(file):
    got = read_evaluation([file])
    assert {(s.target.topic, s.peer, s.text, s.is_model) for s in got.summaries} == {
        ("007", "BART", "A ferry sank.", False),
        ("007", "BART+", "A boat sank.", False),
        ("007", "Reference", "The ferry sank.", True),
        ("fire", "BART", "A barn burnt.", False),
        ("fire", "Reference", "The barn burnt.", True),
    }
    assert got.topics == [Topic("007", "", "What sank?"), Topic("fire", "", "What burnt?")]
    assert [document.text for document in got.documents] == ["A long story.", "Another one."]
    assert got.report.lines()[1:] == [
        f"Read: ID as topic; Question as narrative; Story as source; BART, BART+ as summary "
        f"({file.name})",
        f"Passed over: the columns Notes, Split ({file.name})",
    ]


def test_a_prediction_beside_its_reference_is_by_the_peer_that_the_file_names():
    text = "渡轮在大雾中沉没，全员获救。"
    line = json.dumps({"id": 1, "prediction": text, "reference": text})
    got = read(line, "bart.jsonl")
    assert [(s.peer, s.kind) for s in got.summaries] == [("bart", "system"), ("reference", "human")]


def test_a_row_for_each_summary_under_unknown_headings_is_not_taken_for_columns_of_peers():
    rows = [f"ferry,system number {n},The ferry sank {n} times." for n in range(3)]
    with pytest.raises(InputError, match="no column is headed peer or text"):
        read("\n".join(["topic,Wer,Zusammenfassung", *rows]))


def test_a_column_for_each_metric_gives_scores_to_import_and_to_compare():
    text = "id;system;Judge;Length\nferry;bart;1,250;7\nfire;bart;0,5;n/a\n"
    expected = {
        ("ferry", "bart", "judge"): 1.25,
        ("ferry", "bart", "length"): 7,
        ("fire", "bart", "judge"): 0.5,
    }
    assert values(read(text).scores) == expected
    assert values(read_scores(text_file("table.csv", text))) == expected


def test_a_column_for_each_question_gives_ratings_where_the_assessor_is_named():
    got = read("topic,system,rater,Fluency,Overall quality\nferry,bart,r1,80,55\n")
    assert [rating[1:5] for rating in got.ratings] == [
        ("bart", "r1", "fluency", 80),
        ("bart", "r1", "overall-quality", 55),
    ]


def test_known_peers_settle_whether_headings_are_peers_or_metrics():
    text = "topic,one,two\nferry,0.1,0.2\n"
    as_peers = {("ferry", "one", "judge"): 0.1, ("ferry", "two", "judge"): 0.2}
    assert values(read(text, "judge.csv", known_peers=["one"]).scores) == as_peers
    assert values(read_scores(text_file("judge.csv", text))) == as_peers
    assert values(read(text, "bart.csv", known_peers=["BART"]).scores) == {
        ("ferry", "BART", "one"): 0.1,
        ("ferry", "BART", "two"): 0.2,
    }
    with pytest.raises(InputError, match="are one, two peers or metrics"):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,peer,m\n1,a,1\n2,a,2\n3,a,high\n", "line 4: the value 'high' is not a plain number"),
        ("id,peer,m,m\n1,a,1,2\n", "the column m is there twice"),
        (
            "id,a,b\n1,A ferry sank.,It sank, in the fog.\n"
            "2,A barn burnt.,It burnt down.\n3,A barn burnt.,It burnt down.",
            "line 2: .* needs quotes",
        ),
    ],
)
def test_a_bad_cell_or_column_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_row_of_averages_is_no_topic():
    text = "topic,bart,lead\nferry,1,2\nfire,3,4\nAverage,2,3\n"
    assert {score.topic for score in read_scores(text_file("judge.csv", text))} == {"ferry", "fire"}


def test_a_header_alone_is_refused_for_having_no_rows():
    with pytest.raises(InputError, match="no rows under its header"):
        read("topic,bart,lead\n\n")


def test_each_sheet_of_a_workbook_is_taken_or_named():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    judged = [["id", "BART", "BART+"], ["fire", 0.5, 0.25]]
    for title, rows in {"Outputs": OUTPUTS, "Judge": judged, "Plans": [["When", "Who"]]}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    got = read_evaluation([File("study.xlsx", stream.getvalue())])
    assert values(got.scores) == {("fire", "BART", "judge"): 0.5, ("fire", "BART+", "judge"): 0.25}
    unread = got.report.passed_over["sheets whose headings are those of no table"]
    assert unread == ["study.xlsx, sheet Plans"]


def test_a_question_is_the_same_however_its_accent_is_stored():
    got = read("topic,peer,question,value\nt,a,Clart\u00e9,1\nt,b,clarte\u0301,2\n")
    assert {rating.metric for rating in got.ratings} == {"clarté"}


def test_a_run_with_a_column_of_numbers_stays_a_run():
    got = read("topic,text,length\nferry,The ferry sank.,3\n", writer=Writer("bart"))
    assert ([summary.text for summary in got.summaries], got.scores) == (["The ferry sank."], [])
