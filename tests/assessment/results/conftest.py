import pytest

from assessment.campaigns import jobs
from assessment.campaigns.contents import live_cases
from assessment.results.analyses import cache
from assessment.results.refresh import refresh
from tests.cast import SYSTEMS, assign, build_pyramid, edit, match_peer


@pytest.fixture
def judged(campaign, assessor):
    """Both sets are matched, and nothing is rated."""
    for case in live_cases(campaign):
        build_pyramid(case, assessor)
        for peer in SYSTEMS:
            match_peer(case, assessor, peer)
    return campaign


@pytest.fixture
def scored(judged):
    refresh(judged)
    jobs.run_to_end(judged)
    return judged


@pytest.fixture
def rate_all(campaign, assessor):
    def rate():
        for case in live_cases(campaign):
            for place, peer in enumerate(campaign.peers.order_by("pk")):
                answers = {"answer:readability": 1 + place % 5, "answer:responsiveness": 3}
                edit(assign("rate", case, assessor, peer.code), answers, finish=True)

    return rate


@pytest.fixture
def as_if_large(monkeypatch):
    """Every analysis goes to a job."""
    monkeypatch.setattr(cache, "SUMMARIES_ON_THE_SPOT", {"quick": 0, "slow": 0})
