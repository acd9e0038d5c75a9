"""Parts of the machine that some tests need. Without one a test skips, but in CI it fails."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def official_data():
    folder = Path(os.environ.get("MASTABA_TEST_DATA", ROOT.parent / "shared" / "data"))
    need(folder.is_dir(), "NIST's evaluation data is missing: set MASTABA_TEST_DATA")
    return folder


def program(name):
    path = shutil.which(name)
    need(path, f"{name} is not on PATH")
    return path
