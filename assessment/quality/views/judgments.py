"""One item's judgments side by side, and one judgment's history."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from assessment.campaigns.access import Access
from assessment.campaigns.views import common
from assessment.judging import saving, units
from assessment.judging.models import Assignment, Kind, Purpose
from assessment.planning import selection
from assessment.planning.needs import JUDGING
from assessment.quality import adjudication, wording


class BesideForm(forms.Form):
    beside = forms.UUIDField(required=False)


class RestoreForm(forms.Form):
    revision = forms.IntegerField()


def _assignment(access: Access, token: UUID) -> Assignment:
    return get_object_or_404(access.campaign.assignments, token=token)


@common.organizers_page
@require_safe
def judgments(request: HttpRequest, access: Access, token: UUID) -> HttpResponse:
    assignment = _assignment(access, token)
    columns = adjudication.judgments_of(assignment)
    verdict = next((one for one in columns if one.purpose == Purpose.ADJUDICATION), None)
    if beside := common.cleaned(BesideForm(request.GET))["beside"]:
        columns = [assignment, _assignment(access, beside)]
    return common.show(
        request,
        access,
        "oversight/judgments.html",
        "quality",
        assignment=assignment,
        text=wording.Wording(assignment).text,
        peer_units=units.texts(assignment.summary, access.campaign)
        if assignment.summary and assignment.kind == Kind.GRADE
        else [],
        columns=columns,
        lines=wording.side_by_side(columns),
        adjudicable=assignment.kind in JUDGING,
        verdict=verdict if verdict and not verdict.archived else None,
    )


@common.organizers_page
@require_POST
def adjudicate(request: HttpRequest, access: Access, token: UUID) -> HttpResponse:
    source, finish = _assignment(access, token), "finish" in request.POST
    with common.refusals_as_messages(request):
        verdict, receipt = adjudication.adjudicate(source, access.person, finish)
        if not finish:
            return redirect("assignment", verdict.token)
        _report(request, receipt, "Adjudicated. This judgment alone now counts in the scores.")
    return redirect("judgments", access.campaign.slug, token)


@common.organizers_page
@require_POST
def withdraw_adjudication(request: HttpRequest, access: Access, token: UUID) -> HttpResponse:
    verdict = _assignment(access, token)
    with common.refusals_as_messages(request):
        adjudication.withdraw_adjudication(verdict)
        messages.success(request, "The adjudication is archived. The assessors' judgments count.")
    return redirect("judgments", access.campaign.slug, adjudication.judgments_of(verdict)[0].token)


@common.organizers_page
def history(request: HttpRequest, access: Access, token: UUID) -> HttpResponse:
    assignment = _assignment(access, token)
    if request.method == "POST":
        revision = common.cleaned(RestoreForm(request.POST))["revision"]
        with common.refusals_as_messages(request):
            receipt = adjudication.restore(assignment, access.person, revision)
            _report(request, receipt, f"Restored revision {revision}. The later ones are kept.")
        return redirect("history", access.campaign.slug, token)
    page = common.page_of(request, wording.changes_of(assignment))
    return common.show(
        request,
        access,
        "oversight/history.html",
        "progress",
        assignment=assignment,
        page=page,
        revisions=wording.revisions(assignment, list(page)),
        columns=[assignment],
        lines=wording.side_by_side([assignment]) if assignment.kind in JUDGING else [],
        choosing=True,
        locked=saving.why_locked(assignment),
    )


@common.organizers_page
@require_POST
def resolve_flag(request: HttpRequest, access: Access, token: UUID) -> HttpResponse:
    with common.refusals_as_messages(request):
        selection.resolve_flag(_assignment(access, token), request.POST.get("flag", ""))
        messages.success(request, "The flag is resolved.")
    back = request.POST.get("back", "")
    if back.startswith("/") and url_has_allowed_host_and_scheme(back, None):
        return HttpResponseRedirect(back)
    return redirect("history", access.campaign.slug, token)


def _report(request: HttpRequest, receipt: saving.Receipt, success: str) -> None:
    if receipt.problems:
        messages.warning(request, "\n".join(["Saved, but not finished:", *receipt.problems]))
    else:
        messages.success(request, success)
