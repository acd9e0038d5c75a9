"""The checklist, and the live dashboard."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from assessment.campaigns.access import Access
from assessment.judging import queue
from assessment.judging.material import browsing
from assessment.judging.oversight import checklist, tracking
from assessment.judging.oversight.pages.common import organizers_page, page_of, show
from assessment.judging.oversight.phrases import counted


@organizers_page
@require_safe
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    queue.open_ready(access.campaign)
    steps = checklist.Checklist(access.campaign).steps()
    return show(
        request,
        access,
        "oversight/overview.html",
        "overview",
        steps=steps,
        next_step=next((step for step in steps if not (step.done or step.optional)), None),
        failures=checklist.failures(access.campaign),
    )


@organizers_page
@require_POST
def retry(request: HttpRequest, access: Access) -> HttpResponse:
    count = checklist.retry_failed(access.campaign)
    messages.success(request, f"{counted(count, 'job')} will be tried again.")
    return redirect("overview", access.campaign.slug)


@organizers_page
@require_safe
def progress(request: HttpRequest, access: Access) -> HttpResponse:
    board = tracking.dashboard(access.campaign)
    page = page_of(request, browsing.topics(access.campaign))
    grid = tracking.by_topic(access.campaign, list(page), [task.kind for task in board.tasks])
    template = "oversight/progress.html"
    return show(request, access, template, "progress", board=board, page=page, grid=grid)
