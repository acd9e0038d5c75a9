"""Installs the tools that Mastaba is timed against, each in a virtual environment of its own."""

import subprocess
import sys
import venv
from pathlib import Path

HOME = Path(__file__).parent / ".peers"


def environment(name: str, *requirements: str) -> Path:
    """The Python of the environment `name`, made on first use and again if `requirements` change.

    A peer's own commands lie beside it: `environment(...).with_name("its-command")`.
    """
    folder = HOME / name
    python = folder / "bin" / "python"
    receipt = folder / "installed.txt"
    wanted = "\n".join(requirements)
    if not (python.exists() and receipt.exists() and receipt.read_text() == wanted):
        print(f"Installing {', '.join(requirements)} in {folder}", file=sys.stderr)
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        install = [str(python), "-m", "pip", "install", "--quiet", *requirements]
        subprocess.run(install, check=True, stdout=sys.stderr)
        receipt.write_text(wanted)
    return python
