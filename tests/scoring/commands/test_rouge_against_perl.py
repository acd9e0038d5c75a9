"""Random texts and flags, through the Perl script and through `mastaba rouge`."""

import os
import random
import subprocess
from collections import Counter

import pytest

from benchmarks import perl_rouge
from benchmarks.perl_rouge import evaluation_xml, write_config
from scoring.basic_elements.units import MODES
from scoring.rouge import lcs, stem, tokenize
from scoring.rouge.wordlists import exceptions, stop_words
from tests import needs
from tests.rouge_runs import run

SEEDS = range(int(os.environ.get("ROUGE_SEEDS", "40")))
ROOTS = ["agree", "nation", "hop", "fizz", "happy", "sayy", "y", "rat", "control", "1990", "be"]
ENDINGS = (
    "s es ies sses ed eed ing y ly e ll ational tional enci anci izer bli alli entli eli ousli "
    "ization ation ator alism iveness fulness ousness aliti iviti biliti logi icate ative alize "
    "iciti ical ful ness al ance ence er ic able ible ant ement ment ent sion tion ion ou ism ate "
    "iti ous ive ize"
)
ODDITIES = "The U.S. don't co-op $1,200.50 naïve Привет İ K -- , internationalisations a_b"
SPACES = [" "] * 12 + ["  ", "\t", ", ", " \r", "\f", "\v", "\u00a0"]
WRAPPERS = {
    "SPL": "{1}",
    "SEE": '<a name="{0}">[{0}]</a> <a href="#{0}" id={0}>{1}</a>',
    "ISI": '<S SNTNO="{0}">{1}</S>',
}


@pytest.fixture(scope="module")
def perl(tmp_path_factory):
    check = subprocess.run([needs.program("perl"), "-MXML::DOM", "-e", "1"], capture_output=True)
    needs.need(check.returncode == 0, "Perl's XML::DOM is missing: install libxml-dom-perl")
    try:
        command = perl_rouge.command(tmp_path_factory.mktemp("perl-data"))
    except subprocess.CalledProcessError as error:
        needs.need(False, f"ROUGE-1.5.5 could not be installed: {error}")
    return lambda *flags: (
        subprocess.run(
            [*command, *map(str, flags)], capture_output=True, check=True, text=True
        ).stdout
    )


def made_up_word(rng):
    return rng.choice(ROOTS) + "".join(rng.choices(ENDINGS.split(), k=rng.randint(0, 3)))


def random_vocabulary(rng):
    words = [made_up_word(rng) for _ in range(8)] + rng.sample(ODDITIES.split(), 5)
    words += rng.sample(sorted(stop_words()), 3)
    words += [word for pair in rng.sample(sorted(exceptions().items()), 2) for word in pair]
    return rng.sample(words, rng.choice([3, 8, 20]))


def random_summary(rng, words, format, is_model):
    def sentence():
        chosen = rng.choices(words, k=rng.choice([0, 1, 3, 8, 15, 15, 60]))
        return rng.choice(["", "", " "]) + "".join(word + rng.choice(SPACES) for word in chosen)

    if format == "SIMPLE":
        phrases = [
            *words,
            "nil",
            "NIL",
            "Nils",
            "old men",
            " ".join(words[:2]),
            f" {words[0]}  . as ",
        ]
        lines = [
            "|".join([*rng.choices(phrases, k=2), rng.choice(["of", "nil", "Running", "run"])])
            for _ in range(rng.randint(0, 40))
        ]
        return "".join(f"{line}\n" for line in lines)
    # The original divides by zero on a model without tokens.
    lines = ["x1 " + sentence()] * is_model + [sentence() for _ in range(rng.randint(0, 3))]
    return "\n".join(WRAPPERS[format].format(*line) for line in enumerate(lines, 1))


def random_flags(rng, format):
    choices = [
        ["", "-m", "-m"],
        ["", "-f A", "-f B"],
        ["", "", "-p 0", "-p 1", "-p 0.3"],
        ["", "-t 0", "-t 1", "-t 2"],
        ["", "-c 90", "-c 99.9", "-c 100", "-c 33"],
        ["-r 7", "-r 50", "-r 120"],
        ["-d", "-d", "-d", ""],
    ]
    if format == "SIMPLE":
        choices.append([f"-3 {mode}" for mode in MODES])
    else:
        choices += [
            ["-n 1", "-n 2", "-n 4 -x", "-n 9", ""],
            ["", "-w 1.2", "-w 1.2", "-w 2", "-w 0.7"],
            ["", "-2 4 -u", "-2 -1", "-2 0 -U", "-2 -1 -u", "-2 2"],
            ["", "", "-s"],
            ["", "", f"-l {rng.randint(2, 40)}", f"-b {rng.randint(3, 200)}"],
        ]
    return " ".join(rng.choice(options) for options in choices).split()


def random_run(rng, folder):
    format = rng.choice(["SPL", "SPL", "SPL", "SEE", "ISI", "SIMPLE", "SIMPLE"])
    words = random_vocabulary(rng)
    peers, models = [f"peer{n}" for n in range(4)], [f"model{n}" for n in range(4)]
    for name in peers + models:
        (folder / name).write_bytes(random_summary(rng, words, format, name in models).encode())
    if rng.random() < 0.25:
        lines = [[rng.choice(peers), *rng.choices(models, k=rng.randint(1, 3))] for _ in range(11)]
        rows = (" ".join(str(folder / name) for name in line) for line in lines)
        (folder / "list").write_text("# peer, models\n\n" + "\n".join(rows))
        return [*random_flags(rng, format), "-z", format, folder / "list", *rng.choice([[], ["S"]])]
    evaluations = [
        evaluation_xml(
            name,
            zip(["b", *rng.sample(["10", "9", "A"], rng.randint(0, 2))], peers, strict=False),
            zip("ZAMB", rng.sample(models, rng.randint(1, 4)), strict=False),
            folder,
            folder,
            format,
        )
        for name in rng.sample(["1", "2", "10", "33x", "D2", "D10-A", "d1"], rng.randint(1, 4))
    ]
    config = write_config(folder / "config.xml", *evaluations)
    return [*random_flags(rng, format), *rng.choice([["-a", config], [config, "b"]])]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_texts_and_flags_give_what_the_perl_script_prints(seed, perl, tmp_path, monkeypatch):
    if seed % 2:  # Inputs this small would never reach the array form of ROUGE-L.
        monkeypatch.setattr(lcs, "_FEW_SENTENCES", 0)
    arguments = random_run(random.Random(seed), tmp_path)
    expected = perl(*arguments)
    assert "ROUGE-" in expected
    assert run("--ascii", *arguments).splitlines() == expected.splitlines()


def test_every_stem_and_stop_word_is_that_of_the_perl_script(perl, tmp_path):
    """The script's `-v` prints each summary's tokens after stemming."""
    rng = random.Random(0)
    words = [*exceptions(), *stop_words(), "first", "last", "name", "ashes", "halfpence"]
    words += [made_up_word(rng) for _ in range(5000)]
    words += ["".join(rng.choices("aeysldbt", k=5)) + rng.choice(["", "ed", "ing"]) for _ in words]
    text = " ".join(words)
    (tmp_path / "text").write_text(text)
    (tmp_path / "list").write_text(f"{tmp_path}/text {tmp_path}/text")
    output = perl("-v", "-m", "-s", "-n", 1, "-x", "-r", 2, "-z", "SPL", tmp_path / "list")
    fields = next(line for line in output.splitlines() if "_cn_|" in line).split("|")
    expected = dict(zip(fields[::2], map(int, fields[1::2]), strict=True))
    del expected["_cn_"]
    assert Counter(stem(word) for word in tokenize(text) if word not in stop_words()) == expected
