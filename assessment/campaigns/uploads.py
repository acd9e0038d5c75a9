"""The server's limits on what is uploaded."""

from collections.abc import Callable

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from scoring.errors import InputError
from scoring.formats.files import File, Limits, size_label

# For the form's other fields, and the lines between them.
ENVELOPE_BYTES = 100_000

View = Callable[[HttpRequest], HttpResponse]


def limits() -> Limits:
    return Limits(
        upload_bytes=settings.MAX_UPLOAD_BYTES,
        unpacked_bytes=settings.MAX_UNPACKED_BYTES,
        unpacked_files=settings.MAX_UNPACKED_FILES,
        summary_words=settings.MAX_SUMMARY_WORDS,
        document_bytes=settings.MAX_DOCUMENT_BYTES,
    )


def too_large() -> str:
    return f"The upload is over the limit of {size_label(settings.MAX_UPLOAD_BYTES)}."


def file_of(upload: "UploadedFile[bytes]") -> File:
    if (upload.size or 0) > settings.MAX_UPLOAD_BYTES:
        raise InputError(too_large(), upload.name or "")
    return File(upload.name or "upload", upload.read())


def refuse_large_requests(view: View) -> View:
    """Middleware. It comes before the CSRF check, which would spool the whole upload to disk."""

    def guarded(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if not length.isdecimal() or float(length) <= settings.MAX_UPLOAD_BYTES + ENVELOPE_BYTES:
            return view(request)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": too_large(), "problems": [too_large()]}, status=413)
        page = render_to_string("campaigns/too_large.html", {"reason": too_large()})
        return HttpResponse(page, status=413)

    return guarded
