"""The organizer's page of releases."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from assessment.accounts.forms import refusals_shown
from assessment.campaigns.access import Access
from assessment.campaigns.views.common import organizers_page, posted, refusals_as_messages, show
from assessment.results.models import Release
from assessment.results.releases import actions
from assessment.results.releases.owners import uploaded_runs

LONGEST_NOTE = 5000


class ReleaseForm(forms.Form):
    note = forms.CharField(
        label="Note to the teams",
        required=False,
        max_length=LONGEST_NOTE,
        widget=forms.Textarea({"rows": 3}),
    )
    reveal_names = forms.BooleanField(
        label="Reveal the names of runs and teams",
        required=False,
        help_text="Otherwise others' runs appear as numbers. Assessors are never named.",
    )
    reveal_models = forms.BooleanField(
        label="Reveal the model summaries",
        required=False,
        help_text="With the pyramids' contributors, and .pan files of a team's own summaries. "
        "Otherwise teams get the SCUs' labels and weights only.",
    )


@organizers_page
def releases(request: HttpRequest, access: Access) -> HttpResponse:
    campaign = access.campaign
    every = list(actions.numbered(campaign))
    published = [release for release in every if release.published_at]
    shown = ("reveal_names", "reveal_models") if published else ()
    form = ReleaseForm(posted(request), initial={key: getattr(published[0], key) for key in shown})
    if form.is_valid():
        with refusals_shown(form):
            flags = {flag: flag in request.POST for flag in ("preview", "confirm")}
            actions.make_release(campaign, **form.cleaned_data, **flags)
            return redirect("releases", campaign.slug)
    draft = next((release for release in every if not release.published_at), None)
    if published:
        form.fields["note"].help_text = "A correction needs one: say what has changed, and why."
    return show(
        request,
        access,
        "results/releases.html",
        "results",
        form=form,
        published=published,
        number=published[0].number + 1 if published and published[0].number else 1,
        draft=draft,
        failure=draft and actions.failure(draft),
        missing=actions.missing_from(draft) if draft else actions.missing(campaign),
        teams=list(campaign.teams.order_by("name")),
        uploaded=list(uploaded_runs(campaign).values_list("team", flat=True)),
        renamed=_renamed(draft or next(iter(published), None)),
    )


def _renamed(release: Release | None) -> list[tuple[str, str]]:
    aliases = release.aliases if release else {}
    return sorted((code, alias) for code, alias in aliases.items() if code != alias)


@organizers_page
@require_POST
def decide(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    release = get_object_or_404(actions.numbered(access.campaign), number=number)
    with refusals_as_messages(request):
        if "discard" in request.POST:
            actions.discard(release, request.POST.get("edition"))
            messages.success(request, "It is discarded. No team has seen it.")
        else:
            actions.publish(release, "confirm" in request.POST, request.POST.get("edition"))
    return redirect("releases", access.campaign.slug)
