"""The list of imports, and undoing one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from assessment.campaigns.access import Access
from assessment.campaigns.views import common
from assessment.config.confirmation import ask_first, is_confirmed
from assessment.exchange.undoing import actions
from assessment.exchange.undoing.wording import counts_of, files_of
from scoring.errors import InputError


@require_safe
@common.organizers_page
def imports(request: HttpRequest, access: Access) -> HttpResponse:
    page = common.page_of(request, actions.imports(access.campaign))
    rows = [(batch, files_of(batch), counts_of(batch)) for batch in page]
    return common.show(request, access, "exchange/imports.html", "files", page=page, rows=rows)


@common.organizers_page
def undo(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    campaign = access.campaign
    batch = get_object_or_404(actions.imports(campaign), pk=pk)
    back, name = reverse("imports", args=[campaign.slug]), f"the import of {files_of(batch)}"
    if is_confirmed(request):
        try:
            actions.undo(batch)
        except InputError as refusal:
            obstacles = [problem.cause for problem in refusal.problems]
        else:
            gone = "" if campaign.published else f" {campaign} is gone with it."
            messages.success(request, f"Undid {name}.{gone}")
            return redirect(back if campaign.published else "home")
    elif not (obstacles := (undoing := actions.foresee(batch)).obstacles):
        effects: list[str | list[str]] = [
            undoing.effects,
            "To have it again, import the files again.",
        ]
        return ask_first(
            request, f"Undo {name}?", effects, "Undo the import", back, section="files"
        )
    refused = [*obstacles, "Nothing has changed."]
    return ask_first(request, f"Cannot undo {name}", refused, "", back, section="files")
