import logging

import pytest

from assessment.results.scorers.overlap import BasicElements
from tests.roles.asking import undone
from tests.roles.world import World


@pytest.fixture(scope="module")
def without_parser():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BasicElements, "signature", lambda self, campaign: "")
        yield


@pytest.fixture(scope="module")
def kept_data(django_db_setup, django_db_blocker, without_parser):
    """What a module's fixtures store lasts until its last test ends."""
    with django_db_blocker.unblock(), undone():
        # Each of thousands of refusals would be logged.
        logging.disable(logging.WARNING)
        yield
        logging.disable(logging.NOTSET)


@pytest.fixture(scope="module")
def world(kept_data):
    return World("bridge")


@pytest.fixture(scope="module")
def larger_world(kept_data):
    return World("other", size=3)
