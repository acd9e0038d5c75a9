"""Links that leave the site, and the mail that carries them."""

import logging
from collections.abc import Sequence
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.http import HttpRequest
from django.template.loader import render_to_string

log = logging.getLogger(__name__)


def site_of(request: HttpRequest) -> str:
    """What to put in front of a path to make a link that works from outside."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def letter(to: str, template: str, **context: object) -> EmailMessage:
    """The template's first line is the subject."""
    subject, _, body = render_to_string(template, context).partition("\n")
    return EmailMessage(" ".join(subject.split()), body.lstrip(), to=[to])


def send(letters: Sequence[EmailMessage]) -> set[str]:
    """The addresses whose mail the mail server took."""
    reached: set[str] = set()
    if not (settings.SENDS_MAIL and letters):
        return reached
    try:
        with get_connection() as connection:
            for message in letters:
                try:
                    connection.send_messages([message])
                except (SMTPRecipientsRefused, ValueError) as error:
                    log.warning("Mail to %s was refused: %s", message.to[0], error)
                else:
                    reached.update(message.to)
    except OSError as error:
        log.warning("Mail could not be sent: %s", error)
    return reached
