"""Removing material after saying what would go, and bringing it back."""

from collections.abc import Iterator

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from assessment.campaigns.access import Access
from assessment.campaigns.views import common
from assessment.config.confirmation import ask_first
from assessment.material import browsing, removal
from scoring.reports.wording import so_many
from scoring.terms import worded

LISTS = {"topic": "material", "document": "documents", "peer": "peers"}


@common.organizers_page
def remove(request: HttpRequest, access: Access, noun: str, pk: int) -> HttpResponse:
    slug, thing = access.campaign.slug, browsing.one(access.campaign, noun, pk)
    name = (
        f"the summary of {thing.case.document_set} by {thing.peer.noun} {thing.peer}"
        if noun == "summary"
        else f"{browsing.noun_of(thing)} {thing.code}"
    )
    if request.method == "POST":
        with common.refusals_as_messages(request):
            if (done := removal.remove(thing)).archives:
                messages.success(request, f"Archived {name}.")
                return redirect(noun, slug, pk)
            later = f"Removed {name} from all work and scores. Deleting it takes a moment."
            messages.success(request, later if done.by_job else f"Deleted {name}.")
            if noun == "summary":
                return redirect("case", slug, thing.case_id)
            return redirect(LISTS[noun], slug)
    effect = removal.consequences(thing)
    verb = "Archive" if effect.archives else "Delete"
    return ask_first(
        request,
        f"{verb} {name}?",
        [effect.refusal] if effect.refusal else _effects(noun, browsing.noun_of(thing), effect),
        "" if effect.refusal else verb,
        reverse(noun, args=[slug, pk]),
        section="material",
    )


def _effects(noun: str, called: str, effect: removal.Removal) -> Iterator[str | list[str]]:
    yield (
        "It has been worked on, so nothing is erased, and you can bring it back. "
        "This leaves the work lists and the scores:"
        if effect.archives
        else "No assessor has worked on it. This cannot be undone, and deletes:"
    )
    sets = f", which is in {so_many(effect.sets, 'set')}" * bool(effect.sets)
    itself = f"the {called}{sets}" + " (its documents stay)" * (noun == "topic")
    built = f"what is built on its {worded('models')} in {so_many(effect.pyramids, 'set')}"
    lines = {
        itself: noun != "summary",
        so_many(effect.summaries, "summary", "summaries"): effect.summaries,
        f"{so_many(effect.judgments, 'judgment')}, finished or begun": effect.judgments,
        f"{so_many(effect.unstarted, 'assignment')} that nobody has started": effect.unstarted,
        built: effect.pyramids and noun == "topic",
        so_many(effect.scores, "uploaded score"): effect.scores,
        f"{so_many(effect.by_machines, 'judgment')} by a machine": effect.by_machines,
    }
    yield [line for line, applies in lines.items() if applies]
    if effect.pyramids and noun == "peer":
        yield f"Its {worded('models')} no longer count for ROUGE, but {built} stays."


@common.organizers_page
@require_POST
def bring_back(request: HttpRequest, access: Access, noun: str, pk: int) -> HttpResponse:
    thing = browsing.one(access.campaign, noun, pk)
    with common.refusals_as_messages(request):
        removal.bring_back(thing)
        messages.success(
            request, f"Brought back {browsing.noun_of(thing)} {thing}, with its judgments."
        )
    return redirect(noun, access.campaign.slug, pk)
