"""Scores from the overlap of a summary's text with the models: ROUGE and BE."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from assessment.campaigns.contents import live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.results.models import Parse
from assessment.results.scorers.base import Scored, Scorer
from scoring import basic_elements, parser, rouge

ROUGES = (*rouge.TAC_METRICS, "rouge-l")
Overlaps = Mapping[str, Mapping[str, rouge.Overlap]]


class Texts(NamedTuple):
    """By the peer's id."""

    models: dict[str, str]
    peers: dict[str, str]


class OverlapScorer(Scorer):
    def read(self, case: Case) -> Texts:
        texts = Texts({}, {})
        summaries = live_summaries().filter(case=case, text__isnull=False).order_by("peer__code")
        for peer, is_model, text in summaries.values_list("peer", "is_model", "text"):
            (texts.models if is_model else texts.peers)[str(peer)] = text or ""
        return texts


def _scored(overlaps: Overlaps) -> Iterator[Scored]:
    for peer, metrics in overlaps.items():
        for metric, (recall, precision, f) in metrics.items():
            yield Scored(int(peer), {metric: recall, f"{metric}-p": precision, f"{metric}-f": f})


class Rouge(OverlapScorer):
    name = "rouge"

    def signature(self, campaign: Campaign) -> str:
        method = rouge.signature(rouge.Options.for_language(campaign.language))
        return f"{method}|sentences:lines"

    def score(self, case: Case, given: Texts) -> Iterator[Scored]:
        if given.models:
            options = rouge.Options.for_language(case.campaign.language)
            yield from _scored(rouge.score_set(given.models, given.peers, ROUGES, options))


def why_no_basic_elements(campaign: Campaign) -> str:
    if not rouge.Options.for_language(campaign.language).stem:
        return "BE is computed for English campaigns only."
    if not parser.available():
        return f"BE needs a parser. On the server, run `{parser.INSTALL_COMMAND}` and restart."
    return ""


class BasicElements(OverlapScorer):
    name = "be"
    slow = True

    def signature(self, campaign: Campaign) -> str:
        return "" if why_no_basic_elements(campaign) else basic_elements.signature()

    def score(self, case: Case, given: Texts) -> Iterator[Scored]:
        if given.models:
            elements = _parsed([*given.models.values(), *given.peers.values()])
            models, peers = ({peer: elements[text] for peer, text in of.items()} for of in given)
            yield from _scored(basic_elements.score_set(models, peers))


def _parsed(texts: Iterable[str]) -> dict[str, Any]:
    """Each text's elements. A text is parsed once, whichever campaign or worker meets it."""
    extractor = basic_elements.extractor_name()
    keys = {text: hashlib.sha256(f"{extractor}\n{text}".encode()).hexdigest() for text in texts}
    known = Parse.objects.in_bulk(keys.values())
    if new := [text for text, key in keys.items() if key not in known]:
        extracted = zip(new, basic_elements.extract(new), strict=True)
        parses = [Parse(key=keys[text], elements=elements) for text, elements in extracted]
        Parse.objects.bulk_create(parses, ignore_conflicts=True)
        known |= {parse.key: parse for parse in parses}
    return {text: known[key].elements for text, key in keys.items()}
