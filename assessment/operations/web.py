"""Gunicorn, set up for Mastaba."""

import gc
import os
import signal
import socket
import sys
from typing import Any

from django.db import connections
from django.urls import reverse
from gunicorn import glogging
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from assessment.operations.supervision import GRACE_SECONDS, KeptWorker, die_with_parent

THREADS = 12
"""In each process. An upload or a download keeps one for as long as it takes."""


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, listener: socket.socket, processes: int, with_worker: bool, greeting: str
    ) -> None:
        self.lifeline, self.held_end = os.pipe()
        self.worker = KeptWorker(self.lifeline) if with_worker else None
        self.greeting = greeting
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": processes,
            "threads": THREADS,
            "preload_app": True,
            # With threads this bounds the silence of a process, not the length of a request.
            "timeout": 120,
            "graceful_timeout": GRACE_SECONDS,
            # Longer than a proxy keeps an idle connection, so that the proxy closes first.
            "keepalive": 125,
            "control_socket_disable": True,
            "logger_class": _SharedLog,
            "post_worker_init": self._on_ready,
            "on_exit": self._on_exit,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from assessment.config.wsgi import application

        # Every view is imported once, before the fork, and the collector never walks it again.
        reverse("health")
        connections.close_all()
        gc.freeze()
        # A save gives up the interpreter at each query, and a slow page must hand it back soon.
        sys.setswitchinterval(0.001)
        return application

    def run(self) -> None:
        _Supervisor(self).run()

    def _on_ready(self, process: Any) -> None:
        os.close(self.held_end)
        die_with_parent(self.lifeline)
        if process.age == 1:
            print(self.greeting, flush=True)

    def _on_exit(self, supervisor: Arbiter) -> None:
        if self.worker:
            self.worker.stop()


class _Supervisor(Arbiter):  # type: ignore[misc]
    def __init__(self, server: WebServer) -> None:
        super().__init__(server)
        self.under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    def manage_workers(self) -> None:
        """Gunicorn calls this every second, for its own processes."""
        super().manage_workers()
        if self.app.worker:
            self.app.worker.keep_running()

    def handle_hup(self) -> None:
        """Closing the terminal stops the server, where Gunicorn would reload it."""
        if not self.under_nohup:
            self.handle_term()


class _SharedLog(glogging.Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        self.error_log.propagate = True
