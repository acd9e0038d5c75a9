"""Things break while four assessors keep saving. `judging` audits the database afterwards."""

import psutil
import pytest
import redis

from tests.processes import alive, wait_until

pytestmark = pytest.mark.faults
SHEETS = 'SELECT scorer, revision, "values" FROM results_scoresheet WHERE case_id = 1 ORDER BY 1'


def test_killing_the_web_server_loses_nothing(on_postgres):
    server = on_postgres.web()
    with on_postgres.judging():
        for process in server.main.children():
            process.kill()
        on_postgres.all_meet(0)
        on_postgres.all_save()

        family = server.family()
        server.kill()
        wait_until(lambda: not any(map(alive, family)), "the web processes to end", seconds=10)
        on_postgres.audit()
        server.start()
    assert on_postgres.failures() == {0}


def test_the_job_of_a_killed_worker_is_finished_by_another(on_postgres):
    first = on_postgres.worker()
    on_postgres.web()
    with on_postgres.judging():
        on_postgres.frozen_in_a_job(first.main)
        first.kill()
        assert on_postgres.query(SHEETS) == []
        on_postgres.worker()
        assert on_postgres.frozen_job_ends() == ("done", 2)
    assert b",system,pyramid," in on_postgres.scores()
    assert not on_postgres.failures()


def test_an_older_scoring_job_never_overwrites_a_newer_one(on_postgres):
    # With so long a lease the job stays this worker's own, and only its revision is old.
    slow = on_postgres.worker(MASTABA_JOB_LEASE_SECONDS="600")
    on_postgres.web()
    on_postgres.frozen_in_a_job(slow.main)
    on_postgres.worker()
    with on_postgres.judging():
        on_postgres.all_save()
    newer = on_postgres.scores(), on_postgres.query(SHEETS)
    assert all(revision > 1 for _, revision, _ in newer[1])
    slow.main.resume()
    assert on_postgres.frozen_job_ends() == ("done", 1)
    assert on_postgres.query(SHEETS) == newer[1]


def test_a_worker_that_freezes_while_it_publishes_loses_its_locks(on_postgres):
    first = on_postgres.worker()
    on_postgres.web()
    with on_postgres.judging():
        on_postgres.frozen_in_a_job(first.main, "publish")
        on_postgres.worker()
        assert on_postgres.frozen_job_ends() == ("done", 2)
    first.main.resume()
    first.wait_for(lambda: "publish) failed" in first.log, "the first worker to notice")
    assert on_postgres.frozen_job_ends() == ("done", 2)
    assert not on_postgres.failures() and "Traceback" not in first.log


@pytest.mark.parametrize("where", ["on_sqlite", "on_postgres"])
def test_scores_come_while_people_judge_and_another_campaign_keeps_the_worker(where, request):
    setup = request.getfixturevalue(where)
    setup.enqueue("endless", campaign=2)
    setup.server = setup.serve()
    running = "SELECT campaign_id FROM campaigns_job WHERE status = 'running'"
    wait_until(lambda: setup.query(running) == [(2,)], "the long job")
    matched = "SELECT count(*) FROM judging_assignment WHERE kind = 'match' AND status = 'done'"
    with setup.judging():
        setup.scores()
        setup.all_save()
        [(finished,)] = setup.query(matched)
        status, table = setup.get("/api/campaigns/trial/exports/scores/")
        assert status == 200 and table.count(b",pyramid,") >= finished > 0
    assert (2,) in setup.query(running)


def test_assessors_and_jobs_go_on_without_redis(on_postgres):
    broker = on_postgres.redis

    def worker_listens():
        with redis.from_url(broker.url) as link:
            return any(client["cmd"] == "brpop" for client in link.client_list())

    worker = on_postgres.worker()
    on_postgres.web()
    worker.wait_for(worker_listens, "the worker")
    with on_postgres.judging():
        broker.kill()
        assert on_postgres.health() == (
            200,
            {"database": "ok", "jobs": "ok", "broker": "unreachable"},
        )
    before = on_postgres.scores()

    broker.start()
    worker.wait_for(worker_listens, "the worker to reconnect")
    assert on_postgres.health()[1]["broker"] == "ok"
    assert worker.stop() == 0
    broker.kill()
    with on_postgres.judging():
        assert on_postgres.get("/api/campaigns/trial/exports/scores/")[0] in (200, 409)
    on_postgres.worker()
    assert len(on_postgres.scores()) > len(before)
    assert not on_postgres.failures()


def test_a_crash_of_postgresql_loses_nothing_and_fails_no_job(on_postgres, postgres):
    worker = on_postgres.worker()
    server = on_postgres.web()
    with on_postgres.judging():
        on_postgres.frozen_in_a_job(worker.main)
        postgres.crash()
        try:
            worker.main.resume()
            on_postgres.all_meet(503)
            assert on_postgres.health()[0] == 503
            status, page = on_postgres.get("/c/trial/work/")
            assert (status, b"The database cannot be reached" in page) == (503, True)
        finally:
            postgres.start()
        assert on_postgres.frozen_job_ends() == ("done", 2)
    assert b",system,pyramid," in on_postgres.scores()
    assert on_postgres.failures() == {503}
    assert "Traceback" not in server.log + worker.log


def test_killing_serve_on_sqlite_loses_nothing_and_leaves_no_process(on_sqlite):
    server = on_sqlite.web()
    (first,) = wait_until(server.workers, "the worker")
    with on_sqlite.judging():
        on_sqlite.frozen_in_a_job(first)
        first.kill()
        assert on_sqlite.frozen_job_ends() == ("done", 2)

        family = server.family()
        assert server.workers()
        server.kill()
        wait_until(lambda: not any(map(alive, family)), "its processes to end", seconds=10)
        on_sqlite.all_meet(0)
        on_sqlite.audit()
        server.start()
    assert b",system,pyramid," in on_sqlite.scores()
    assert on_sqlite.failures() == {0}
    assert on_sqlite.query("PRAGMA integrity_check") == [("ok",)]


def test_a_write_without_space_is_refused_clearly_and_succeeds_later(on_sqlite):
    server = on_sqlite.web()
    (worker,) = wait_until(server.workers, "the worker")

    def leave_space(size, processes):
        # Writing past this offset of any file fails. Unlike a small disk, it needs no privilege.
        for process in processes:
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    with on_sqlite.judging():
        on_sqlite.frozen_in_a_job(worker)
        # Room for a few lines of log, but not for a page of the database.
        leave_space(4096, [worker])
        worker.resume()
        server.wait_for(lambda: "freezing.score_case) failed" in server.log, "the job's write")
        leave_space(65_536, set(server.family()) - {worker})
        on_sqlite.all_meet(507)
        assert b"disk is full" in on_sqlite.assessors[0].failures[0][1]
        assert on_sqlite.get("/api/campaigns/trial/work/")[0] == 200
        on_sqlite.audit()
        leave_space(psutil.RLIM_INFINITY, server.family())
        assert on_sqlite.frozen_job_ends() == ("done", 2)
    assert on_sqlite.failures() == {507}
    assert on_sqlite.query("PRAGMA integrity_check") == [("ok",)]
    assert "Traceback" not in server.log

    on_sqlite.query("DELETE FROM judging_change WHERE id = 1")
    with pytest.raises(AssertionError):
        on_sqlite.audit()
