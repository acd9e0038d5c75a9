import pytest

from scoring import parser
from scoring.errors import InputError
from tests.needs import need


def test_the_parser_is_loaded_once_and_named_with_its_version():
    need(parser.available(), "spaCy's English parser is not installed")
    assert parser.load() is parser.load()
    assert parser.name() == f"en_core_web_sm-{parser.load().meta['version']}"


def test_a_missing_parser_is_reported_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.setattr(parser, "MODEL", "a_model_that_is_not_installed")
    assert not parser.available()
    with pytest.raises(InputError, match="spacy download"):
        parser.name()
