"""Chromium, signed in as a member of the cast."""

import os
from contextlib import suppress

import pytest
from django.conf import settings
from playwright.sync_api import Error, expect, sync_playwright

from tests import needs
from tests.cast import client_of

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# Describing and sending what passes would take longer than the checks.
VIOLATIONS = """tags => axe.run({runOnly: tags, preload: false, resultTypes: ["violations"]})
    .then(found => found.violations)"""
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def chromium():
    """Without a window to draw around each page, it takes half the time of the whole browser."""
    program = needs.program(os.environ.get("MASTABA_TEST_CHROMIUM", "chromium-headless-shell"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS)


@pytest.fixture
def open_page(chromium):
    """`open_page(base_url)` gives a blank page in a browser profile of its own.

    A script error or a breach of the content security policy fails the test.
    """
    contexts, errors = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def opened(base_url, **options):
        options = {"viewport": {"width": 1280, "height": 720}} | options
        context = chromium.new_context(base_url=base_url, **options)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", note_breach)
        contexts.append(context)
        return context.new_page()

    yield opened
    for context in contexts:
        # Closing can hang while a page is loading itself anew.
        for page in context.pages:
            with suppress(Error):
                page.goto("about:blank", timeout=5000)
        context.close()
    assert not errors


@pytest.fixture
def visit(live_server, transactional_db, open_page):
    """`visit(person, path)` gives the page at `path`; None visits as a stranger."""

    def visited(person, path, **options):
        page = open_page(live_server.url, **options)
        if person:
            name = settings.SESSION_COOKIE_NAME
            session = client_of(person).cookies[name].value
            page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
        page.goto(path)
        return page

    return visited


def assert_accessible(page):
    """No WCAG 2.2 AA violation that axe-core can find, light or dark."""
    axe = needs.ROOT / "node_modules" / "axe-core" / "axe.min.js"
    needs.need(axe.exists(), "axe-core is missing: run `npm ci`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe.read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        violations = [
            (scheme, rule["id"], node["html"], node["failureSummary"])
            for rule in page.evaluate(VIOLATIONS, WCAG_22_AA)
            for node in rule["nodes"]
        ]
        assert violations == []
