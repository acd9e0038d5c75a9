import pytest

from scoring.baselines.preprocessing import preprocess
from scoring.baselines.router import set_features
from scoring.formats.news import read_folder
from tests.scoring.baselines.samples import document


def choice(days, text="The river rose."):
    return set_features(preprocess([document(text, day) for day in days])).choice


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ([0, 79], "multigen"),
        ([0, 80], "dems"),
        ([0, 0, 0, 200, 400], "multigen"),
        ([0, 0, 200, 400], "dems"),
        ([None, None, 5], "dems"),
    ],
)
def test_dates_tell_a_single_event(days, expected):
    assert choice(days) == expected


def test_a_biography_needs_both_a_name_and_pronouns():
    assert choice([0, 400], "The crowd cheered Vega and her team.") == "dems-biography"
    assert choice([0, 400], "The crowd cheered Vega and the team.") == "dems"
    assert choice([0, 400], "The crowd cheered her team.") == "dems"


def test_duc_2001_is_routed_as_the_paper_reports(data):
    choices = {
        folder.name[:3]: set_features(preprocess(read_folder(folder))).choice
        for folder in (data / "duc2001" / "docs").iterdir()
    }
    assert len(choices) == 30
    assert {name: system for name, system in choices.items() if system != "dems"} == {
        "d04": "multigen",
        "d13": "dems-biography",
        "d24": "dems-biography",
        "d31": "dems-biography",
    }
