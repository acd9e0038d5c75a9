"""One campaign, from the owner's link to the team's scores, on a real server with its worker."""

import csv
import io
import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.assessment.judging.workspace.acting import drag, pick, press, text_named
from tests.cast import FACTS, FILLER, MODELS, PASSWORD
from tests.processes import Site

pytestmark = pytest.mark.browser


def telling(*facts):
    return " ".join(FACTS[fact] for fact in facts)


UPLOADED = {"plain": f"{telling(3)} {FILLER}"}
# The last sentence of set B is past the limit of 100 words, so it must not count.
TEAMS_RUN = {"A": telling(1, 2), "B": f"{telling(3, 4)}{' again' * 89}. {telling(1)}"}
# The weights are 4, 3, 2 and 1. A model has 2.5 SCUs on average, and 3 SCUs weigh 9 at most.
PYRAMID = {"A": (4 + 3) / 9, "B": (2 + 1) / 9}
# The models have 6, 6 + 6 + 4, 6 + 6 and 6 + 6 + 4 + 5 words; set A's summary has 6 + 6 of them.
# Jackknifing leaves out each model in turn.
ROUGE_1 = sum(hits / words for hits, words in [(36, 49), (30, 39), (30, 43), (30, 34)]) / 4


def table(name, rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return {"name": name, "mimeType": "text/csv", "buffer": stream.getvalue().encode()}


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def go(page, *links):
    for name in links:
        click(page, name, "link")


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Email address").fill(f"{name.lower()}@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def upload_material(page):
    texts = [(code, "human", telling(*facts)) for code, facts in MODELS.items()]
    texts += [(code, "system", text) for code, text in UPLOADED.items()]
    summaries = [("bridge", label, *text) for label in "AB" for text in texts]
    documents = [("bridge", label, f"news-{label}", telling(*FACTS)) for label in "AB"]
    go(page, "Import and export")
    page.get_by_label("Files", exact=True).set_input_files(
        [
            table("topics.csv", [("topic", "title"), ("bridge", "The harbour bridge")]),
            table("documents.csv", [("topic", "set", "id", "text"), *documents]),
            table("summaries.csv", [("topic", "set", "peer", "kind", "text"), *summaries]),
        ]
    )
    click(page, "Upload and preview")
    click(page, "Import")
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()


def invitation(page, role, team=None):
    go(page, "People")
    page.get_by_role("link", name="Invite").first.click()
    page.get_by_role("radio", name=role).check()
    if team:
        page.get_by_label("Team", exact=True).fill(team)
    click(page, "Invite")
    return page.get_by_label("Invitation link").input_value()


def enter_phase(page, phase):
    go(page, "Settings")
    page.get_by_role("link", name="Phases").click()
    page.get_by_role("radio", name=phase).check()
    click(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()


def downloaded(page, link):
    with page.expect_download() as arriving:
        page.get_by_role("link", name=link).click()
    return zipfile.ZipFile(arriving.value.path())


def hand_in(page):
    sample = downloaded(page, "Download topics").read("sample-run.jsonl").splitlines()
    rows = [(it["topic"], it["set"], TEAMS_RUN[it["set"]]) for it in map(json.loads, sample)]
    header = ("topic", "set", "text")
    broken = table("broken.csv", [header, rows[0], rows[0], ("tunnel", "A", "No such topic.")])
    page.get_by_label("File").set_input_files(broken)
    click(page, "Submit run")
    for problem in ("bridge-B at 100 words is missing", "tunnel", "Nothing was stored"):
        expect(page.locator("#findings")).to_contain_text(problem)
    page.get_by_label("File").set_input_files(table("run.csv", [header, *rows]))
    expect(page.locator("#findings")).to_contain_text("bridge-B has 104 words")
    click(page, "Submit run")
    expect(page.get_by_text("“North, run 1” is accepted")).to_be_visible()


def build_pyramid(page):
    models = {f"Model {n}": text_named(page, f"Model {n}").inner_text() for n in range(1, 5)}
    for fact in FACTS.values():
        first, *others = [name for name, text in models.items() if fact in text]
        drag(page, fact, first)
        press(page, "Enter")
        for name in others:
            drag(page, fact, name)
            pick(page, fact[:-1])
    press(page, "Control+Enter")


def match(page):
    text = text_named(page, "Peer").inner_text()
    for fact in FACTS.values():
        if fact in text:
            drag(page, fact)
            pick(page, fact[:-1])
    press(page, "Control+Enter")


def rate(page):
    """Readability is 4 throughout; responsiveness is one more than the facts told."""
    text = page.locator("#screen").inner_text()
    press(page, "4", str(1 + sum(fact in text for fact in FACTS.values())))


def judge_everything(page):
    page.reload()
    press(page, "Enter")
    page.wait_for_url("**/a/**")
    anyway = page.get_by_role("button", name="Finish anyway")
    page.add_locator_handler(anyway, lambda: anyway.click())
    for _ in "AB":
        for task in [build_pyramid, match, match, *[rate] * 6]:
            item = page.locator("#screen[data-item]").get_attribute("data-item")
            expect(page.locator("body")).not_to_contain_text(re.compile("North|plain"))
            task(page)
            expect(page.locator(f"#screen[data-item='{item}']")).to_have_count(0)
    expect(page.get_by_text("All your work is done")).to_be_visible()


def test_a_campaign_runs_from_an_empty_server_to_a_teams_downloaded_scores(open_page, tmp_path):
    with Site(tmp_path) as site:
        server = site.serve()
        organizer, assessor, team = (open_page(server.url) for _ in range(3))
        create_account(organizer, server.links[0], "Owner")
        organizer.get_by_role("link", name="New campaign").first.click()
        organizer.get_by_label("Name", exact=True).fill("Bridges")
        organizer.get_by_role("radio", name="TAC 2008").check()
        click(organizer, "Create campaign")
        upload_material(organizer)
        create_account(assessor, invitation(organizer, "Assessor"), "Assessor")
        enter_phase(organizer, "Submission")
        create_account(team, invitation(organizer, "Team member", "North"), "Entrant")
        hand_in(team)
        enter_phase(organizer, "Assessment")
        go(organizer, "Assign")
        click(organizer, "Assign the work")
        expect(organizer.get_by_text("Everything has been assigned")).to_be_visible()

        judge_everything(assessor)
        go(organizer, "Progress")
        tallies = ["2 of 2 done", "4 of 4 done", "12 of 12 done"]
        expect(organizer.locator(".tallies p:not(.hint)")).to_have_text(tallies)
        expect(organizer.get_by_role("row", name="Assessor 18 0")).to_contain_text("Finished")

        go(organizer, "Results")
        organizer.get_by_role("link", name="Means, intervals and letters").click()
        organizer.get_by_label("Metric", exact=True).select_option("pyramid")
        click(organizer, "Show")
        for place, score in enumerate(PYRAMID.values(), start=1):
            ours = organizer.locator(f"#table-{place} tbody tr").filter(has_text="North")
            expect(ours).to_contain_text(f"{score:.4f}")
        expect(organizer.get_by_role("progressbar")).to_have_count(0, timeout=90_000)
        go(team, "Our results")
        expect(team.get_by_role("link", name="Download everything")).to_have_count(0)
        organizer.get_by_role("link", name="Release").first.click()
        click(organizer, "Release to the teams…")
        expect(organizer.get_by_role("heading", name="Give release 1")).to_be_visible()
        click(organizer, "Release")
        expect(organizer.get_by_text("Teams see this")).to_be_visible()

        team.reload()
        expect(team.get_by_role("row", name="pyramid Set A")).to_contain_text("1 of 2, with 0.7778")
        archive = downloaded(team, "Download everything")
        assert "Traceback" not in server.log, server.log

    rows = list(csv.DictReader(io.StringIO(archive.read("scores.csv").decode())))
    scores = {(row["metric"], row["set"]): float(row["value"]) for row in rows}
    assert len({row["peer"] for row in rows}) == 1
    for label, score in PYRAMID.items():
        assert scores["pyramid", label] == pytest.approx(score, abs=5e-5)
        assert (scores["readability", label], scores["responsiveness", label]) == (4, 3)
    assert scores["rouge-1", "A"] == pytest.approx(ROUGE_1, abs=1e-5)
    assert {"pyramid-jk", "rouge-2", "rouge-su4"} <= {metric for metric, _ in scores}
