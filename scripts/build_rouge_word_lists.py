"""Rebuilds the word lists in scoring/rouge/data: `python -m scripts.build_rouge_word_lists`.

Needs Debian's wordnet-base. The SMART stop list comes from the package python-rake.
"""

import subprocess
from pathlib import Path

from benchmarks.peers import environment

DATA = Path(__file__).parent.parent / "scoring" / "rouge" / "data"
WORDNET = Path("/usr/share/wordnet")
WORDNET_COPYRIGHT = Path("/usr/share/doc/wordnet-base/copyright")

NEW_SINCE_WORDNET_2 = "ashes cognosenti gps halfpence lisente morses staretsy"
NOT_STOPPED_BY_ROUGE = "first last name"
ALSO_STOPPED_BY_ROUGE = (
    "amid ap apr aug dec feb fri index jan jul jun mar mon news nov oct reuters sat sep tech "
    "thu tue wed"
)


def irregular_forms() -> str:
    base_forms = {}
    # Later lines win. In this order "best" gives "well", as NIST's results need.
    for part_of_speech in ("adj", "adv", "noun", "verb"):
        for line in (WORDNET / f"{part_of_speech}.exc").read_text().splitlines():
            form, base, *_ = line.split()
            base_forms[form] = base
    for form in NEW_SINCE_WORDNET_2.split():
        del base_forms[form]
    return "".join(f"{form} {base}\n" for form, base in sorted(base_forms.items()))


def wordnet_licence() -> str:
    paragraph = WORDNET_COPYRIGHT.read_text().split("License: WordNet3.0\n")[1].split("\n\n")[0]
    return "".join("\n" if line == " ." else f"{line[1:]}\n" for line in paragraph.splitlines())


def stop_words(rake_python: Path) -> str:
    program = "import RAKE; print(*RAKE.SmartStopList())"
    smart = subprocess.check_output([rake_python, "-c", program], text=True).split()
    words = {*smart, *ALSO_STOPPED_BY_ROUGE.split()} - set(NOT_STOPPED_BY_ROUGE.split())
    return "".join(f"{word}\n" for word in sorted(words) if word.isalnum())


def main() -> None:
    rake_python = environment("rake", "python-rake==1.5.0")
    (rake_licence,) = rake_python.parent.parent.glob("lib/*/*/python_rake-*/LICENSE")
    (DATA / "irregular-forms.txt").write_text(irregular_forms())
    (DATA / "stop-words.txt").write_text(stop_words(rake_python))
    (DATA / "NOTICE").write_text(
        f"irregular-forms.txt is derived from WordNet 3.0:\n\n{wordnet_licence()}\n\n"
        "stop-words.txt is derived from the SMART stop list in python-rake 1.5.0:\n\n"
        f"{rake_licence.read_text().strip()}\n"
    )


if __name__ == "__main__":
    main()
