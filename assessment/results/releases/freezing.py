"""Making a release's snapshot. It is written a case at a time, and shown only when it is whole."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import cast

import msgspec
from django.db import transaction

from assessment.campaigns import jobs
from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Case, Job
from assessment.results import refresh, table
from assessment.results.completeness import Unjudged
from assessment.results.glossary import meanings
from assessment.results.models import (
    Release,
    ReleasedSummary,
    ReleasedTables,
    ReleasedTeam,
    ScoreSheet,
)
from assessment.results.releases import anonymity, snapshot
from assessment.results.releases.cases import FrozenCase, freeze_case
from assessment.results.scorers import SCORERS
from assessment.results.stored_tables import StoredTable
from scoring.reports import Dataset, Table, run
from scoring.reports.analyses.ranking import placings
from scoring.reports.dataset import natural
from scoring.reports.table import Column
from scoring.scores import PeerKind, Score

MOST_MISSED = 25


class Freezer:
    """Fills a release's rows, and sets its `aliases`, `missing` and `content` without saving."""

    def __init__(self, job: Job, release: Release) -> None:
        self.job, self.release, self.campaign = job, release, release.campaign
        self.peers = list(self.campaign.peers.select_related("team").order_by("priority", "pk"))
        published = self.campaign.releases.exclude(published_at=None).order_by("number").last()
        release.aliases = anonymity.aliases(self.peers, published.aliases if published else {})
        self.teams: dict[int, snapshot.TeamContent] = {}
        for peer in self.peers:
            if peer.team and not peer.archived:
                team = self.teams.setdefault(peer.team.pk, snapshot.TeamContent(peer.team.name))
                alias, kind = release.aliases[peer.code], cast(PeerKind, peer.kind)
                team.runs.append(snapshot.OwnRun(alias, peer.title, peer.priority, kind))
        self.owned = {run.peer for team in self.teams.values() for run in team.runs}
        self.counts: Counter[int] = Counter()
        self.assessors = table.assessor_names(self.campaign)
        self.numbers: dict[str, str] = {}

        failed = self.campaign.jobs.filter(status=Job.Status.FAILED)
        self.failed = set(failed.values_list("action", "subject"))
        begun = ScoreSheet.objects.filter(case__campaign=self.campaign).values_list("scorer")
        begun_names = {name for (name,) in begun.distinct()}
        # A slow scorer that has never run is left out, so that nothing waits for it here.
        self.scorers = [s for s in SCORERS.values() if not s.slow or s.name in begun_names]

    def freeze(self) -> None:
        unjudged = Unjudged(self.campaign)
        self.release.missing = unjudged.sentences
        if behind := refresh.failed_scorers(self.campaign):
            self.release.missing.append("Some scores could not be brought up to date.")
        with transaction.atomic():
            jobs.hold(self.job)
            self.rows = {pk: self.release.teams.create(team_id=pk) for pk in self.teams}
        data = table.dataset(self.campaign, self._cases(), unjudged.scorers | behind)
        tabled = list(dict.fromkeys([*data.headlines, *data.measures]))
        for metric in tabled:
            self._tables(data, metric)
        described = [
            (metric, " ".join([meaning, *data.cautions.get(metric, ())]))
            for metric, meaning in meanings(self.campaign, data.metrics).items()
        ]
        self.release.content = msgspec.to_builtins(snapshot.ReleaseContent(described, tabled))
        for pk, row in self.rows.items():
            row.content = msgspec.to_builtins(self.teams[pk])
        with transaction.atomic():
            jobs.hold(self.job)
            ReleasedTeam.objects.bulk_update(self.rows.values(), ["content"], 20)

    def _cases(self) -> Iterator[table.Sheet]:
        for case in live_cases(self.campaign):
            case.campaign = self.campaign
            sheets, frozen = self._read(case)
            if frozen.summaries:
                self._store(frozen)
            yield from sheets

    def _read(self, case: Case) -> tuple[list[table.Sheet], FrozenCase]:
        """Again if a judgment lands meanwhile, so that the scores are those of the matches."""
        aliases, revision = self.release.aliases, None
        while case.revision != revision:
            revision = case.revision
            self._rescore(case)
            sheets = [
                (
                    scorer,
                    [self._anonymous(row) for row in rows if row.peer in aliases],
                )
                for scorer, rows in table.read_sheets(
                    self.campaign, None, self.assessors, case=case
                )
            ]
            frozen = freeze_case(case, sheets, aliases, self.owned, self.release.reveal_models)
            case.refresh_from_db(fields=["revision"])
        return sheets, frozen

    def _anonymous(self, row: Score) -> Score:
        """Teams never learn an assessor's name."""
        aliases, number = self.release.aliases, f"assessor {len(self.numbers) + 1}"
        return row._replace(
            peer=aliases[row.peer],
            model=aliases.get(row.model, ""),
            assessor=row.assessor and self.numbers.setdefault(row.assessor, number),
        )

    def _rescore(self, case: Case) -> None:
        fresh = set(case.sheets.filter(revision=case.revision).values_list("scorer", "signature"))
        stale = [
            scorer
            for scorer in self.scorers
            if (signature := scorer.signature(self.campaign))
            and (scorer.name, signature) not in fresh
            and (jobs.action_name(refresh.action_of(scorer)), str(case.pk)) not in self.failed
        ]
        if stale:
            refresh.update_sheets(self.job, case, stale)

    def _store(self, frozen: FrozenCase) -> None:
        summaries = []
        for pk, team in self.teams.items():
            numbers = {}
            for peer in (own.peer for own in team.runs if own.peer in frozen.summaries):
                self.counts[pk] += 1
                numbers[peer] = self.counts[pk]
                content = msgspec.to_builtins(frozen.summaries[peer])
                summaries.append(
                    ReleasedSummary(
                        team=self.rows[pk], number=numbers[peer], peer=peer, content=content
                    )
                )
            candidates = [*team.missed, *frozen.missed(numbers)]
            team.missed = heapq.nlargest(MOST_MISSED, candidates, key=_loss)
        with transaction.atomic():
            jobs.hold(self.job)
            case = self.release.cases.create(content=msgspec.to_builtins(frozen.content))
            for summary in summaries:
                summary.case = case
            ReleasedSummary.objects.bulk_create(summaries)

    def _tables(self, data: Dataset, metric: str) -> None:
        tables = run("means", data, {"metric": metric})
        if self.release.reveal_names:
            aliases = self.release.aliases
            names = {aliases[peer.code]: anonymity.revealed_name(peer) for peer in self.peers}
            for one in tables:
                _add_names(one, names)
        places = defaultdict(list)
        for place in placings(data, metric):
            places[place["peer"]].append(snapshot.Placing(**place))
        for team in self.teams.values():
            peers = sorted((run.peer for run in team.runs), key=natural)
            team.placings += [place for peer in peers for place in places[peer]]
        content = msgspec.to_builtins([StoredTable.of(one) for one in tables])
        with transaction.atomic():
            jobs.hold(self.job)
            ReleasedTables.objects.create(release=self.release, metric=metric, content=content)


def _loss(unit: snapshot.MissedUnit) -> tuple[int, int, float]:
    """Heavy first; then what more of the team's runs miss, and what more of the others find."""
    return unit.weight, len(unit.missed_by), unit.found_by_others / max(unit.others, 1)


def _add_names(means: Table, names: dict[str, str]) -> None:
    if means.rows:
        after = [column.key for column in means.columns].index("peer") + 1
        columns, name = means.columns, Column("name", "Name", "text")
        means.columns = [*columns[:after], name, *columns[after:]]
        means.rows = [(*row[:after], names[row[after - 1]], *row[after:]) for row in means.rows]
