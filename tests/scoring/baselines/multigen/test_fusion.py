import pytest

from scoring.baselines.multigen.fusion import fuse
from tests.scoring.baselines.samples import parsed

CORE = "The council closed all twelve schools in the northern valley"
OTHER = "The council has closed twelve schools across the northern valley."


@pytest.mark.parametrize(
    "basis",
    [
        f"{CORE}, which lies between two ranges.",
        f"{CORE} after a storm cut power.",
        f"{CORE}, and buses stayed in their depot.",
        "Meanwhile, the council closed all twelve schools in the northern valley.",
        "Despite loud protests, the council closed all twelve schools in the northern valley.",
        "The council, which meets every spring, closed all twelve schools in the northern valley.",
    ],
)
def test_an_aside_that_no_other_article_has_is_dropped(basis):
    assert fuse(parsed(basis, OTHER)) == f"{CORE}."


@pytest.mark.parametrize(
    "basis",
    [
        f"{CORE}, according to an unconfirmed rumour.",
        f"{CORE}, if rumours are true.",
        "The council accused teachers in twelve northern valley schools of driving while drunk.",
        "With wider support, the council can close all twelve schools in the northern valley.",
        "In 1990, the council closed all twelve schools in the northern valley.",
        "The council closed all twelve schools in the northern valley that lacked heating.",
        "The council did not close all twelve schools in the northern valley after a storm hit.",
        f'"{CORE}, which lies between two ranges," the mayor said.',
    ],
)
def test_conditions_sources_restrictions_and_quotations_stay_whole(basis):
    assert fuse(parsed(basis, OTHER)) == basis


def test_an_aside_that_another_article_has_stays():
    basis = f"{CORE} after a storm cut power."
    assert fuse(parsed(basis, "A storm cut power and the council closed twelve schools.")) == basis


def test_the_central_sentence_is_kept_when_little_is_shared():
    basis = f"{CORE} after a storm cut power."
    assert fuse(parsed(basis, "The council met.")) == basis


def test_the_weekday_goes_whether_or_not_anything_is_fused():
    assert fuse(parsed(f"{CORE} on Monday.")) == f"{CORE}."
    assert fuse(parsed(f"{CORE} on Monday, and buses stayed in their depot.", OTHER)) == f"{CORE}."


def test_a_description_is_added_once_two_articles_agree_on_it():
    basis = "Acme closed all twelve factories in the northern valley in March."
    second = "Acme, a maker of anvils, closed twelve factories in the valley."
    third = "Acme, a large maker of anvils, has closed its northern factories."
    assert fuse(parsed(basis, second)) == basis
    assert fuse(parsed(basis, second, third)) == basis.replace("Acme", "Acme, a maker of anvils,")


def test_a_source_outlives_the_aside_before_it():
    basis = f"{CORE}, which lies between two ranges, officials said."
    assert fuse(parsed(basis, OTHER)) == f"{CORE}, officials said."


def test_a_surname_is_filled_out_unless_two_people_bear_it():
    basis = "Holt closed all twelve schools in the northern valley in March."
    mayor, other = (f"{name} Holt closed twelve valley schools." for name in ("Anna", "Peter"))
    assert fuse(parsed(basis, mayor)) == f"Anna {basis}"
    assert fuse(parsed(basis, mayor, other)) == basis


def test_a_place_is_added_once_two_articles_agree_on_it():
    basis = "The old and badly rusted railway bridge collapsed late last night."
    others = [
        "The railway bridge collapsed near Dover.",
        "An old bridge collapsed near Dover at night.",
    ]
    assert fuse(parsed(basis, *others)) == basis.replace("night", "night near Dover")
