import csv
import io
import json
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from assessment.campaigns import jobs
from assessment.campaigns.contents import live_summaries
from assessment.campaigns.models import Case, Peer, Phase, Role
from assessment.judging.models import Assignment
from assessment.judging.task import named
from assessment.kinds.pyramid.models import SCU
from assessment.results.models import Release, ReleasedSummary, ReleasedTables, ReleasedTeam
from assessment.results.releases import actions, anonymity
from assessment.results.releases.freezing import Freezer
from scoring.errors import InputError
from scoring.formats.ducview import read_annotation
from scoring.formats.files import File
from scoring.pyramid.score import PyramidScorer
from tests.cast import FACTS, assign, client_of, edit, make_campaign, member
from tests.documented_curl import json_answers, run_documented

PAGES, API = "/c/bridge/", "/api/campaigns/bridge/"
TEAM_PATHS = ["team-results/tables/", "team-results/summaries/", "team-results/archive/"]
NAMES = ["acme-gpt", "Acme flagship", "Rival laboratory"]
NEVER = ["RIVALTEXT", "PRIVATECOMMENT", "First assessor", "writer-smith", "Writer Smith"]
MODEL_WORDS = [FACTS[4], "MODELTEXT"]


@pytest.fixture
def secretive(judged, team_member):
    """Everything that could leak has a mark. Peer 1 is the team's, and peer 2 a rival's."""
    rival = judged.teams.create(name="Rival laboratory")
    judged.peers.filter(code="2").update(code="acme-gpt", name="Acme flagship", team=rival)
    judged.peers.filter(code="A").update(code="writer-smith", name="Writer Smith")
    for summary in live_summaries().filter(peer__campaign=judged).exclude(peer__code="1"):
        summary.text += " MODELTEXT" if summary.is_model else " RIVALTEXT"
        summary.save()
    for case in judged.cases.all():
        pyramid = case.pyramids.get()
        pyramid.model_texts[0]["author"] = "writer-smith"
        pyramid.save()
    for uid in FACTS:
        SCU.objects.filter(uid=uid).update(label=f"Fact {uid}", comment="PRIVATECOMMENT")
    for one in Assignment.objects.filter(kind="match", finished__isnull=False):
        for match in named(one.finished.entries, "match").values():
            match["comment"] = match["contributors"][0]["comment"] = "PRIVATECOMMENT"
        one.save()
    return judged


def release(campaign, **wishes):
    made = actions.make_release(campaign, confirm=True, **wishes)
    jobs.run_to_end(campaign)
    made.refresh_from_db()
    assert made.made_at, actions.failure(made)
    return made


def unzipped(client, query=""):
    content = client.get(f"{API}team-results/archive/{query}").getvalue()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def all_that_is_seen(client, query=""):
    pages = ["team-results/", *TEAM_PATHS[:2], *(f"{TEAM_PATHS[1]}{n}/" for n in (1, 2))]
    addresses = [PAGES + page for page in pages] + [API + page for page in pages[:3]]
    responses = [client.get(address + query) for address in addresses]
    assert {response.status_code for response in responses} == {200}
    files = unzipped(client, query)
    return "\n".join([*(response.text for response in responses), *files, *files.values()])


def test_before_a_release_a_team_gets_nothing_not_even_a_preview(secretive, team_member):
    client = client_of(team_member)
    release(secretive, preview=True, reveal_names=True, reveal_models=True)
    page = client.get(f"{PAGES}team-results/").text
    assert "have not been released yet" in page
    assert "Fact" not in page
    for address in [root + path for root in (PAGES, API) for path in TEAM_PATHS]:
        assert client.get(address).status_code == 403
        assert client.get(f"{address}?release=1").status_code == 404
    assert client.get(f"{API}releases/").json()["results"] == []
    secretive.refresh_from_db()
    assert secretive.phase != Phase.RELEASED


@pytest.mark.parametrize("names", [False, True])
@pytest.mark.parametrize("models", [False, True])
def test_a_team_sees_names_and_models_only_if_revealed(secretive, team_member, names, models):
    release(secretive, reveal_names=names, reveal_models=models)
    client = client_of(team_member)
    seen = all_that_is_seen(client) + client.get(f"{API}releases/").text
    assert "Fact 4" in seen
    assert [mark for mark in [*NEVER, NAMES[0]] if mark in seen] == []
    assert [mark in seen for mark in NAMES[1:]] == [names] * 2
    assert [mark in seen for mark in [*MODEL_WORDS, ".pan"]] == [models] * 3


def test_no_team_reaches_anothers_results(secretive, team_member, assessor, outsider):
    release(secretive)
    rival = secretive.teams.get(name="Rival laboratory")
    theirs = all_that_is_seen(client_of(member(secretive, "Rival", Role.TEAM, team=rival)))
    assert "RIVALTEXT" in theirs
    ours = client_of(team_member)
    for address in [
        root + path for root in (PAGES, API) for path in ["team-results/", *TEAM_PATHS]
    ]:
        assert ours.get(f"{address}?team={rival.pk}").status_code == 404
        assert client_of(assessor).get(address).status_code == 403
        assert client_of(outsider).get(address).status_code == 404
        for odd in ("release=0", "release=1e99", "team=%00", f"team={10**30}"):
            assert ours.get(f"{address}?{odd}").status_code == 400
    for number in (3, 10**30):
        assert ours.get(f"{PAGES}team-results/summaries/{number}/").status_code == 404
    assert ours.get(f"{PAGES}releases/").status_code == 403
    assert ours.get(f"{API}releases/1/").status_code == 403
    assert ours.post(f"{API}releases/", {"note": "x", "confirm": True}).status_code == 403


def test_the_archive_has_our_scores_hits_and_misses(secretive, team_member):
    release(secretive, reveal_models=True)
    files = unzipped(client_of(team_member))
    scores = list(csv.DictReader(io.StringIO(files["scores.csv"])))
    assert {row["peer"] for row in scores} == {"1"}
    assert [float(r["value"]) for r in scores if r["metric"] == "pyramid"] == [7 / 9] * 2
    first = json.loads(files["summaries.jsonl"].splitlines()[0])
    scus = first["assessments"][0]["scus"]
    assert [(s["weight"], s["hit"]) for s in scus] == [(4, True), (3, True), (2, False), (1, False)]
    assert scus[1]["spans"] == [{"start": 37, "end": 75, "text": FACTS[2]}]
    pan = read_annotation(File("x.pan", files["pan/1-1/T1-A.M.100.A.1.pan"].encode()))
    assert PyramidScorer.of(pan.pyramid).score_annotation(pan.annotation).modified == 7 / 9
    columns = [*scores[0], *files["tables.csv"].split("\n")[0].split(","), *first, *scus[0]]
    assert [column for column in columns if column not in files["README.txt"]] == []


def test_a_team_learns_its_rank_and_the_heavy_scus_that_it_misses(secretive, team_member):
    release(secretive)
    found = client_of(team_member).get(f"{API}team-results/").json()
    places = [
        (p["set"], p["rank"], p["of"]) for p in found["placings"] if p["metric"] == "pyramid-jk"
    ]
    assert places == [("A", 1, 3), ("B", 1, 3)]
    missed = [(m["label"], m["weight"], m["found_by_others"], m["others"]) for m in found["missed"]]
    assert missed == [("Fact 3", 2, 1, 2)] * 2 + [("Fact 4", 1, 0, 2)] * 2


def test_later_edits_change_nothing_until_a_correction(secretive, team_member):
    first = release(secretive)
    client = client_of(team_member)
    before = unzipped(client)
    work = secretive.assignments.filter(kind="match", summary__peer__code="1")
    edit(work.get(case__document_set__label="A"), {"match:1": None}, finish=True)
    SCU.objects.update(label="LATEREDIT")
    secretive.topics.update(title="LATEREDIT")
    assert "LATEREDIT" not in all_that_is_seen(client)

    with pytest.raises(InputError, match="needs a note"):
        release(secretive, note=" ")
    second = release(secretive, note="One match was wrong.")
    assert (second.number, second.aliases) == (2, first.aliases)
    assert unzipped(client, "?release=1") == before
    assert f"pyramid,{3 / 9}" in unzipped(client)["scores.csv"]
    assert "One match was wrong." in client.get(f"{PAGES}team-results/").text
    assert "has been corrected" in client.get(f"{PAGES}team-results/?release=1").text


def test_incomplete_results_need_a_confirmation_that_says_what_is_missing(
    judged, organizer, rate_all
):
    client = client_of(organizer)
    problems = client.post(f"{API}releases/").json()["problems"]
    assert problems[1:] == [
        "Not assigned: 14 summaries to rate.",
        "Scores are not up to date: the release will wait for 2 scoring steps.",
    ]
    assert "Release them anyway" in client.post(f"{PAGES}releases/").text
    unseen = client.post(f"{PAGES}releases/", {"confirmed": "yes"})
    assert "Confirm that you release them anyway" in unseen.text
    assert not Release.objects.exists()
    rate_all()
    assert len(client.post(f"{API}releases/").json()["problems"]) == 2
    jobs.run_to_end(judged)
    assert client.post(f"{API}releases/").status_code == 202
    assert "is not out yet" in client.post(f"{API}releases/").json()["detail"]
    jobs.run_to_end(judged)
    judged.refresh_from_db()
    assert judged.phase == Phase.RELEASED
    assert client.get(f"{API}releases/1/").json()["missing"] == []
    assert client.delete(f"{API}releases/1/").status_code == 400


def test_work_that_goes_missing_after_the_request_holds_the_release(
    scored, rate_all, second_assessor
):
    rate_all()
    actions.missing(scored)
    jobs.run_to_end(scored)
    made = actions.make_release(scored)
    assign("rate", scored.cases.first(), second_assessor, "1", slot=1)
    jobs.run_to_end(scored)
    assert not actions.published(scored).exists()
    with pytest.raises(InputError, match="1 summary to rate"):
        actions.publish(made)


def test_a_preview_shows_what_the_team_will_get_and_can_be_discarded(
    secretive, organizer, team_member
):
    client, team = client_of(organizer), secretive.teams.get(name="First team")
    release(secretive, preview=True)
    assert client.delete(f"{API}releases/1/").status_code == 204
    jobs.run_to_end(secretive)
    assert not any(rows.objects.exists() for rows in (Release, ReleasedSummary, ReleasedTables))

    made = release(secretive, preview=True)
    previewed = unzipped(client, f"?release=1&team={team.pk}")
    assert actions.missing_from(made) == ["Not assigned: 14 summaries to rate."]
    Case.touch(campaign=secretive)
    assert "have changed since" in client.post(f"{API}releases/1/publish/").json()["problems"][-1]
    assert client.post(f"{API}releases/1/publish/", {"confirm": True}).json()["published_at"]
    assert unzipped(client_of(team_member)) == previewed


def test_a_release_that_breaks_off_shows_nothing_and_starts_afresh(
    secretive, team_member, monkeypatch
):
    made = actions.make_release(secretive, confirm=True)
    with monkeypatch.context() as patch:
        patch.setattr(Freezer, "_tables", lambda *_: 1 / 0)
        jobs.run_to_end(secretive)
    assert "ZeroDivisionError" in actions.failure(made)
    assert client_of(team_member).get(f"{API}team-results/").status_code == 403
    jobs.retry(secretive.jobs.get(status="failed"))
    jobs.run_to_end(secretive)
    assert (ReleasedTeam.objects.count(), ReleasedSummary.objects.count()) == (2, 4)


def test_a_judgment_that_lands_while_freezing_is_in_both_score_and_matches(secretive, team_member):
    actions.make_release(secretive, confirm=True)
    while secretive.jobs.filter(status="pending").count() > 1:
        jobs.run_next()
    work = secretive.assignments.filter(kind="match", summary__peer__code="1")
    edit(work.get(case__document_set__label="A"), {"match:1": None}, finish=True)
    jobs.run_to_end(secretive)
    first = client_of(team_member).get(f"{API}team-results/summaries/").json()["results"][0]
    assert [scu["uid"] for scu in first["assessments"][0]["scus"] if scu["hit"]] == [2]
    assert {"metric": "pyramid", "value": 3 / 9, "model": ""} in first["scores"]


def test_an_uploaded_run_reaches_the_team_that_it_is_given_to(
    scored, organizer, team_member, outsider
):
    client, team, run = client_of(organizer), scored.teams.get(), scored.peers.get(code="2")
    assert "belong to no team" in client.get(f"{PAGES}releases/").text
    foreign = outsider.memberships.get().campaign
    for peer, owner in (
        (run, foreign.teams.create(name="Foreign")),
        (foreign.peers.get(code="2"), team),
        (scored.peers.get(code="A"), team),
    ):
        refused = client.post(f"{API}run-owners/", {"peer": peer.pk, "team": owner.pk})
        assert refused.status_code == 400
    for address in (f"{PAGES}run-owners/", f"{API}run-owners/"):
        given = {run.pk: team.pk, "peer": run.pk, "team": team.pk}
        assert client_of(team_member).post(address, given).status_code == 403
    assert "Saved" in client.post(f"{PAGES}run-owners/", {run.pk: team.pk}, follow=True).text
    made = release(scored, preview=True)
    assert "not out yet" in client.post(f"{PAGES}run-owners/", {run.pk: ""}).text
    actions.publish(made, confirm=True)
    runs = client_of(team_member).get(f"{API}team-results/").json()["runs"]
    assert [one["peer"] for one in runs] == ["1", "2"]


def test_a_release_without_scores_or_own_runs_still_has_pages(db):
    empty = make_campaign("bridge", topics=0)
    client = client_of(member(empty, "Team", Role.TEAM, team=empty.teams.create(name="Late")))
    release(empty)
    assert "no scores for runs of your team" in client.get(f"{PAGES}team-results/").text
    assert [client.get(PAGES + path).status_code for path in TEAM_PATHS] == [200] * 3
    assert unzipped(client)["summaries.jsonl"] == ""


def test_a_teams_queries_do_not_grow_with_the_campaign(db):
    counts = []
    for slug, topics in (("small", 1), ("large", 3)):
        campaign = make_campaign(slug, topics=topics)
        team = campaign.teams.create(name="Team")
        campaign.peers.filter(kind="system").update(team=team)
        client = client_of(member(campaign, slug, Role.TEAM, team=team))
        release(campaign)
        with CaptureQueriesContext(connection) as queries:
            for root in (f"/c/{slug}/", f"/api/campaigns/{slug}/"):
                for path in ("team-results/", *TEAM_PATHS[:2]):
                    assert client.get(root + path).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


CODES = st.one_of(st.integers(99, 110).map(str), st.text("AZaz-1", min_size=1, max_size=3))


@given(st.lists(CODES, unique=True), st.integers(0, 10))
def test_ids_are_distinct_stable_and_tell_nothing(codes, at_first):
    peers = [Peer(code=code) for code in codes]
    first = anonymity.aliases(peers[:at_first], {})
    second = anonymity.aliases(peers, first)
    assert first.items() <= second.items()
    assert len(set(second.values())) == len(codes)
    assert all(alias.isdigit() for alias in second.values())


def test_the_documented_curl_lines_fetch_results(
    secretive, team_member, organizer, live_server, transactional_db, tmp_path
):
    printed = run_documented("Release results", live_server.url, secretive, organizer, tmp_path)
    assert json_answers(printed)[-1]["number"] == 1
    jobs.run_to_end(secretive)
    printed = run_documented("Fetch results", live_server.url, secretive, team_member, tmp_path)
    standing, tables = json_answers(printed)
    assert standing["runs"][0]["peer"] == "1"
    assert tables["results"][0]["title"].startswith("Mean rouge-2")
    assert "rouge-2" in (tmp_path / "results" / "scores.csv").read_text()
    printed = run_documented("Analyse scores", live_server.url, secretive, organizer, tmp_path)
    assert "means" in [analysis["name"] for analysis in json_answers(printed)[0]["analyses"]]
    assert r"\begin{tabular}" in (tmp_path / "means.tex").read_text()
