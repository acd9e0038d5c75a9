"""Django's database sessions, read with a prepared query."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.db.models.functions import Now

from assessment.config.prepared import first, prepared


@prepared
def _current(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=Now())


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        session = first(_current(key)) if key.isascii() and key.isalnum() else None
        if session is None:
            self._session_key = None
        return session
