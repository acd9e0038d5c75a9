"""Peers, and their summaries with the judgments on them."""

from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from assessment.campaigns.access import Access
from assessment.campaigns.contents import live_cases
from assessment.campaigns.models import Peer, Summary
from assessment.campaigns.views import common
from assessment.judging.models import KNOWN, lasting_assignments
from assessment.judging.task import TASKS, showing
from assessment.material import browsing, editing, judged_texts, removal
from assessment.material.panels import panels_of
from assessment.material.views import forms
from assessment.quality import wording


@common.organizers_page
@require_safe
def peers(request: HttpRequest, access: Access) -> HttpResponse:
    campaign, chosen = access.campaign, common.cleaned(forms.SearchForm(request.GET))
    page = common.page_of(request, browsing.peers(campaign, chosen["search"], chosen["archived"]))
    # Few topics are archived, so leaving theirs out is quicker than looking up every live one.
    gone = campaign.cases.filter(document_set__topic__archived=True)
    written = Summary.objects.filter(peer__in=list(page)).exclude(case__in=gone)
    counts, total = browsing.counts(written, "peer"), live_cases(campaign).count()
    return common.show(
        request,
        access,
        "material/peers.html",
        "material",
        page=page,
        rows=[(peer, counts.get(peer.pk, 0), total - counts.get(peer.pk, 0)) for peer in page],
        judged_priorities=campaign.protocol.judged_priorities,
        any_archived=campaign.peers.filter(archived=True).exists(),
        **chosen,
    )


@common.organizers_page
@require_safe
def peer(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    found = get_object_or_404(access.campaign.peers, pk=pk)
    cases = live_cases(access.campaign)
    if found.kind == Peer.Kind.HUMAN:
        cases = cases.filter(pk__in=found.summaries.values("case"))
    page = common.page_of(request, cases)
    written = {one.case_id: one for one in found.summaries.filter(case__in=list(page))}
    rows = [(case, written.get(case.pk)) for case in page]
    shown = {"peer": found, "page": page, "rows": rows, "going": removal.is_being_deleted(found)}
    return common.show(request, access, "material/peer.html", "material", **shown)


@common.organizers_page
@require_safe
def summary(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    found = browsing.one(access.campaign, "summary", pk)
    shown = showing(Summary.objects.filter(pk=pk), as_model=False)
    work = lasting_assignments().filter(shown, case=found.case_id).exclude(purpose__in=KNOWN)
    work = work.select_related("assessor", "campaign", "model__peer")
    ordered = work.order_by("item", "-purpose", "slot")
    items = [list(group) for _, group in groupby(ordered, lambda assignment: assignment.item)]
    return common.show(
        request,
        access,
        "material/summary.html",
        "material",
        summary=found,
        items=[
            (columns, wording.side_by_side(columns), TASKS[columns[0].kind].shared)
            for columns in items
        ],
        panels=panels_of(found),
    )


@common.organizers_page
def add_summary(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    case = get_object_or_404(access.campaign.cases, pk=pk)
    form = forms.NewSummaryForm(common.posted(request), case)
    form.initial["peer"] = request.GET.get("peer")
    return forms.edit(
        request,
        access,
        form,
        lambda **fields: ("summary", editing.add_summary(case, **fields).pk),
        heading=f"Add a summary of {case.document_set}",
    )


@common.organizers_page
def edit_summary(request: HttpRequest, access: Access, pk: int) -> HttpResponse:
    found = browsing.one(access.campaign, "summary", pk)
    initial = {"text": found.submitted_text or found.text, "is_model": found.is_model}
    form = forms.SummaryForm(common.posted(request), initial=initial)
    cost = judged_texts.cost(found)
    if fixed := "" if cost else editing.why_text_is_fixed(found):
        del form.fields["text"]
    if found.peer.kind != Peer.Kind.HUMAN:
        del form.fields["is_model"]
    if cost:
        form.fields["discard"] = forms.discard_field(cost)

    def save(discard: bool = False, **fields: Any) -> forms.Address:
        seen = request.POST["discard"] if discard else ""
        if judged_texts.correct(found, access.person, seen, **fields):
            messages.warning(request, "The work is discarded. Plan again to have it done anew.")
        return "summary", pk

    return forms.edit(
        request,
        access,
        form,
        save,
        heading=(
            f"Correct the summary of {found.case.document_set} by {found.peer.noun} {found.peer}"
        ),
        remark=fixed,
    )
