import pytest

from scoring.baselines.trimming import trimmed
from tests.scoring.baselines.samples import parsed


@pytest.mark.parametrize(
    "text",
    [
        "The council closed the schools on Monday.",
        "The council closed the schools late Friday night.",
        "The council yesterday closed the schools.",
        "On Monday, the council closed the schools.",
        "But the council closed the schools on Monday.",
        "However, the council closed the schools.",
    ],
)
def test_the_weekday_and_a_link_to_the_sentence_before_go(text):
    assert trimmed(parsed(text)[0].parse) == "The council closed the schools."


@pytest.mark.parametrize(
    "text",
    [
        "The council did not close the schools on Monday.",
        "The council closed two schools on Monday and three on Tuesday.",
        "The council closed the schools until Monday.",
        "The council closed the schools on Monday, March 3.",
        "The council meets on Monday.",
        "The council spent Monday in talks.",
        "The council closed the schools, officials said.",
        '"We closed the schools on Monday," the mayor said.',
    ],
)
def test_a_day_that_matters_a_source_and_a_quotation_stay(text):
    assert trimmed(parsed(text)[0].parse) == text
