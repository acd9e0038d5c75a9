"""An edition is a fingerprint of what someone was shown. What they send back is bound to it."""

import secrets
from hashlib import blake2b

import msgspec

from scoring.errors import InputError

UNBOUND = 0
"""From a client that did not say what it had seen."""


def edition_of(*shown: object) -> int:
    """Of 48 bits, so that JavaScript holds it exactly."""
    return int.from_bytes(
        blake2b(msgspec.json.encode(shown, order="sorted"), digest_size=6).digest()
    )


def require_seen(seen: object, present: int, what: str) -> None:
    if seen not in (None, "") and str(seen) != str(present):
        raise InputError(f"{what} has changed since you saw it, so nothing was done. Look again.")


def new_key() -> str:
    """For a row that others name in JSON, and that keeps its name on another server."""
    return secrets.token_hex(8)
