import json
import zipfile
from io import BytesIO

import pytest

from scoring.errors import InputError
from scoring.formats.files import File
from tests.assessment.exchange.pieces import bring, exported, file, named, scores

pytestmark = pytest.mark.django_db


def _scu(uid, label, start):
    part = {"start": start, "end": start + len(label), "text": label}
    return {"scu_id": uid, "label": label, "contributors": [{"label": label, "parts": [part]}]}


PYRAMID = file(
    "pyramid.jsonl",
    json.dumps(
        {
            "instance_id": "barn",
            "summaries": ["A barn burnt. No one was hurt."],
            "summarizer_ids": ["ref"],
            "scus": [_scu(1, "A barn burnt", 0), _scu(2, "No one was hurt", 14)],
        }
    ),
)


def line(peer, *uids, **more):
    scus = [{"scu_id": uid, "contributors": []} for uid in uids]
    about = {"instance_id": "barn", "summarizer_id": peer, "summary": "Fire, but no harm."}
    return json.dumps(about | {"scus": scus} | more)


FIRST = [line("bart", 1), line("lead", 2)]
SECOND = [line("bart", 1, 2), line("lead", 2)]


def judges(slug="news"):
    work = named(slug).assignments.filter(kind="match")
    return sorted(work.values_list("summary__peer__code", "assessor__name"))


def test_an_scu_that_is_present_without_a_span_counts_once():
    outcome = bring(PYRAMID, file("a.jsonl", line("bart", 1, 1), line("lead")))
    found = scores()
    assert (found["barn", "bart", "pyramid"], found["barn", "bart", "repeats"]) == (0.5, 0)
    assert found["barn", "lead", "pyramid"] == 0
    assert "without a span" in " ".join(outcome.read)


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ([file("ann.jsonl", *FIRST), file("bob.jsonl", *SECOND)], ["ann", "bob"]),
        ([file("one/a.jsonl", *FIRST), file("two/a.jsonl", *SECOND)], ["one/a", "two/a"]),
        ([file("by-Ann/a.jsonl", *FIRST), file("by-Bob/a.jsonl", *SECOND)], ["Ann", "Bob"]),
        (
            [
                file("a.jsonl", line("bart", 1, assessor="Ann"), line("lead", 2, assessor="Ann")),
                file("b.jsonl", line("bart", 1, 2, annotator=7), line("lead", 2, annotator=7)),
            ],
            ["Ann", "Assessor 7"],
        ),
    ],
)
def test_a_second_assessor_is_taken_also_where_both_agree(files, names):
    bring(PYRAMID, *files)
    assert judges() == [(peer, name) for peer in ("bart", "lead") for name in names]
    assert scores()["barn", "bart", "pyramid"] == 0.75
    assert not bring(PYRAMID, *files).changes_anything


@pytest.mark.parametrize(("name", "second"), [("bob.jsonl", "bob"), ("by-Bob/a.jsonl", "Bob")])
def test_a_second_assessor_may_come_in_a_later_import(name, second):
    bring(PYRAMID, file("a.jsonl", *FIRST))
    bring(file(name, *SECOND))
    names = sorted([second, "Unnamed assessor"])
    assert judges() == [(peer, name) for peer in ("bart", "lead") for name in names]
    assert not bring(file(name, *SECOND)).changes_anything


def test_the_same_file_with_other_annotations_is_refused_with_advice_that_works(tmp_path):
    bring(PYRAMID, file("a.jsonl", *FIRST))
    with pytest.raises(InputError, match="in a folder by-NAME and import the folder"):
        bring(file("a.jsonl", *SECOND))
    (tmp_path / "by-Bob").mkdir()
    (tmp_path / "by-Bob" / "a.jsonl").write_text("\n".join(SECOND))
    bring(tmp_path / "by-Bob")
    assert scores()["barn", "bart", "pyramid"] == 0.75


def test_a_file_for_each_run_is_one_assessors():
    bring(PYRAMID, file("bart.jsonl", FIRST[0]), file("lead.jsonl", FIRST[1]))
    assert {name for _, name in judges()} == {"Unnamed assessor"}


def test_the_advice_for_two_annotations_in_one_file_works():
    with pytest.raises(InputError, match='whose it is, with "assessor": "NAME"'):
        bring(PYRAMID, file("a.jsonl", FIRST[0], SECOND[0]))
    both = file("a.jsonl", line("bart", 1, assessor="Ann"), line("bart", 1, 2, assessor="Bob"))
    bring(PYRAMID, both)
    assert scores()["barn", "bart", "pyramid"] == 0.75


def test_the_export_keeps_two_assessors_apart():
    bring(PYRAMID, file("ann.jsonl", *FIRST), file("bob.jsonl", *SECOND))
    packed = zipfile.ZipFile(BytesIO(exported("sacrerouge")))
    names = "pyramids.jsonl", "pyramid-annotations.jsonl"
    bring(*(File(name, packed.read(name)) for name in names), slug="copy")
    assert judges("copy") == judges()
