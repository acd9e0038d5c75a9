"""Requests whose work grows with a file or a campaign, each in a process of its own.

There they run at a low priority, share no interpreter with a save, and give their memory back. The
supervisor keeps a few such processes waiting. Each takes one errand from a queue that all web
processes share, and ends.
"""

import asyncio
import io
import os
import pickle
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from tempfile import TemporaryFile
from typing import IO

import psutil
from django.db import connections

from assessment.operations import answering
from assessment.operations.answering import Answer, Environ
from assessment.operations.supervision import die_with_parent

AT_ONCE = 4


class Errands:
    def __init__(self) -> None:
        self.giving, self.taking = socket.socketpair()
        self.giving.setblocking(False)
        # Keeps the queue short: it holds open files.
        self.places = asyncio.Semaphore(AT_ONCE)
        self.processes: list[psutil.Process] = []

    async def answer(self, environ: Environ, body: IO[bytes]) -> Answer:
        """In a web process. Raises EOFError if the other process dies."""
        async with self.places:
            with ExitStack() as unless_answered:
                written = unless_answered.enter_context(TemporaryFile())
                ours, theirs = socket.socketpair()
                reader, writer = await asyncio.open_connection(sock=ours)
                with closing(writer):
                    with theirs:
                        files = [theirs.fileno(), body.fileno(), written.fileno()]
                        socket.send_fds(self.giving, [b"."], files)
                    writer.write(pickle.dumps(environ))
                    status, headers, instead = pickle.loads(await reader.read())
                if instead is None:
                    unless_answered.pop_all()
                return Answer(status, headers, written if instead is None else io.BytesIO(instead))

    def keep_waiting(self, after_fork: Callable[[], None]) -> None:
        """In the supervisor, which has no threads and no database connection to pass on."""
        self.processes = [process for process in self.processes if process.is_running()]
        while len(self.processes) < AT_ONCE:
            if pid := os.fork():
                self.processes.append(psutil.Process(pid))
                continue
            try:
                after_fork()
                os.nice(10)
                # Ctrl+C is for the supervisor, which stops things in order.
                signal.signal(signal.SIGINT, signal.SIG_IGN)
                self._take_one()
            finally:
                os._exit(0)

    def stop(self) -> None:
        for process in self.processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
                process.wait()

    def _take_one(self) -> None:
        _, (line, body, written), *_ = socket.recv_fds(self.taking, 1, 3)
        with socket.socket(fileno=line) as asker, open(body, "rb") as received:
            environ = pickle.load(asker.makefile("rb"))
            if environ["REQUEST_METHOD"] == "GET":
                # The line closes when the client leaves. A change, though, is seen through.
                die_with_parent(line)
            file = open(written, "wb")  # noqa: SIM115
            status, headers, content = answering.answer(environ, received, file)
            connections.close_all()
            # A failure's text is not in the file, for which there may have been no room.
            instead = None if content is file else content.read()
            asker.sendall(pickle.dumps((status, headers, instead)))
            asker.shutdown(socket.SHUT_WR)
