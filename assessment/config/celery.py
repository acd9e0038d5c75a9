"""The Celery application."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assessment.config.settings")
app = Celery("mastaba")
app.config_from_object("django.conf:settings", namespace="CELERY")
