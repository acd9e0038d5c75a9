"""mastaba export SLUG WORD"""

import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command

from assessment.campaigns.access import campaign_named
from assessment.config.commands import DatabaseCommand
from assessment.results.refresh import refresh
from assessment.results.table import score_rows
from scoring.formats.score_table import write_scores


class Command(DatabaseCommand):
    help = "Print a campaign's scores."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("word", choices=["scores"])

    def handle(self, *_: Any, **given: Any) -> None:
        campaign = campaign_named(given["slug"])
        if refresh(campaign).stale:
            call_command("score", campaign.slug)
        write_scores(score_rows(campaign), sys.stdout, campaign.protocol.grading)
