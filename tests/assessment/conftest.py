import pytest

from assessment.results.scorers.overlap import BasicElements


@pytest.fixture
def with_parser():
    """Ask for this to have campaigns scored with BE, which takes most of scoring's time."""


@pytest.fixture(autouse=True)
def _without_parser(request, monkeypatch):
    if "with_parser" not in request.fixturenames:
        monkeypatch.setattr(BasicElements, "signature", lambda self, campaign: "")
