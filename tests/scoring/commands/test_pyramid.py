import csv
import io

import pytest

from scoring.commands.pyramid import main
from scoring.errors import InputError
from scoring.formats.ducview import write_annotation, write_pyramid
from scoring.formats.sacrerouge import annotation_line, pyramid_line
from tests.scoring.formats.test_ducview import PEER, PYRAMID


def rows(capsys, *paths):
    main(list(map(str, paths)))
    return list(csv.reader(io.StringIO(capsys.readouterr().out)))


def test_a_peer_scores_the_same_from_either_format(tmp_path, capsys):
    (tmp_path / "a.pan").write_bytes(write_annotation(PYRAMID, PEER))
    (tmp_path / "a.pyr").write_bytes(write_pyramid(PYRAMID))
    (tmp_path / "peers.jsonl").write_bytes(annotation_line("t", "7", PYRAMID, PEER))
    (tmp_path / "pyramids.jsonl").write_bytes(pyramid_line("t", PYRAMID))
    scores = [str(2 / 3), "1.0", "0.75", "1", "0"]
    assert rows(capsys, tmp_path) == [
        ["file", "modified", "original", "jackknifed", "scus", "repeats"],
        ["a.pan", *scores],
        ["peers.jsonl:t:7", *scores],
    ]


def test_the_160_human_scores_of_tac_2008_are_the_official_ones(data, capsys):
    official = {
        f"pyramids.jsonl:{row['topic']}-A:{row['peer']}": float(row["value"])
        for row in csv.DictReader((data / "tac2008/scores.csv").open())
        if row["metric"] == "pyramid-jk"
    }
    found = {row[0]: float(row[3]) for row in rows(capsys, data / "tac2008/pyramids.jsonl")[1:]}
    assert len(found) == 160
    assert {name: round(score, 3) for name, score in found.items()}.items() <= official.items()


def test_every_bad_file_is_named_and_nothing_is_printed(tmp_path, capsys):
    (tmp_path / "a.pan").write_text("")
    (tmp_path / "b.pan").write_bytes(write_annotation(PYRAMID, PEER))
    (tmp_path / "c.pan").write_text("<peerAnnotation>")
    with pytest.raises(InputError, match=r"a\.pan.*\n.*c\.pan"):
        main([str(tmp_path)])
    assert capsys.readouterr().out == ""
