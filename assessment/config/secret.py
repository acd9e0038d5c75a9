"""The secret key that a server makes for itself."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def stored_secret(path: Path) -> str:
    if not path.exists():
        # Linking publishes a whole file, and lets just one of several starting processes win.
        with NamedTemporaryFile("w", dir=path.parent) as file, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), end="", file=file, flush=True)
            os.link(file.name, path)
    return path.read_text()
