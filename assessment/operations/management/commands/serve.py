"""mastaba serve"""

import os
import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection
from gunicorn.app.base import BaseApplication

from assessment.accounts.owner import new_owner_secret
from assessment.config.commands import DatabaseCommand
from assessment.demo.entry import links as demo_links


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from assessment.config.wsgi import application

        return application


class Command(DatabaseCommand):
    help = "Start the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="serve the demo campaigns")
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *_: Any, **options: Any) -> None:
        address = f"{options['host']}:{options['port']}"
        url = settings.PUBLIC_URL or f"http://{address}"
        print(f"Mastaba is at {url}/", flush=True)
        if options["demo"]:
            for role, path in demo_links().items():
                print(f"Sign in as the {role}: {url}{path}", flush=True)
        elif secret := new_owner_secret():
            print(f"Create the owner's account: {url}/welcome/{secret}/", flush=True)
        connection.close()
        celery = [sys.executable, "-m", "celery", "-q", "-A", "assessment.config.celery"]
        worker = subprocess.Popen([*celery, "worker", "--pool=solo"], env=os.environ)
        WebServer(
            bind=address,
            threads=4,
            preload_app=True,
            loglevel="warning",
            on_exit=lambda _: worker.terminate(),
        ).run()
