"""Assessors on stale screens, an organizer who keeps changing things, and imports, in any order.

With MASTABA_MACHINE_MINUTES set, it runs that long on fresh seeds.
"""

import os
import random
import time
import traceback
from collections import Counter
from types import SimpleNamespace

import pytest
from django.core.management.color import no_style
from django.db import connection, transaction
from hypothesis import Phase, note, seed, settings, stateful
from hypothesis import strategies as st

from assessment.judging import assignments
from tests.machine.answers import ANSWERS
from tests.machine.world import STAGES, World

MINUTES = float(os.environ.get("MASTABA_MACHINE_MINUTES", 0))
DEEP = (
    *(f"finished {kind}" for kind in ANSWERS),
    *("finished again", "draft beside finished work", "pyramid revised", "match awaits a look"),
    *("stale screen accepted", "stale screen refused", "refused to an organizer"),
)
"""What even the short run must come to."""
NUMBERS = st.integers(0, 2**32)


class Campaigning(stateful.RuleBasedStateMachine):
    def __init__(self, run):
        super().__init__()
        self.run, self.world = run, None
        self.savepoint = transaction.savepoint()

    @stateful.initialize(number=NUMBERS)
    def start(self, number):
        # Ids and lots bear on the plan, and must be the same whenever the example is run.
        with connection.cursor() as cursor:
            sequences = connection.introspection.sequence_list()
            ours = [one for one in sequences if one["table"].startswith(("acc", "camp", "judg"))]
            for sql in connection.ops.sequence_reset_by_name_sql(no_style(), ours):
                cursor.execute(sql)
        self.run.lots.seed(number)
        self.world = World(f"{self.run.seed} {number}", self.run.reached)
        self.world.advance(self.world.dice.choice(self.run.stages))
        self.run.reached["examples"] += 1

    @stateful.rule(number=NUMBERS)
    def act(self, number):
        self.world.act(number)
        self.run.reached["steps"] += 1

    @stateful.invariant()
    def holds(self):
        self.world.check()

    def teardown(self):
        if self.world:
            note("\n".join(self.world.story))
        transaction.savepoint_rollback(self.savepoint)


@pytest.fixture
def run(db, monkeypatch):
    lots = random.Random()
    monkeypatch.setattr(assignments, "secrets", SimpleNamespace(randbelow=lots.randrange))
    return SimpleNamespace(lots=lots, reached=Counter(), seed=0, stages=[len(STAGES)])


def explore(run, examples, steps):
    # Shrinking would take hours. A failure tells its story, step by step.
    chosen = settings(max_examples=examples, stateful_step_count=steps, phases=[Phase.generate])
    machine = seed(run.seed)(lambda: Campaigning(run))
    stateful.run_state_machine_as_test(machine, settings=chosen, _min_steps=steps)


def test_every_judgment_holds_while_the_campaign_changes(run):
    if MINUTES:
        explore_for_long(run)
    else:
        explore(run, examples=2, steps=40)
    print(*(f"{count:6} {name}" for name, count in sorted(run.reached.items())), sep="\n")
    assert [state for state in DEEP if not run.reached[state]] == []


def explore_for_long(run):
    """It goes on after a failure, so that one run can find several."""
    run.seed = int(os.environ.get("MASTABA_MACHINE_SEED") or random.randrange(10**9))
    run.stages = [*range(len(STAGES)), *[len(STAGES)] * 5]
    end, failed = time.monotonic() + 60 * MINUTES, []
    while time.monotonic() < end:
        try:
            explore(run, examples=2, steps=90)
        except Exception:
            failed.append(run.seed)
            print(f"Seed {run.seed} fails.", traceback.format_exc(), flush=True)
        run.seed += 1
    assert failed == [], run.reached
