"""Reading the environment, with a clear error for a value that cannot be used."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import msgspec
from platformdirs import user_data_path

from scoring.errors import InputError


def text(name: str, default: str = "") -> str:
    """An empty value counts as unset: Compose passes those on."""
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) == 0:
        raise InputError(f"{name} must be a whole number above zero, not “{value}”.")
    return int(value)


def choice(name: str, *choices: str) -> str:
    """The first choice is the default."""
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not “{value}”.")
    return value


def url(name: str, *schemes: str) -> str:
    value = text(name)
    if value and value.partition("://")[0] not in schemes:
        raise InputError(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}.")
    return value


def site(name: str) -> str:
    parts = urlsplit(url(name, "http", "https"))
    if parts.scheme and (parts.path.strip("/") or not parts.hostname):
        raise InputError(f"{name} must name a host and no path, like https://eval.example.org.")
    return parts.scheme and f"{parts.scheme}://{parts.netloc.lower()}"


def endpoint(name: str) -> str:
    """The error must not quote it, as it may hold a password."""
    value = url(name, "http", "https")
    with suppress(ValueError):
        parts = urlsplit(value)
        if not value or (parts.hostname and parts.port != 0 and value.isprintable()):
            return value.removesuffix("/").removesuffix("/chat/completions")
    raise InputError(f"{name} must name a host, like http://127.0.0.1:8080/v1.")


def request_options(name: str) -> dict[str, Any]:
    """Further fields of each request to a language model."""
    try:
        options = msgspec.json.decode(text(name, "{}"), type=dict[str, Any])
    except msgspec.DecodeError:
        raise InputError(f'{name} must be a JSON object, like {{"seed": 1}}.') from None
    for field, value in options.items():
        if field in ("model", "messages", "stream", "n"):
            raise InputError(f"{name} cannot set “{field}”.")
        is_room = field in ("max_tokens", "max_completion_tokens") and value is not None
        if is_room and not (type(value) is int and value > 0):
            raise InputError(f"In {name}, “{field}” must be a whole number above zero, or null.")
    return options


def key(name: str) -> str:
    """For a header. The error must not quote it."""
    if not all("!" <= letter <= "~" for letter in text(name)):
        raise InputError(f"{name} can hold only ASCII letters, digits and signs, and no space.")
    return text(name)


def home(name: str, subfolder: str) -> Path:
    folder = Path(text(name) or user_data_path("mastaba")).expanduser().resolve()
    try:
        for each in (folder, folder / subfolder):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot keep data in {folder}: {error.strerror}. Set {name}.") from None
    return folder / subfolder


def database(address: str, home: Path) -> dict[str, Any]:
    found: dict[str, Any] = environ.Env.db_url_config(address) if address else {}
    if address.startswith("postgres"):
        options = {"connect_timeout": 5, **found.get("OPTIONS", {})}
        engine = "assessment.config.postgresql"
        return {**found, "ENGINE": engine, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
    return {
        "ENGINE": "assessment.config.sqlite3",
        "NAME": found.get("NAME", home / "db.sqlite3"),
        "OPTIONS": {
            "timeout": 30,
            # FULL, because "Saved" promises that a change survives a power cut. On macOS only
            # fullfsync gets it past the disk's own cache.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        },
    }
