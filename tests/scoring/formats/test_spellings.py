"""Any table, saved in any spelling that is supported, reads back equal or is refused."""

import csv
import io
import json

import pyarrow
import pyarrow.parquet
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.formats.files import File
from scoring.formats.importing import read_evaluation
from scoring.formats.mapping.choices import Choices
from scoring.formats.tables import write_csv
from tests.scoring.formats.packing import workbook

HEADER = ["topic", "peer", "text", "assessor", "fluency"]
TEXTS = st.text("ab \"',;|\t\n=-é€😀{", min_size=1, max_size=12).map(str.strip).filter(bool)
IDS = st.sampled_from(["007", "7", "1.5", "a b", "x,y", 'q"', "Zürich", "topic", "1e3"])
TABLES = st.dictionaries(
    st.tuples(IDS, IDS),
    st.tuples(TEXTS, st.sampled_from([1, 2.5, 70, None])),
    min_size=1,
    max_size=5,
).map(lambda rows: [[*key, text, "ann", value] for key, (text, value) in rows.items()])


def exported(draw, header, rows):
    write_csv(stream := io.StringIO(), header, rows)
    return File("t.csv", stream.getvalue().encode())


def delimited(draw, header, rows):
    assume(not any(str(cell).startswith("'") for row in rows for cell in row))  # As exports escape.
    delimiter = draw(st.sampled_from(",;\t|"))
    writer = csv.writer(
        stream := io.StringIO(),
        delimiter=delimiter,
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        lineterminator=draw(st.sampled_from(["\n", "\r\n"])),
    )
    comma = delimiter == ";" and draw(st.booleans())
    rows = [
        [str(c).replace(".", ",") if comma and isinstance(c, float) else c for c in r] for r in rows
    ]
    above = draw(st.sampled_from([[], [["Our ratings"], []], [["Round", "two"], [""] * 5]]))
    writer.writerows([*above, header, *rows, *draw(st.sampled_from([[], [[]], [[""] * 5]]))])
    return File(
        "t.csv", stream.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    )


def in_json(draw, header, rows):
    records, escaped = [dict(zip(header, row, strict=True)) for row in rows], draw(st.booleans())
    if draw(st.booleans()):
        return File(
            "t.jsonl", "\n".join(json.dumps(it, ensure_ascii=escaped) for it in records).encode()
        )
    indent = draw(st.sampled_from([None, 1]))
    return File("t.json", json.dumps(records, ensure_ascii=escaped, indent=indent).encode())


def in_parquet(draw, header, rows):
    table = pyarrow.Table.from_pylist([dict(zip(header, row, strict=True)) for row in rows])
    pyarrow.parquet.write_table(table, stream := io.BytesIO())
    return File("t.parquet", stream.getvalue())


def in_workbook(draw, header, rows):
    return workbook([header, *rows])


SAVERS = [exported, delimited, delimited, delimited, in_json, in_parquet, in_workbook]


def check_a_table(rows, save, draw, refusals):
    order = draw(st.permutations(range(len(HEADER))))
    spell = draw(st.sampled_from([str, str.upper, str.title]))
    file = save(draw, [spell(HEADER[i]) for i in order], [[row[i] for i in order] for row in rows])
    try:
        got = read_evaluation([file], choices=Choices(["rating:fluency=fluency"]))
    except InputError as error:
        refusals.append(str(error))
        return
    assert {(it.target.topic, it.peer, it.text) for it in got.summaries} == {
        (*r[:3],) for r in rows
    }
    assert {(it.target.topic, it.peer, it.assessor, it.value) for it in got.ratings} == {
        (*row[:2], *row[3:]) for row in rows if row[4] is not None
    }


def test_any_table_reads_back_equal_or_is_refused():
    refusals, tried = [], []

    @settings(max_examples=150)
    @given(TABLES, st.sampled_from(SAVERS), st.data())
    def check(rows, save, data):
        check_a_table(rows, save, data.draw, refusals)
        tried.append(rows)

    check()
    # Only a text that a workbook takes for a formula is refused.
    assert all("formula" in cause for cause in refusals), refusals[:3]
    assert len(refusals) < len(tried) / 10
