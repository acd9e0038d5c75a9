import csv
import json

import pytest

from benchmarks.perl_rouge import evaluation_xml, write_config
from scoring import parser
from scoring.errors import InputError
from tests.needs import need
from tests.rouge_runs import run

NIST_FLAGS = "-n 4 -w 1.2 -m -2 4 -u -c 95 -r 1000 -f A -p 0.5 -t 0 -a -d"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(folder):
    def write(name, text, encoding="utf-8"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(encoding))
        return name

    return write


def recalls(*arguments, metric="rouge-1"):
    rows = csv.DictReader(run("--format", "csv", *arguments).splitlines())
    return [float(row["recall"]) for row in rows if row["metric"] == metric]


def one_evaluation(name="1", peer_root=".", model_root=".", models=(("A", "m"),), format="SPL"):
    return evaluation_xml(name, [("S", "p")], models, peer_root, model_root, format)


@pytest.mark.parametrize(
    ("flags", "config", "official"),
    [
        (NIST_FLAGS, "ROUGE/rougejk.in", "ROUGE/rougejk.m.out"),
        ("-m -a -d -3 HM", "BE/simplejk.in", "BE/simplejk.m.hm.out"),
    ],
)
def test_the_output_equals_nists_line_for_line(data, flags, config, official):
    results = data / "duc2007-update" / "updateEval"
    output = run("--ascii", "-e", "nowhere", *flags.split(), results / config)
    assert output.splitlines() == (results / official).read_text().splitlines()


def test_the_same_input_twice_gives_the_same_averages_and_intervals(write):
    files = (
        "--predictions",
        write("p", "a b\nc\nd e f\n"),
        "--references",
        write("r", "a\nb c\nx\n"),
    )
    first = run(*files)
    assert first.count("conf.int.") == 9
    assert run(*files) == first


def test_folders_of_another_machine_are_found_beside_the_configuration(folder, write, capsys):
    write("run/peers/p", "a b")
    write("run/eval/models/m", "a b c d")
    evaluation = one_evaluation("1", "/old/home/peers", r"C:\old\eval\models")
    assert recalls("-n1", write_config(folder / "run/config.xml", evaluation)) == [0.5]
    assert "/old/home/peers does not exist; reading" in capsys.readouterr().err


def test_a_system_that_misses_evaluations_is_pointed_out(folder, write, capsys):
    other = evaluation_xml(
        "2", [("S", write("p", "a")), ("T", "p")], [("A", write("m", "a"))], "", ""
    )
    assert recalls("-n1", write_config(folder / "c.xml", one_evaluation(), other)) == [1, 1, 1]
    assert "only the evaluations that they are in: T." in capsys.readouterr().err


def test_two_missing_folders_are_never_taken_for_the_same_one(folder, write):
    write("texts/p", "a")
    write("texts/m", "a")
    config = write_config(folder / "c.xml", one_evaluation("1", "/one/texts", "/two/texts"))
    with pytest.raises(InputError, match="cannot stand for both"):
        run(config)


@pytest.mark.parametrize(
    ("evaluations", "arguments", "cause"),
    [
        ([], [], "has no <EVAL>"),
        (["<EVAL"], [], "is not XML"),
        ([one_evaluation()] * 2, [], "line 11: the EVAL ID 1 is used twice"),
        ([one_evaluation(models=[("A", "m"), ("A", "p")])], [], "model ID A is used twice"),
        ([one_evaluation(models=[])], [], "has no <M>"),
        ([one_evaluation(models=[("A", "gone")])], [], "gone: cannot be read"),
        ([one_evaluation(peer_root="/no/where")], [], "/no/where does not exist"),
        ([one_evaluation(format="PDF")], [], "the format PDF is none of"),
        ([one_evaluation(format="SIMPLE")], [], "give -3 HM"),
        ([one_evaluation(format="SIMPLE")], ["-3", "HM"], "p, line 1: expected head"),
        ([one_evaluation()], ["T"], "has no system T, only S"),
        ([one_evaluation()], ["-z", "SPL"], "leave out -z"),
        ([one_evaluation()], ["-l", "5", "-b", "5"], "not both"),
        ([one_evaluation()], ["-p", "2"], "between 0 and 1"),
        ([one_evaluation()], ["-w", "0"], "weight must lie between"),
        ([one_evaluation()], ["-x"], "nothing to compute"),
        ([one_evaluation()], ["--max-words", "2"], "p: has 3 words, over the limit of 2"),
    ],
)
def test_bad_input_is_refused_with_its_cause(folder, write, evaluations, arguments, cause):
    write("p", "a b c")
    write("m", "a b")
    with pytest.raises(InputError, match=cause):
        run(write_config(folder / "config.xml", *evaluations), *arguments)


@pytest.mark.parametrize("flags", ["", "-r 0 c", "-c 101 c", "-w x c", "--predictions p"])
def test_impossible_flags_print_the_usage(flags, capsys):
    with pytest.raises(SystemExit):
        run(*flags.split())
    assert "usage: mastaba rouge" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_summary_scores_the_same_in_any_encoding(write, encoding):
    write("p", "The café in Zürich has closed.\r\n", encoding)
    write("m", "zürich café closed today")
    assert recalls("-n1", "-z", "SPL", write("list", "p m\r\n", encoding)) == [0.75]


def test_other_scripts_score_zero_only_under_ascii(write):
    files = "--predictions", write("p", "Привет, мир"), "--references", write("r", "привет мир")
    assert recalls(*files) == [1]
    assert recalls("--ascii", *files) == [0]


def test_plain_files_pair_up_by_line_and_a_blank_reference_is_none(write):
    predictions = write("p.txt", "a b\n\nc\n\n\n")
    references = write("r1.txt", "a b\nb\nc d\n"), write("r2.txt", "a x\nb\n\n")
    assert recalls("--predictions", predictions, "--references", *references) == [0.75, 0, 0.5]


def test_plain_files_of_different_lengths_are_refused(write):
    with pytest.raises(InputError, match=r"p: has no summary 2 \(p has 1, r has 2\)"):
        run("--predictions", write("p", "a\n"), "--references", write("r", "a\nb\n"))


def test_a_prediction_without_a_reference_is_refused(write):
    with pytest.raises(InputError, match="the reference for summary 1 is empty"):
        run("--predictions", write("p", "a\nb\n"), "--references", write("r", "\nb\n"))


def test_a_separator_marks_the_sentences_within_a_line(write):
    files = "--predictions", write("p", "a b<n>c d"), "--references", write("r", "c d<n>a b")
    assert recalls("--sentence-separator", "<n>", *files, metric="rouge-l") == [1]


def test_folders_pair_up_by_file_name(write):
    for name, text in {"p/x.txt": "a", "p/y.txt": "b", "r/y.ref": "b", "r/x.ref": "a c"}.items():
        write(name, text)
    assert recalls("--predictions", "p", "--references", "r") == [0.5, 1]


def test_one_table_can_hold_the_predictions_and_the_references(write):
    table = write("t.csv", 'id;Prediction;Reference\n1;"a\nb";a b c d\n')
    assert recalls("--predictions", table, "--references", table) == [0.5]


def test_tables_with_ids_pair_up_by_them(write):
    predictions = write("p.csv", "id,summary\nx,a\ny,b\n")
    references = write("r.jsonl", '{"id": "y", "summary": "b"}\n{"id": "x", "summary": "a c"}')
    assert recalls("--predictions", predictions, "--references", references) == [0.5, 1]


def test_one_column_is_never_scored_against_itself(write):
    table = write("t.csv", "generated,summary\na,b\n")
    with pytest.raises(InputError, match="no column is headed"):
        run("--predictions", table, "--references", table)


def test_a_json_list_of_references_holds_several_references(write):
    rows = [{"prediction": "a", "references": texts} for texts in (["a b", "a"], ["a c"])]
    table = write("t.jsonl", "\n".join(map(json.dumps, rows)))
    assert recalls("--predictions", table, "--references", table) == [0.66667, 0.5]


def test_basic_elements_of_raw_text_come_from_the_parser_which_is_named(write, capsys):
    need(parser.available(), "spaCy's English parser is not installed")
    prediction = write("p", "The storm destroyed bridges.")
    reference = write("r", "A storm destroyed the old bridge.")
    files = "--predictions", prediction, "--references", reference
    assert recalls("-3", "HM", "-m", *files, metric="rouge-be-hm") == [0.66667]
    assert parser.name() in capsys.readouterr().err
