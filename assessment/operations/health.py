"""The address that monitors and container checks ask."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.db.models.functions import Now
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from assessment.campaigns import jobs
from assessment.campaigns.models import Job

STALLED_AFTER = timedelta(minutes=1)


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """200 while assessors can work, which takes the database and nothing else."""
    try:
        parts = {"database": "ok", "jobs": "stalled" if _stalled() else "ok"}
    except Error:
        parts = {"database": "unreachable"}
    if settings.REDIS_URL:
        parts["broker"] = "ok" if _broker_answers() else "unreachable"
    return JsonResponse(parts, status=200 if parts["database"] == "ok" else 503)


def _stalled() -> bool:
    """Whether jobs have been waiting, and no worker has held one lately."""
    since = Now() - STALLED_AFTER
    waiting = jobs.claimable().filter(created_at__lt=since)
    return waiting.exists() and not Job.objects.filter(lease_until__gt=since).exists()


def _broker_answers() -> bool:
    import redis

    try:
        with redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1) as link:
            return bool(link.ping())
    except redis.RedisError:
        return False
