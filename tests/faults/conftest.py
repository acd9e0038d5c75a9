"""Both set-ups, each on a fresh copy of one small campaign."""

import shutil

import pytest

from tests import crowd
from tests.faults.setups import ServerSetup, Setup
from tests.processes import PostgreSQL, Redis, Site

ASSESSORS = 4
# Not English, so that no worker spends its time on loading a parser.
CAMPAIGN = {"kinds": ["rate", "match"], "topics": 8, "systems": 36, "language": "de"}
SMALL = {"kinds": [], "topics": 1, "systems": 2, "language": "de"}


@pytest.fixture(scope="session")
def postgres():
    with PostgreSQL() as cluster:
        yield cluster


@pytest.fixture(scope="session")
def filled_sqlite(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("filled"))
    return site.home, crowd.populate(site, ASSESSORS, trial=CAMPAIGN, small=SMALL)


@pytest.fixture(scope="session")
def filled_postgres(tmp_path_factory, postgres):
    site = Site(tmp_path_factory.mktemp("filled"), DATABASE_URL=postgres.new_database("filled"))
    return site.home, crowd.populate(site, ASSESSORS, trial=CAMPAIGN, small=SMALL)


@pytest.fixture
def on_sqlite(filled_sqlite, tmp_path):
    home, sessions = filled_sqlite
    with Setup(shutil.copytree(home, tmp_path / "home"), sessions) as setup:
        yield setup


@pytest.fixture
def on_postgres(filled_postgres, postgres, tmp_path):
    home, sessions = filled_postgres
    address = postgres.new_database(tmp_path.name, template="filled")
    home = shutil.copytree(home, tmp_path / "home")
    with Redis() as redis, ServerSetup(home, sessions, address, redis) as setup:
        yield setup
