"""Removing material after saying what would go, and bringing it back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from assessment.campaigns.access import Access
from assessment.campaigns.views import common
from assessment.material import browsing, removal

LISTS = {"topic": "material", "document": "documents", "peer": "peers"}


@common.organizers_page
def remove(request: HttpRequest, access: Access, noun: str, pk: int) -> HttpResponse:
    slug, thing = (
        access.campaign.slug,
        get_object_or_404(browsing.of_kind(access.campaign, noun), pk=pk),
    )
    name = (
        f"the summary of {thing.case.document_set} by peer {thing.peer}"
        if noun == "summary"
        else f"{noun} {thing.code}"
    )
    if request.method == "POST":
        with common.refusals_as_messages(request):
            if removal.remove(thing).archives:
                messages.success(request, f"Archived {name}.")
                return redirect(noun, slug, pk)
            messages.success(request, f"Deleted {name}.")
            if noun == "summary":
                return redirect("case", slug, thing.case_id)
            return redirect(LISTS[noun], slug)
    effect, template = removal.consequences(thing), "material/remove.html"
    return common.show(
        request, access, template, "material", name=name, noun=noun, pk=pk, effect=effect
    )


@common.organizers_page
@require_POST
def bring_back(request: HttpRequest, access: Access, noun: str, pk: int) -> HttpResponse:
    thing = get_object_or_404(browsing.of_kind(access.campaign, noun), pk=pk)
    removal.bring_back(thing)
    messages.success(request, f"Brought back {noun} {thing}, with its judgments.")
    return redirect(noun, access.campaign.slug, pk)
