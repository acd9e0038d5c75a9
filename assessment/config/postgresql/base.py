"""Checks a kept connection twice a second at most, where Django would before every request."""

import time

from django.db.backends.postgresql import base

TRUSTED_SECONDS = 0.5


class DatabaseWrapper(base.DatabaseWrapper):
    _trusted_until = 0.0

    def is_usable(self) -> bool:
        usable = super().is_usable()
        self._trusted_until = time.monotonic() + TRUSTED_SECONDS * usable
        return usable

    def close_if_unusable_or_obsolete(self) -> None:
        """Django calls this around each request, and makes a check due."""
        super().close_if_unusable_or_obsolete()
        self.health_check_done |= time.monotonic() < self._trusted_until
