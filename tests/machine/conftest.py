import logging

import pytest

from assessment.results.scorers.overlap import BasicElements, Rouge

_CHECKING = ("assessors", "imports", "invariants", "ledger", "organizer", "world")
pytest.register_assert_rewrite(*(f"tests.machine.{name}" for name in _CHECKING))


@pytest.fixture(autouse=True)
def _without_overlap_scores(monkeypatch):
    """They rest on no judgment, and would take most of the time."""
    for scorer in (BasicElements, Rouge):
        monkeypatch.setattr(scorer, "signature", lambda self, campaign: "")


@pytest.fixture(autouse=True)
def _quiet():
    """Thousands of requests would bury the story of a failure."""
    logging.disable(logging.WARNING)
    yield
    logging.disable(logging.NOTSET)
