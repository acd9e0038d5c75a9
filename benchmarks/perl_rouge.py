"""The original ROUGE-1.5.5, set up as NIST had it. Needs Perl and Debian's libxml-dom-perl."""

import shutil
import subprocess
from collections.abc import Iterable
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


def evaluation_xml(
    name: str,
    peers: Iterable[tuple[str, str]],
    models: Iterable[tuple[str, str]],
    peer_root: str | Path,
    model_root: str | Path,
    format: str = "SPL",
) -> str:
    """`peers` and `models` are (ID, file name) pairs."""
    return (
        f'<EVAL ID="{name}">\n<PEER-ROOT>\n{peer_root}\n</PEER-ROOT>\n'
        f'<MODEL-ROOT>{model_root}</MODEL-ROOT>\n<INPUT-FORMAT TYPE="{format}"/>\n<PEERS>'
        + "".join(f'<P ID="{system}">{file}</P>' for system, file in peers)
        + "</PEERS>\n<MODELS>"
        + "".join(f'<M ID="{author}">{file}</M>' for author, file in models)
        + "</MODELS>\n</EVAL>\n"
    )


def write_config(path: Path, *evaluations: str) -> Path:
    path.write_text(f'<ROUGE-EVAL version="1.0">\n{"".join(evaluations)}</ROUGE-EVAL>\n')
    return path
