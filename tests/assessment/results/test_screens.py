import zipfile

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from assessment.campaigns import jobs
from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Role
from tests.browser import assert_accessible
from tests.cast import FACTS, assign, edit, make_campaign, member

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
PHONE = {"width": 375, "height": 700}


def check_screen(page):
    assert_accessible(page)
    size = page.viewport_size
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.set_viewport_size(size)


def test_an_organizer_goes_from_the_ranking_down_to_a_summary(judged, organizer, visit):
    page = visit(organizer, "/c/bridge/results/")
    expect(page.get_by_role("progressbar", name="Scoring")).to_be_visible()
    jobs.run_to_end(judged)
    expect(page.locator("#table-1 .answer")).to_contain_text(
        "There is only one topic", ignore_case=True
    )
    check_screen(page)
    page.locator("#table-1").get_by_role("link", name="pyramid-jk").click()
    page.get_by_label("Metric", exact=True).select_option("pyramid")
    page.get_by_role("button", name="Show").click()
    first = page.locator("#table-1 tbody tr").first
    expect(first).to_contain_text("0.7778")
    page.locator("#table-1").get_by_role("link", name="Rank", exact=True).click()
    page.locator("#table-1 [aria-sort=ascending] a").click()
    expect(first).to_contain_text("0.0000")
    check_screen(page)

    page.get_by_role("link", name="Scatter plot").click()
    expect(page.locator(".scatter").first).to_be_visible()
    check_screen(page)
    page.go_back()
    page.get_by_role("link", name="Matrix of pairs").click()
    check_screen(page)
    square = page.locator("#table-2 tbody tr").first.locator("td").nth(1)
    square.hover()
    expect(square).to_have_attribute("title", "Row 1, column 2: the row is ahead")
    square.click()
    expect(page.get_by_role("heading", name="1 against 2 on pyramid (set B")).to_be_visible()
    page.get_by_role("link", name="0.2222").click()
    summary = judged.peers.get(code="2").summaries.get(case__document_set__label="B")
    page.wait_for_url(f"**/summaries/{summary.pk}/")


def test_the_report_downloads_when_its_job_ends(scored, organizer, visit):
    page = visit(organizer, "/c/bridge/results/")
    page.get_by_role("link", name="The whole report").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as arriving:
        jobs.run_to_end(scored)
    assert arriving.value.suggested_filename == "bridge-report.html"
    assert "Mean rouge-su4 (set B" in arriving.value.path().read_text()


def test_an_organizer_previews_and_releases_and_the_team_reads(
    scored, organizer, team_member, visit
):
    team = visit(team_member, "/c/bridge/team-results/")
    check_screen(team)
    page = visit(organizer, "/c/bridge/releases/")
    check_screen(page)
    page.get_by_role("link", name="Choose the teams").click()
    expect(page.get_by_label("Team of 1")).to_have_value(str(scored.teams.get().pk))
    check_screen(page)
    page.get_by_role("link", name="Back to the releases").click()
    page.get_by_role("button", name="Preview first").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    jobs.run_to_end(scored)
    page.get_by_role("button", name="See what this team sees").click()
    expect(page.get_by_text("This is what First team will see")).to_be_visible()
    page.get_by_role("link", name="Back to the releases").click()
    page.get_by_role("button", name="Release to the teams").click()
    page.get_by_role("button", name="Release them anyway").click()
    expect(page.get_by_text("Teams see this")).to_be_visible()

    team.reload()
    expect(team.get_by_role("row", name="pyramid Set A")).to_contain_text("1 of 3, with 0.7778")
    check_screen(team)
    team.get_by_role("link", name="All runs").click()
    expect(team.locator("#table-1 tr.ours")).to_have_count(1)
    check_screen(team)
    team.get_by_role("link", name="Our summaries").click()
    check_screen(team)
    team.get_by_role("link", name="T1-B").click()
    expect(team.locator("mark")).to_have_text([FACTS[1], FACTS[2]])
    check_screen(team)
    with team.expect_download() as arriving:
        team.get_by_role("link", name="Download everything").click()
    assert "scores.csv" in zipfile.ZipFile(arriving.value.path()).namelist()


def test_a_grade_given_by_keyboard_shows_in_the_coverage_tables(visit):
    campaign = make_campaign("old", "duc2001")
    organizer, case = member(campaign, "Organizer", Role.ORGANIZER), live_cases(campaign).first()
    edit(assign("segment", case, organizer, "C"), finish=True)
    grading = assign("grade", case, organizer, "1", "C")
    page = visit(organizer, reverse("assignment", args=[grading.token]))
    expect(page.locator(f"#screen[data-item='{grading.token}']")).to_be_visible()
    # Three ratings; each model unit's peer unit and grade; three ratings of what is left.
    page.keyboard.type("432" + "1\n4" + "2\n2" + "004\n")
    expect(page.get_by_text("All your work is done")).to_be_visible()
    page.goto("/c/old/results/recall/")
    jobs.run_to_end(campaign)
    numbers = page.locator("#table-1 tbody td.number")
    expect(numbers).to_have_text(["1", *["1.0000", "1"] * 4, *["0.5000", "1"] * 4])
    page.get_by_role("link", name="Degree of match and precision").click()
    expect(numbers).to_have_text(["1", *["3.0000", "1"] * 2, *["0.6667", "1"] * 2])
