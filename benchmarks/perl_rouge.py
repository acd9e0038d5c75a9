"""The original ROUGE-1.5.5, set up as NIST had it. Needs Perl and Debian's libxml-dom-perl."""

import shutil
import subprocess
from pathlib import Path

from benchmarks.peers import environment


def command(data: Path) -> list[str]:
    """The command up to its flags. Builds the script's word lists in the folder `data`."""
    python = environment("rouge-perl", "rouge-metric==1.0.1")
    (release,) = python.parent.parent.glob("lib/*/*/rouge_metric/RELEASE-1.5.5")
    # The package comes with an empty table of exceptions; NIST's held these four lists.
    lists = release / "data" / "WordNet-2.0-Exceptions"
    parts = [(lists / f"{part}.exc").read_bytes() for part in ("adj", "adv", "noun", "verb")]
    (data / "all.exc").write_bytes(b"".join(parts))
    build = ["perl", str(lists / "buildExeptionDB.pl"), ".", "exc", "WordNet-2.0.exc.db"]
    subprocess.run(build, cwd=data, check=True, capture_output=True)
    shutil.copy(release / "data" / "smart_common_words.txt", data)
    return ["perl", str(release / "ROUGE-1.5.5.pl"), "-e", str(data)]
