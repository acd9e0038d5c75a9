"""mastaba serve"""

import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse

from assessment.accounts.owner import new_owner_secret
from assessment.config.commands import DatabaseCommand
from assessment.config.migrating import migrate
from assessment.demo.entry import links as demo_links
from assessment.operations import network
from assessment.operations.web import WebServer
from scoring.errors import InputError


class Command(DatabaseCommand):
    help = "Start the web server and a worker."
    # A port that is taken is found first: an older server may still be running on it.
    migrates_first = False

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        # The settings are chosen by the whole word --demo, before this parser sees it.
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **options)

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--demo", action="store_true", help="serve the demo, from a database of its own")
        add("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
        add("--port", type=int, default=8000, help="8000 unless given; 0 takes a free one")
        add("--no-worker", action="store_true", help="leave the jobs to `mastaba worker`")
        add(
            "--processes",
            type=int,
            default=min(os.cpu_count() or 1, 4),
            help="for the web server; one for each core, up to 4, unless given",
        )

    def handle(self, *_: Any, host: str, port: int, processes: int, **options: Any) -> None:
        if processes < 1:
            raise InputError("--processes must be at least 1.")
        listener = network.listen(host, port)
        migrate()
        names = network.names_of(listener)
        settings.ALLOWED_HOSTS += [host, *names]
        url = settings.PUBLIC_URL or f"http://{names[0]}:{listener.getsockname()[1]}"
        greeting = "\n".join([f"Mastaba is at {url}/", *_ways_in(url)])
        WebServer(listener, processes, not options["no_worker"], greeting).run()


def _ways_in(url: str) -> list[str]:
    if settings.DEMO:
        return [f"Sign in as the {role}: {url}{path}" for role, path in demo_links().items()]
    if secret := new_owner_secret():
        return [f"Create the owner's account: {url}{reverse('welcome', args=[secret])}"]
    return ["Sign in there. If the owner's password is lost, run `mastaba recover`."]
