import pytest

from scoring.errors import InputError
from scoring.formats.evaluation import Target
from scoring.formats.importing import read_run
from tests.scoring.formats.packing import tarred, text_file, workbook, zipped

A, B = Target("D0801", "A", 2), Target("D0801", "B", 2)
TEXTS = {A: "It sank fast.", B: "Raised."}


@pytest.mark.parametrize(
    "upload",
    [
        zipped({"run/D0801-A": TEXTS[A], "run/d0801a-b.txt": TEXTS[B], "run/README": "Ours."}),
        tarred({"D0801-A.M.2.A.35": TEXTS[A] + "\r\n", "D0801A-B": TEXTS[B], "._D0801A-B": "x"}),
        text_file("run.csv", f"id;output\nD0801A-A;{TEXTS[A]}\nD0801-B;{TEXTS[B]}"),
        workbook([["Topic", "Set", "Text"], ["D0801", "a", TEXTS[A]], ["D0801", "b", TEXTS[B]]]),
    ],
)
def test_a_run_reads_the_same_in_every_form(upload):
    run = read_run([upload], [A, B])
    assert (run.summaries, run.over_the_limit()) == (TEXTS, {A: 3})


def test_a_run_for_several_limits_names_them():
    short, long = Target("ferry", "", 50), Target("ferry", "", 100)
    run = read_run([zipped({"50/ferry": "One.", "ferry.100.txt": "Two."})], [short, long])
    assert run.summaries == {short: "One.", long: "Two."}
    with pytest.raises(InputError, match="several word limits"):
        read_run([zipped({"ferry": "One."})], [short, long])


def test_every_missing_doubled_unknown_and_empty_summary_is_listed():
    upload = zipped({"D0801-A": " ", "D0801A-A": "Again.", "D0999-A": "What?", "notes": "Hm."})
    with pytest.raises(InputError) as raised:
        read_run([upload], [A, B])
    assert str(raised.value).splitlines() == [
        "upload.zip/D0801-A: the summary for D0801-A at 2 words is empty",
        "upload.zip/D0801A-A: a summary for D0801-A at 2 words is already in upload.zip/D0801-A",
        "upload.zip/D0999-A: the campaign asks for no summary of D0999-A",
        "upload.zip/notes: is not named after a document set, such as D0801-A",
        "the summary for D0801-B at 2 words is missing",
    ]


def test_a_summary_that_cannot_be_read_is_not_also_called_missing():
    run = zipped(
        {"ferry.txt": "The café’s ferry sank: né".encode()[:-1] + b"\n", "fire.txt": "Burnt."}
    )
    with pytest.raises(InputError) as refusal:
        read_run([run], [Target("ferry"), Target("fire")])
    [problem] = refusal.value.problems
    assert "a character is cut off" in problem.cause
