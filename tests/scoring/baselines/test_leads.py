from scoring.baselines import summarize
from scoring.formats.news import read_folder
from scoring.rouge import tokenize
from tests.scoring.baselines.samples import document

DOCUMENTS = [
    document("The water fell back. People came home to thick mud. All ended.", day=2),
    document("Rain began. It went on.", day=1),
]


def test_lead_stops_at_the_first_sentence_of_the_newest_document_that_does_not_fit():
    assert summarize("lead", DOCUMENTS, 9) == "The water fell back."
    assert summarize("lead", DOCUMENTS, 10).endswith("back.\nPeople came home to thick mud.")


def test_lead_cuts_a_first_sentence_that_is_over_the_limit():
    assert summarize("lead", DOCUMENTS, 2) == "The water"


def test_lead_words_stops_inside_a_sentence():
    assert summarize("lead-words", DOCUMENTS, 6) == "The water fell back.\nPeople came"


def test_coverage_takes_a_sentence_of_each_document_in_turn():
    expected = "Rain began.\nThe water fell back.\nIt went on.\nPeople"
    assert summarize("coverage", DOCUMENTS, 10) == expected


def test_lead_works_in_other_languages():
    text = "Der Fluss stieg am 3. Mai stark an. Die Brücke fiel."
    assert summarize("lead", [document(text)], 9, language="de").endswith("stark an.")


def test_lead_opens_as_nists_baseline_does_on_every_set_of_duc_2007(data):
    folders = sorted(data.glob("duc2007-update/docs/*/*"))
    assert len(folders) == 30
    for folder in folders:
        name = f"{folder.name[:5]}-{folder.name[-1]}"
        (official,) = data.glob(f"duc2007-update/updateEval/ROUGE/peers/{name}.*.35")
        opening = tokenize(summarize("lead", read_folder(folder), 100))[:30]
        assert " ".join(opening) in " ".join(tokenize(official.read_text())), name
