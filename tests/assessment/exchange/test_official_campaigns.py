"""NIST's evaluations, imported and scored, against NIST's own results."""

import re
from collections import Counter, defaultdict
from statistics import fmean

import pytest
from django.core.management import call_command

from assessment.campaigns.models import Summary
from assessment.campaigns.protocol import PRESETS
from assessment.judging import counted
from assessment.kinds.pyramid import versions
from assessment.kinds.pyramid.models import Pyramid
from scoring.formats.files import File
from tests.assessment.exchange.pieces import bring, exported, named, scores, table

pytestmark = pytest.mark.django_db


def nist_rows(path):
    return [line.split() for line in path.read_text().splitlines() if line.startswith("D07")]


def of_metric(found, metric):
    return {key[:2]: value for key, value in found.items() if key[2] == metric}


def assert_official_judgments(found, folder, count):
    official = {(r[0], r[1]): float(r[2]) for r in nist_rows(folder / "2007_modified_scores.txt")}
    assert len(official) == count
    assert {key: round(v, 4) for key, v in of_metric(found, "pyramid").items()} == official
    rated = {(r[0], r[3]): float(r[4]) for r in nist_rows(folder / "2007_content.table")}
    assert of_metric(found, "content-responsiveness") == rated


def pyramid_work(slug):
    annotations = versions.matched(counted.counted(named(slug), "match"))
    pyramids = Pyramid.objects.filter(case__campaign__slug=slug, state="current")
    work = named(slug).assignments.exclude(kind="rate")
    place = ("topic__code", "case__document_set__label", "summary__peer__code", "assessor__name")
    whose = {pk: tuple(rest) for pk, *rest in work.values_list("pk", *place)}
    return (
        {(str(row.case.document_set), row.plain()) for row in pyramids},
        {(whose[each.judgment.pk], each.plain()) for each in annotations},
        set(whose.values()),
    )


def assert_pyramids_survive_an_export(slug, found):
    bring(File("pyramids.zip", exported("pyramids", slug)), slug="again")
    assert pyramid_work("again") == pyramid_work(slug)
    again = scores("again")
    for metric in ("pyramid", "pyramid-jk"):
        assert of_metric(again, metric) == of_metric(found, metric)


def test_the_duc_2007_update_task_scores_as_at_nist(data, capsys):
    folder = data / "duc2007-update/updateEval"
    call_command("import", "duc07", str(folder.parent))
    assert "D0743-C, peer 43: NIST's content-responsiveness is -1" in capsys.readouterr().err
    call_command("export", "duc07", "scores")
    printed = capsys.readouterr().out
    assert printed.startswith("topic,set,words,peer,kind,metric,value\nD0703,A,100,")
    assert printed == exported("scores", "duc07").decode()

    found = scores("duc07")
    assert_official_judgments(found, folder / "Pyramid/scoring", 720)
    rated = {(r[0], r[3]): float(r[4]) for r in nist_rows(folder / "Responsiveness/content.table")}
    assert len(rated) == 840
    assert of_metric(found, "content-responsiveness") == rated
    assert named("duc07").assignments.exclude(flag="").get().summary.peer.code == "43"

    lines = defaultdict(list)
    pattern = r"^(\S+) (ROUGE-2|ROUGE-SU4) Eval (D07\d\d-[ABC])\S* R:(\S+)"
    official = (folder / "ROUGE/rougejk.m.out").read_text()
    for peer, metric, name, recall in re.findall(pattern, official, re.MULTILINE):
        lines[name, peer, metric.lower()].append(float(recall))
    assert len(lines) == 2 * 840
    means = {key: fmean(values) for key, values in lines.items()}
    # NIST prints five decimals.
    assert {key: found[key] for key in means} == pytest.approx(means, abs=5.1e-6)

    assert (
        named("duc07").peers.get(code="A").author
        == named("duc07").topics.get(code="D0703").developer
    )
    assert not bring(folder.parent, slug="duc07").changes_anything
    assert_pyramids_survive_an_export("duc07", found)


def test_the_duc_2007_main_task_scores_as_at_nist(data):
    folder = data / "duc2007-main/mainPyramidEval/scoring"
    bring(data / "duc2007-main")
    found = scores()
    assert_official_judgments(found, folder, 299)
    assert named().protocol == PRESETS["duc2005"].protocol
    [quality] = folder.glob("*linguistic*.table")
    questions = named().protocol.questions
    official = {
        (r[0], r[3], questions[int(r[4]) - 1].metric): int(r[5]) for r in nist_rows(quality)
    }
    assert {key: found[key] for key in official} == official
    assert_pyramids_survive_an_export("news", found)


def test_duc_2001_has_four_limits_and_one_model_in_whatever_order_it_comes(data):
    folder = data / "duc2001"
    for part in ("duplicate.summaries", "original.summaries", "docs"):
        bring(folder / part)
    assert named().protocol == PRESETS["duc2001"].protocol
    assert named().cases.count() == 4 * 30
    assert not named().cases.filter(document_set__documents=None).exists()
    of_one = Summary.objects.filter(case__document_set__topic__code="D04", case__words=50)
    assert dict(of_one.values_list("peer__code", "is_model")) == {"A": True, "B": False, "F": False}
    assert sum(len(row["text"].split()) > int(row["words"]) for row in table("summaries")) == 170
    assert not bring(folder).changes_anything


def test_the_scores_of_tac_2008_stay_apart_from_those_computed_here(data):
    outcome = bring(data / "tac2008")
    assert "pyramid is outside-pyramid" in " ".join(outcome.notes)
    assert named().protocol == PRESETS["tac2008"].protocol
    found = scores()
    counts = Counter(metric for _, _, metric in found)
    assert sum(n for metric, n in counts.items() if metric.startswith("outside-")) == 8736
    assert (counts["pyramid"], counts["pyramid-jk"], counts["rouge-2"]) == (0, 160, 2976)
    assert_pyramids_survive_an_export("news", found)
