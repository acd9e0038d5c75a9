"""Clients that dawdle, or send what a test client cannot, while four assessors keep saving."""

import gzip
import io
import json
import random
import socket
import zipfile
from contextlib import ExitStack, closing
from http.client import HTTPResponse

import psutil
import pytest
from django.urls import get_resolver

from assessment.campaigns.uploads import WITH_A_DOCUMENT
from assessment.operations import errands, front
from tests import crowd
from tests.processes import wait_until

pytestmark = pytest.mark.faults
API = "/api/campaigns/small/"
MORE_THAN_THREADS = front.JUDGING_THREADS + front.PAGE_THREADS + 1
FILES = "multipart/form-data; boundary=x"


def organizer_of(setup):
    return crowd.Assessor(setup.server, "small", setup.sessions[0])


def begun(setup, method, path, body=b"", **headers):
    """A connection that has sent this much, and takes little unless it is read."""
    link = socket.socket()
    link.settimeout(60)
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
    link.connect(("127.0.0.1", setup.server.port))
    given = organizer_of(setup).headers | {k.replace("_", "-"): v for k, v in headers.items()}
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost", *map(": ".join, given.items())]
    link.sendall("\r\n".join([*lines, "", ""]).encode() + body)
    return link


def answer_on(link):
    with closing(link):
        response = HTTPResponse(link)
        response.begin()
        return response.status, response.read()


def upload(data):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="run.jsonl.gz"\r\n\r\n'
    body = head + data + b"\r\n--x--\r\n"
    return {"body": body, "Content_Type": FILES, "Content_Length": str(len(body))}


def errand_processes(server):
    found = [it for it in server.main.children() if it.nice() > server.main.nice()]
    return len(found) == errands.AT_ONCE and found


def test_the_lanes_name_real_addresses():
    assert set(get_resolver().reverse_dict) >= front.JUDGING | front.DOWNLOADS | WITH_A_DOCUMENT


@pytest.mark.parametrize("where", ["on_sqlite", "on_postgres"])
def test_clients_that_stop_halfway_hold_up_nobody_and_can_go_on(where, request):
    setup = request.getfixturevalue(where)
    setup.server = setup.serve("--no-worker", "--processes", "1")
    # More than the system's buffers take.
    text = random.Random(1).randbytes(2_600_000).hex()
    for code in "ab":
        added = organizer_of(setup).request(
            "POST", f"{API}documents/", json.dumps({"code": code, "text": text})
        )
        assert added[0] == 201
    name = b'{"name": "Slow"}'
    with setup.judging(), ExitStack() as links:

        def many(*arguments, count=MORE_THAN_THREADS, **headers):
            opened = (begun(setup, *arguments, **headers) for _ in range(count))
            return list(map(links.enter_context, opened))

        pages = many("GET", f"{API}documents/{json.loads(added[1])['id']}/")
        downloads = many("GET", f"{API}exports/archive/", count=errands.AT_ONCE + 1)
        changes = many("PATCH", "/api/account/", name[:5], Content_Length=str(len(name)))
        many("POST", f"{API}runs/check/", b"--x", Content_Type=FILES, Content_Length="9000000")
        for _ in range(MORE_THAN_THREADS):
            headless = socket.create_connection(("127.0.0.1", setup.server.port))
            links.enter_context(headless).sendall(b"GET /health/ HT")
        for link in (*pages, *downloads):
            assert link.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
        setup.all_save()
        assert setup.get("/c/trial/work/")[0] == 200
        topics = zipfile.ZipFile(io.BytesIO(setup.get(f"{API}download/")[1]))
        assert "topics.jsonl" in topics.namelist()

        assert json.loads(answer_on(pages[0])[1])["text"] == text
        assert gzip.decompress(answer_on(downloads[0])[1]).count(text.encode()) == 2
        changes[0].sendall(name[5:])
        assert json.loads(answer_on(changes[0])[1])["name"] == "Slow"
    assert not setup.failures()
    assert "Traceback" not in setup.server.log


def test_bodies_are_read_in_chunks_too_and_refused_by_their_size(on_sqlite):
    on_sqlite.environment["MASTABA_MAX_UPLOAD_MB"] = "1"
    on_sqlite.server = on_sqlite.serve("--no-worker")

    def in_chunks(*pieces):
        body = b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in (*pieces, b""))
        link = begun(on_sqlite, "PATCH", "/api/account/", body, Transfer_Encoding="chunked")
        return answer_on(link)

    assert json.loads(in_chunks(b'{"name": ', b'"Chunked"}')[1])["name"] == "Chunked"
    assert in_chunks(*[b" " * 2**20] * 20)[0] == 413
    check = (on_sqlite, "POST", f"{API}runs/check/")
    assert answer_on(begun(*check, **upload(bytes(20 * 2**20))))[0] == 413
    asking = {"Content_Type": FILES, "Content_Length": str(10**12), "Expect": "100-continue"}
    with closing(begun(*check, **asking)) as link:
        assert link.recv(12) == b"HTTP/1.1 413"
    with closing(begun(on_sqlite, "HEAD", "/sign-in/", Connection="close")) as link:
        assert link.makefile("rb").read().endswith(b"\r\n\r\n")
    assert "HEAD" not in on_sqlite.server.log and "Traceback" not in on_sqlite.server.log


def test_a_transfer_without_space_is_refused_and_not_cut_short(on_sqlite):
    server = on_sqlite.server = on_sqlite.serve("--no-worker")
    wait_until(lambda: errand_processes(server), "the errands' processes")
    for process in server.family():
        process.rlimit(psutil.RLIMIT_FSIZE, (200_000, psutil.RLIM_INFINITY))
    assert on_sqlite.get("/api/campaigns/trial/exports/summaries/")[0] == 507
    sent = upload(bytes(600_000))
    assert answer_on(begun(on_sqlite, "POST", f"{API}runs/check/", **sent))[0] == 507


def test_a_run_is_read_in_a_process_whose_death_costs_only_that_request(on_sqlite):
    server = on_sqlite.server = on_sqlite.serve("--no-worker")
    rows = [{"topic": "T0", "set": label, "text": "It sank."} for label in "AB"]
    run = gzip.compress("\n".join(map(json.dumps, rows)).encode())

    def check(data):
        return begun(on_sqlite, "POST", f"{API}runs/check/", **upload(data))

    first, *others = wait_until(lambda: errand_processes(server), "the errands' processes")
    for process in others:
        process.suspend()
    idle = first.num_fds()
    with on_sqlite.judging():
        # Padded, so that it is still being read when it is stopped.
        link = check(run + bytes(50 * 2**20))
        wait_until(lambda: first.num_fds() > idle, "the errand to be taken", pause=0.001)
        first.suspend()
        on_sqlite.all_save()
        first.kill()
        assert answer_on(link)[0] == 500
        status, checked = answer_on(check(run))
        assert (status, json.loads(checked)["summaries"]) == (200, 2)
    assert not on_sqlite.failures()
