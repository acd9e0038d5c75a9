"""Times each address of the table of roles on the study of many topics."""

import gc
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from typing import Any, NamedTuple

from benchmarks.costs import costing, heading
from benchmarks.wide_study import work_off

PAGE_AIM = 0.3


def cast(campaign: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The people and the ids that the table of roles names, as far as this campaign has them."""
    work = campaign.assignments.filter(archived=False, purpose="regular", assessor__isnull=False)
    work = work.exclude(summary__is_model=True).last()
    organizer, entrant = (campaign.memberships.get(role=role) for role in ("organizer", "team"))
    people = {"entrant": entrant.person, "author": work.assessor, "organizer": organizer.person}
    document = work.case.document_set.documents.get().pk
    ids = {
        "slug": campaign.slug,
        "membership": entrant.pk,
        "team": entrant.team_id,
        "person": work.assessor_id,
        "topic": work.topic_id,
        "case": work.case_id,
        "run": work.summary.peer_id,
        "summary": work.summary_id,
        "clarity": "readability",
        "rate": work.token,
        "match": work.token,
        "document": document,
        "pooled": document,
        "crowd": campaign.crowd_links.values_list("pk", flat=True).first(),
        "key": campaign.assignments.filter(purpose="key").values_list("token", flat=True).first(),
        "place": f"topic={work.topic.code}&peer={work.summary.peer.code}",
    }
    return people, {name: value for name, value in ids.items() if value}


def addresses(campaign: Any) -> Iterator[tuple[str, str, Any]]:
    """Each address of the table of roles that this campaign has the rows for, and who asks."""
    from django.urls import NoReverseMatch

    from assessment.results.analyses.queries import Query
    from assessment.results.models import ScoreSheet
    from scoring.reports import CATALOGUE
    from tests.roles.table import TABLE, who

    people, ids = cast(campaign)
    *_, metric = ScoreSheet.objects.filter(case=ids["case"]).exclude(values={}).latest("pk").values
    for row in TABLE:
        for role in people.keys() & who(row.rules.get("GET", "nobody")):
            try:
                path = row.path(ids).replace("metric=outside", f"metric={metric}")
            except (KeyError, NoReverseMatch):
                continue
            # Exports are timed apart, and a team's archive is the same at each of its addresses.
            if "export" not in row.name and not ("archive" in row.name and role != "entrant"):
                yield row.address, path, people[role]
    for name in CATALOGUE:
        if campaign.answers.filter(key=Query(name).key).exists():
            yield f"analysis({name})", f"/c/wide/results/{name}/", people["organizer"]


class Load(NamedTuple):
    processor: float
    wall: float
    queries: int
    size: int
    status: int
    is_download: bool


def load(client: Any, path: str) -> Load:
    with costing() as cost:
        response = client.get(path, headers={"host": "localhost"})
        size = len(response.getvalue())
    return Load(*astuple(cost), size, response.status_code, response.streaming)


def time_pages(campaign: Any) -> None:
    """The median of three loads at rest, and one load after a judgment and before any job."""
    from django.urls import reverse

    from assessment.campaigns.models import Case
    from tests.cast import client_of

    # As in a web process: every view is imported, and the collector never walks it again.
    reverse("health")
    gc.collect()
    gc.freeze()
    found: dict[str, Load] = {}
    pages = []
    for name, path, person in addresses(campaign):
        first = load(client := client_of(person), path)
        if first.status in (400, 403, 404):
            continue
        work_off(campaign)
        usual = first if first.is_download else sorted(load(client, path) for _ in range(3))[1]
        name = f"Download `{name}`" if usual.is_download else f"`{name}`"
        found[name] = max(found.get(name, usual), usual)
        pages += [(name, client, path)] * (not usual.is_download)
    Case.touch(pk=campaign.cases.first().pk)
    changed: dict[str, float] = {}
    for name, client, path in pages:
        changed[name] = max(changed.get(name, 0), load(client, path).processor)
    work_off(campaign)
    heading("Page", "Wall ms", "CPU ms", "After a judgment", "Queries", "KB")
    for name, it in sorted(found.items(), key=lambda pair: -pair[1].processor):
        after = f"{1000 * changed[name]:,.0f}" if name in changed else ""
        times = f"{1000 * it.wall:,.0f} | {1000 * it.processor:,.0f} | {after}"
        print(f"| {name} | {times} | {it.queries:,} | {it.size / 1000:,.0f} |")
    slow = sum(max(found[name].processor, after) > PAGE_AIM for name, after in changed.items())
    print(f"\nOf {len(changed)}, over 300 ms of CPU: {slow}.", flush=True)


def time_actions(campaign: Any) -> None:
    """Each write once, with what the table has it send. It is rolled back, and starts no job."""
    from django.urls import NoReverseMatch

    from tests.roles.asking import Visitor
    from tests.roles.table import TABLE, who

    people, ids = cast(campaign)
    visitors = {role: Visitor(person) for role, person in people.items()}
    found = {}
    for row in TABLE:
        for method in sorted(row.rules.keys() - {"GET"}):
            for role in sorted(people.keys() & who(row.rules[method]))[-1:]:
                visitors[role].defaults["HTTP_HOST"] = "localhost"
                with suppress(KeyError, NoReverseMatch), costing() as cost:
                    if visitors[role].follow(row, method, ids).wrote:
                        found[f"{method} `{row.address}`"] = cost
    heading("Action", "Wall ms", "CPU ms", "Queries")
    for name, it in sorted(found.items(), key=lambda pair: -pair[1].processor):
        print(f"| {name} | {1000 * it.wall:,.0f} | {1000 * it.processor:,.0f} | {it.queries:,} |")
    slow = sum(it.processor > PAGE_AIM for it in found.values())
    print(f"\nOf {len(found)}, over 300 ms of CPU: {slow}.", flush=True)
