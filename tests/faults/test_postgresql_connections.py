"""How connections to PostgreSQL are set up and kept."""

import sys

import pytest

from tests.processes import Site

pytestmark = pytest.mark.faults

PLAN_AND_LOOK = """
import django
django.setup()
from django.db import connection
from assessment.campaigns.models import Campaign
from assessment.config.commands import DatabaseCommand
from assessment.judging.models import Assignment
from assessment.planning import planner

class Command(DatabaseCommand):
    def handle(self, **_):
        planner.ASSIGNMENTS_AT_ONCE = 5
        cursor = connection.cursor()
        cursor.execute(f"TRUNCATE {Assignment._meta.db_table} CASCADE")
        planner.plan(Campaign.objects.get(slug="trial"))
        cursor.execute(
            "SELECT current_setting('jit'), current_setting('cursor_tuple_fraction'), reltuples"
            " FROM pg_class WHERE relname = %s", [Assignment._meta.db_table]
        )
        print(*cursor.fetchone())

Command().run_from_argv(["mastaba", "look"])
"""


def test_a_command_plans_for_whole_results_and_knows_the_rows_that_it_has_just_stored(
    filled_postgres, postgres
):
    address = postgres.new_database("planned", template="filled")
    settings = "assessment.config.settings"
    site = Site(filled_postgres[0], DATABASE_URL=address, DJANGO_SETTINGS_MODULE=settings)
    jit, fraction, known = site.run("-c", PLAN_AND_LOOK, program=[sys.executable]).stdout.split()
    assert (jit, fraction) == ("off", "1")
    assert float(known) >= 50


CHECK_TWICE = """
import time
import django
django.setup()
from django.db import close_old_connections, connection
from assessment.config.postgresql import base

def request():
    close_old_connections()
    cursor = connection.cursor()
    cursor.execute("SELECT pg_backend_pid()")
    return cursor.fetchone()[0]

checks, check = [], base.DatabaseWrapper.is_usable
base.DatabaseWrapper.is_usable = lambda self: checks.append(1) or check(self)
clock = [1000]
time.monotonic = lambda: clock[0]
(first,) = {request() for _ in range(10)}
print(len(checks))
connection.copy().cursor().execute("SELECT pg_terminate_backend(%s, 5000)", [first])
clock[0] += 1
print(request() != first)
"""


def test_a_busy_connection_is_not_checked_each_time_yet_a_lost_one_is_replaced(postgres, tmp_path):
    settings = "assessment.config.settings"
    site = Site(tmp_path, DATABASE_URL=postgres.url(), DJANGO_SETTINGS_MODULE=settings)
    assert site.run("-c", CHECK_TWICE, program=[sys.executable]).stdout.split() == ["1", "True"]
