"""An upload's way: received, read by a job, previewed, confirmed, stored by a job."""

import io
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import timedelta

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from assessment.campaigns import jobs, uploads
from assessment.campaigns.access import Access
from assessment.campaigns.models import Job
from assessment.campaigns.setup import free_slug
from assessment.config.editions import edition_of, require_seen
from assessment.config.rows import in_groups
from assessment.exchange.archive import reading
from assessment.exchange.importing import actions
from assessment.exchange.importing.changes import Options, Outcome
from assessment.exchange.lease import Progress
from assessment.exchange.models import Chunk, Upload
from assessment.exchange.understood import MOST_TABLES, Understood
from scoring.errors import InputError
from scoring.formats.files import MB, File
from scoring.formats.report import Report

State = Upload.State
KEPT_FOR = timedelta(days=1)
AHEAD_OF_SCORING = -2
UNDER_WAY = (State.RECEIVING, State.READING, State.STORING)
OUTDATED = "The campaign changed after the preview, so nothing was imported. This is the new one."


class _PreviewOutdated(Exception):
    pass


def receive(access: Access, files: Sequence["UploadedFile[bytes]"], options: Options) -> Upload:
    if not files:
        raise InputError("Choose at least one file.")
    if sum(file.size or 0 for file in files) > settings.MAX_UPLOAD_BYTES:
        raise InputError(uploads.too_large())
    actions.checked_choices(options)
    _drop_forgotten()
    names = [file.name or "upload" for file in files]
    upload = access.campaign.uploads.create(
        person=access.person, file_names=names, options=asdict(options)
    )
    for place, file in enumerate(files):
        while data := file.read(MB):
            Chunk.objects.create(upload=upload, file=place, data=data)
    _start(upload, [State.RECEIVING], State.READING, read_upload, options)
    return upload


def edition(upload: Upload) -> int:
    """Another tab, or another organizer, may have had the files read in another way."""
    return edition_of(asdict(Options(**upload.options)), upload.outcome)


def confirm(upload: Upload, keep_whole: bool = False, seen: object = None) -> None:
    options = replace(Options(**upload.options), keep_whole=keep_whole)
    _start(upload, [State.PREVIEW], State.STORING, store_upload, options, seen)


def read_again(upload: Upload, options: Options, seen: object = None) -> None:
    """With other choices, after a preview or a refusal."""
    if not can_be_read_again(upload):
        raise InputError("This upload cannot be read again now.")
    actions.checked_choices(options)
    _start(upload, [State.PREVIEW, State.REFUSED], State.READING, read_upload, options, seen)


def can_be_read_again(upload: Upload) -> bool:
    return upload.state in (State.PREVIEW, State.REFUSED) and upload.chunks.exists()


def discard(upload: Upload) -> None:
    """Its files go; an import that is done stays in the campaign."""
    if is_under_way(upload) and upload.state == State.STORING:
        raise InputError("This upload is being stored already.")
    _delete_chunks(upload.chunks.all())
    upload.delete()


def is_under_way(upload: Upload) -> bool:
    return upload.state in UNDER_WAY and not problems_of(upload)


def problems_of(upload: Upload) -> list[str]:
    """Its own, or the failure of a job that had no chance to record any."""
    if upload.state not in UNDER_WAY:
        return list(upload.problems)
    names = [jobs.action_name(action) for action in (read_upload, store_upload)]
    own = upload.campaign.jobs.filter(action__in=names, subject=str(upload.pk))
    return list(own.filter(status=Job.Status.FAILED).values_list("error", flat=True))


def read_upload(job: Job) -> None:
    if not (upload := Upload.objects.filter(pk=int(job.subject), state=State.READING).first()):
        return

    def show(troubled: Sequence[str] = ()) -> None:
        understood = asdict(Understood.of(report, list(troubled)))
        Upload.objects.filter(pk=upload.pk, state=State.READING).update(understood=understood)

    # The first rows are shown while the rest are read.
    report = Report(on_table=lambda _: show() if len(report.tables) <= MOST_TABLES else None)
    with _refusals_kept(upload, job):
        try:
            outcome = _run(upload, None, report)
        except InputError as error:
            show([problem.file for problem in error.problems if problem.file])
            raise
        show()
        _finish(upload, job, State.PREVIEW, outcome)


def store_upload(job: Job) -> None:
    upload = Upload.objects.filter(pk=int(job.subject)).first()
    if upload and upload.state == State.STORING:
        seen = Outcome(**upload.outcome or {})

        def on_publishing(outcome: Outcome) -> None:
            if outcome.cut > seen.cut or set(outcome.notes) - set(seen.notes):
                raise _PreviewOutdated(outcome)
            _finish(upload, job, State.DONE, outcome)

        with _refusals_kept(upload, job):
            try:
                _run(upload, on_publishing)
            except _PreviewOutdated as outdated:
                _finish(upload, job, State.PREVIEW, outdated.args[0], [OUTDATED])
    _delete_chunks(Chunk.objects.filter(upload=int(job.subject), upload__state=State.DONE))


def _run(
    upload: Upload, on_publishing: Callable[[Outcome], None] | None, report: Report | None = None
) -> Outcome:
    """The import or, without `on_publishing`, its preview."""
    files, options, progress = _files(upload), Options(**upload.options), _progress(upload)
    if not reading.holds_archive(files):
        if on_publishing:
            return actions.import_files(
                upload.campaign.slug, files, options, progress, on_publishing
            )
        return actions.preview(upload.campaign.slug, files, options, progress, report)
    if not upload.person.is_owner:
        raise InputError(
            "A campaign archive brings people along, so the server's owner imports it."
        )
    slug = free_slug(files[0].name.removesuffix(".mastaba").removesuffix("-archive"))
    if on_publishing:
        return reading.import_archive(slug, files, options, progress, on_publishing)
    return reading.preview(slug, files, options, progress)


@transaction.atomic
def _start(
    upload: Upload,
    was: list[State],
    state: State,
    action: jobs.Action,
    options: Options,
    seen: object = None,
) -> None:
    waiting = Upload.objects.filter(pk=upload.pk, state__in=was)
    if not (present := waiting.select_for_update().first()):
        raise InputError("This upload is not waiting to be confirmed.")
    require_seen(edition(upload) if seen is None else seen, edition(present), "The preview")
    waiting.update(
        state=state, step="Waiting for a worker", percent=None, problems=[], options=asdict(options)
    )
    jobs.enqueue(upload.campaign, action, {str(upload.pk): 0}, AHEAD_OF_SCORING)
    upload.refresh_from_db()


@transaction.atomic
def _finish(
    upload: Upload, job: Job, state: str, outcome: Outcome | None, problems: Sequence[str] = ()
) -> None:
    jobs.hold(job)
    Upload.objects.filter(pk=upload.pk, state=upload.state).update(
        state=state, outcome=outcome and asdict(outcome), problems=list(problems), step=""
    )


@contextmanager
def _refusals_kept(upload: Upload, job: Job) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        _finish(upload, job, State.REFUSED, None, [str(problem) for problem in error.problems])


def _files(upload: Upload) -> list[File]:
    contents = [io.BytesIO() for _ in upload.file_names]
    for place, data in upload.chunks.order_by("pk").values_list("file", "data").iterator(4):
        contents[place].write(data)
    return [File(name, it.getvalue()) for name, it in zip(upload.file_names, contents, strict=True)]


def _progress(upload: Upload) -> Progress:
    last = "", 0.0

    def store(step: str, percent: int | None) -> None:
        nonlocal last
        if step != last[0] or time.monotonic() > last[1] + 0.5:
            last = step, time.monotonic()
            Upload.objects.filter(pk=upload.pk).update(step=step, percent=percent)

    return store


def _delete_chunks(chunks: QuerySet[Chunk]) -> None:
    for ids in in_groups(list(chunks.values_list("pk", flat=True)), 5):
        Chunk.objects.filter(pk__in=ids).delete()


def _drop_forgotten() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    for upload in old.exclude(state=State.DONE):
        if upload.state != State.STORING or not is_under_way(upload):
            discard(upload)
