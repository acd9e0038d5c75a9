"""mastaba undo SLUG [NUMBER]"""

from argparse import ArgumentParser
from typing import Any

from assessment.campaigns.access import campaign_named
from assessment.campaigns.models import Campaign
from assessment.config.commands import DatabaseCommand
from assessment.exchange.undoing import actions
from assessment.exchange.undoing.wording import counts_of, files_of
from scoring.errors import InputError, Problem


class Command(DatabaseCommand):
    help = "List a campaign's imports or, given one's number, take it back whole."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("slug")
        add("number", nargs="?", type=int, help="of the import, as in the list")
        add("--dry-run", action="store_true", help="report what would happen, and change nothing")

    def handle(self, *_: Any, **given: Any) -> None:
        campaign, number = campaign_named(given["slug"]), given["number"]
        if number is None:
            self._list(campaign)
            return
        if (batch := actions.imports(campaign).filter(pk=number).first()) is None:
            hint = f"`mastaba undo {campaign.slug}` lists them"
            raise InputError(f"{campaign.slug} has no import {number}. {hint}.")
        undoing = actions.foresee(batch)
        if undoing.obstacles:
            raise InputError(map(Problem, [*undoing.obstacles, "Nothing changed."]))
        verdict = "This was a dry run. Nothing changed."
        if not given["dry_run"]:
            actions.undo(batch)
            actions.clear_away_now(campaign)
            verdict = f"Undid the import of {files_of(batch)}."
        self.stderr.write("\n".join([*undoing.effects, verdict]), style_func=str)

    def _list(self, campaign: Campaign) -> None:
        batches: list[Any] = list(actions.imports(campaign))
        for batch in batches:
            state = "undone" if batch.undone_at else "" if batch.recorded else "cannot be undone"
            about = f"{batch.created_at:%Y-%m-%d %H:%M} UTC", files_of(batch)
            self.stdout.write("\t".join([str(batch.pk), *about, state or counts_of(batch)]))
        hint = f"To take one back: mastaba undo {campaign.slug} NUMBER"
        self.stderr.write(hint if batches else "Nothing has been imported.", style_func=str)
