import re

import msgspec
import numpy as np
from django.http import QueryDict
from hypothesis import given
from hypothesis import strategies as st

from assessment.results import stored_tables
from assessment.results.display import drawings
from assessment.results.display.grid import Grid
from assessment.results.releases import snapshot
from assessment.results.releases.reading import Opened
from assessment.results.stored_tables import StoredTable
from scoring.reports import FORMATS, Dataset, run
from scoring.scores import Score


def ladder(peers):
    """Each peer is a little better than the next, so that there are many letters."""
    noise = np.random.default_rng(0)
    return Dataset(
        Score(f"t{topic}", "", None, f"p{peer}", "system", "m", noise.normal(-peer, 0.5))
        for peer in range(peers)
        for topic in range(8)
    )


def kept(table):
    packed = msgspec.msgpack.encode(StoredTable.of(table))
    return msgspec.msgpack.decode(packed, type=StoredTable).table()


def test_a_kept_table_gives_the_same_files():
    wanted = {"means": ("csv", "latex"), "overview": ("latex",), "pairs": ("csv", "notation")}
    for analysis, formats in wanted.items():
        (table,) = run(analysis, ladder(8))
        for name in formats:
            assert FORMATS[name].write([kept(table)]) == FORMATS[name].write([table])


def test_a_table_that_is_cut_says_so(monkeypatch):
    monkeypatch.setattr(stored_tables, "MOST_ROWS", 10)
    table = kept(run("pair-tests", ladder(8))[0])
    assert len(table.rows) == 10
    assert "the first 10 of 28 rows" in table.caption


def test_many_peers_come_in_pages_and_keep_their_letters():
    data = ladder(130)
    table = kept(run("means", data, {"method": "tukey"})[0])
    assert len(table.groups) > 52
    rows = Grid(table, 1, QueryDict("page1=2")).rows()
    letters = re.findall(r'visually-hidden">(.*?)<', rows)
    assert letters == [row["letters"] for row in table.records()[100:]]

    pairs = kept(run("pairs", data)[0])
    corner = Grid(pairs, 1, QueryDict("across1=2")).matrix()
    assert re.findall(r"<span>(.*?)<", corner) == pairs.pairs.peers[100:]
    assert corner.count("<td class=") == 100 * 30


@given(st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 12)), min_size=1))
def test_every_point_and_some_ticks_lie_within_the_plot(values):
    scale = drawings._padded(values, 60, 620)
    ticks = scale.ticks()
    assert 2 <= len({label for _, label in ticks}) == len(ticks) <= 7
    assert all(60 <= at <= 620 for at in [*map(scale, values), *(at for at, _ in ticks)])


def test_a_snapshot_of_the_first_format_stays_readable():
    """Stored releases look like this. Never change these values: add a new format instead."""
    span = {"start": 0, "end": 4, "model": 0}
    model = {"author": "A", "text": "Rain fell."}
    scu = {"uid": 1, "label": "It rained", "weight": 1, "contributors": [[span]]}
    case = {"topic": "T", "set": "", "words": None, "title": "", "models": [model]}
    case["pyramids"] = {"1": {"scus": [scu], "models": [model]}}
    reading = {"pyramid": "1", "text": "Wet, all day.", "hits": [{"uid": 1, "places": [[span]]}]}
    score = {"metric": "pyramid", "value": 1.0, "model": ""}
    summary = {"text": "Wet, all day.", "scores": [score], "readings": [reading]}
    shapes = msgspec.convert([case, summary], tuple[snapshot.CaseContent, snapshot.SummaryContent])
    (unit,) = Opened(1, "7", *shapes).annotated.assessments[0].scus
    assert (unit.spans[0].text, unit.contributors) == ("Wet,", ["Rain"])

    placing = {"metric": "m", "set": "", "words": None, "peer": "7", "n": 1, "mean": 1.0, "rank": 1}
    placing |= {"of": 2, "better": 0, "worse": 0, "provisional": False, "uneven": False}
    missed = {"case": "T", "words": None, "label": "Wind", "weight": 2, "missed_by": ["7"]}
    missed |= {"found_by_others": 1, "others": 1, "summary": 1}
    own = {"peer": "7", "name": "Run", "priority": 1, "kind": "system"}
    team = {"name": "Team", "runs": [own], "placings": [placing], "missed": [missed]}
    assert msgspec.convert(team, snapshot.TeamContent).placings[0].of == 2

    table = {"analysis": "means", "title": "Mean m", "sentence": "Level.", "notes": [], "n": 1}
    table |= {"signature": "s", "provisional": False, "metrics": ["m"], "parts": [["", None]]}
    table |= {"columns": [{"key": "peer", "label": "Peer", "kind": "peer", "group": ""}]}
    table |= {"rows": [["7"]], "complete": True, "chart": "", "groups": [["A", [0]]], "pairs": None}
    assert msgspec.convert(table, StoredTable).table().records() == [{"peer": "7"}]
