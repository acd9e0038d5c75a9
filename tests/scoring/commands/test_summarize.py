import os
import subprocess
import sys

import pytest

from scoring.commands.summarize import main
from scoring.errors import InputError
from tests.needs import ROOT
from tests.scoring.baselines import samples


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "news").mkdir()
    for document in samples.flood():
        (tmp_path / "news" / f"{document.date:%Y-%m-%d}.txt").write_text(document.text)
    return str(tmp_path / "news")


def test_the_summary_goes_to_standard_output_and_the_explanation_does_not(folder, capsys):
    main(["--system", "lead", "--words", "15", "--explain", folder])
    output, messages = capsys.readouterr()
    assert output == samples.BRIDGE + "\n"
    assert messages.startswith("Time span: 2 days")
    assert messages.endswith("Choice: multigen\n")


def test_earlier_sets_and_a_corpus_can_be_named(folder, capsys):
    samples.need_nlp()
    main(["--system", "dems", "--earlier", folder, "--corpus", folder, folder])
    assert capsys.readouterr() == ("", "The documents say nothing that the earlier ones did not.\n")


def test_undated_documents_are_pointed_out(tmp_path, capsys):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"It rained in town {name}.")
    main(["--system", "lead", str(tmp_path)])
    output, messages = capsys.readouterr()
    assert output == "It rained in town b.\n"
    assert "No date in 2 of 2 documents" in messages


def test_an_empty_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=tmp_path.name):
        main(["--system", "lead", str(tmp_path)])


def test_another_process_gives_the_same_summary(data, capsys):
    samples.need_nlp()
    arguments = ["--system", "columbia", "--words", "400", str(data / "duc2001/docs/d04a")]
    main(arguments)
    command = [sys.executable, ROOT / "manage.py", "summarize", *arguments]
    other = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "1"}, text=True)
    assert other == capsys.readouterr().out
