import csv
import io

import pytest

from scoring.commands.coverage import main
from scoring.errors import InputError

HEADER = "topic,set,words,peer,model,peer_units,model_unit,grade,matched,cohesion\n"
ROWS = """\
t1,,50,L,A,4,1,4,1 2,3
t1,,50,L,A,4,2,0,,
t1,,100,L,A,1,1,2,1,1
t1,,100,L,A,1,2,1,1,1
t1,,100,L,A,1,3,,,1
"""


@pytest.fixture
def printed(tmp_path, capsys):
    def run(rows, *arguments):
        (tmp_path / "grades.csv").write_text(HEADER + rows)
        main([str(tmp_path / "grades.csv"), *arguments])
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return run


def test_each_graded_pair_gets_its_scores(printed):
    rows = printed(ROWS, "--words", "50")
    assert list(rows[0].values()) == ["t1", "", "50", "L", "system", "precision", "0.5", "A"]
    values = {row["metric"]: float(row["value"]) for row in rows}
    assert (values["recall-4"], values["degree-of-match"], values["cohesion"]) == (0.5, 2, 3)


def test_by_peer_pools_summaries_for_macro_and_units_for_micro(printed):
    rows = {row["metric"]: (row["macro"], row["micro"]) for row in printed(ROWS, "--by-peer")}
    assert rows["precision"] == ("0.75", "0.6")
    assert rows["degree-of-match"] == ("1.5", "1.4")
    assert rows["cohesion"] == ("2.0", "")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("4,3,2,,", "grade 2 needs at least one matched"),
        ("4,3,0,1,", "matched peer units need a grade"),
        ("4,3,1,5,", "there is no peer unit 5"),
        ("4,3,1,1-2,", "matched must be unit numbers"),
        ("4,2,0,,", "model unit 2 is graded twice"),
        ("5,3,0,,", "peer_units is 5 here, but 4"),
        ("4,3,0,,2", "cohesion is 2 here, but 3"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(printed, row, cause):
    with pytest.raises(InputError, match=f"grades.csv, line 7: {cause}"):
        printed(f"{ROWS}t1,,50,L,A,{row}\n")
