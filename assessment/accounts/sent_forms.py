"""Makes every form harmless when it is sent twice.

Django masks the CSRF token anew for each page, so the same token with the same fields is the same
form again: after a double click, a reload or the Back button. It is answered as the first was.
"""

import hashlib
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme

from assessment.accounts.models import SentForm

KEPT = timedelta(days=14)
PATIENCE_SECONDS = 20
_HANDED_OVER = "handed-over"


class OnlyOnce:
    """Middleware. Strangers are left out: their forms spend a link, or change nothing."""

    def __init__(self, view: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.view = view

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.view(request)
        sent: SentForm | None = getattr(request, "sent_form", None)
        if sent is None:
            return response
        if response.status_code == 302 and not _was_refused(request):
            # The form's own address may be a secret link, so it is not stored.
            location = "" if response["Location"] == request.path else response["Location"]
            SentForm.objects.filter(pk=sent.pk).update(location=location)
            return response
        sent.delete()
        if response.status_code == 404 and (page := _page_of(request)):
            messages.info(request, "That is gone already, so nothing was changed.")
            return redirect(page)
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        is_form = request.method == "POST" and not getattr(view, "csrf_exempt", False)
        if not (
            is_form and "csrfmiddlewaretoken" in request.POST and request.user.is_authenticated
        ):
            return None
        digest, deadline = _digest(request), time.monotonic() + PATIENCE_SECONDS
        SentForm.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
        while time.monotonic() < deadline:
            sent, is_first = SentForm.objects.get_or_create(digest=digest)
            if is_first:
                request.sent_form = sent  # type: ignore[attr-defined]
                return None
            if sent.location is not None:
                messages.info(request, "That was sent already, so nothing was done again.")
                return redirect(sent.location or request.path)
            time.sleep(0.1)
        messages.warning(request, "That was sent already, and is not finished yet.")
        return redirect(_page_of(request) or "home")


def _digest(request: HttpRequest) -> str:
    content = hashlib.sha256(repr([request.get_full_path(), *request.POST.lists()]).encode())
    for _, files in request.FILES.lists():
        for file in files:
            for chunk in file.chunks():
                content.update(chunk)
            file.seek(0)
    return salted_hmac(__name__, content.digest(), algorithm="sha256").hexdigest()


def _was_refused(request: HttpRequest) -> bool:
    """If so, the form may be tried again."""
    storage: Any = messages.get_messages(request)
    refused = any(message.level >= messages.ERROR for message in storage)
    storage.used = False
    return refused


def _page_of(request: HttpRequest) -> str:
    """Where the form was."""
    page = request.headers.get("Referer", "")
    return page if url_has_allowed_host_and_scheme(page, request.get_host()) else ""


def hand_over(request: HttpRequest, address: str, value: Any) -> HttpResponse:
    """Redirect to a page that shows a new secret once. The session holds it only until then."""
    request.session[_HANDED_OVER] = [address, value]
    return redirect(address)


def handed_over(request: HttpRequest) -> Any:
    """What `hand_over` left for this page, or None."""
    address, value = request.session.pop(_HANDED_OVER, ["", None])
    return value if address == request.path else None
