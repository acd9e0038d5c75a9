"""Basic Elements (BE-HM): the overlap of head-modifier pairs. See docs/rouge.md."""

from collections.abc import Hashable, Mapping, Sequence

from scoring.basic_elements.extraction import extract, extractor_name
from scoring.basic_elements.units import Element, units
from scoring.rouge.counting import count_units
from scoring.rouge.jackknife import Jackknife
from scoring.rouge.options import UNIT_OVERLAP, Options
from scoring.rouge.pooling import Overlap, by_summary

__all__ = ["METRIC", "extract", "extractor_name", "score_set", "signature"]

METRIC = "be-hm"
_NIST = Options(stem=True)


def score_set(
    models: Mapping[str, Sequence[Element]], peers: Mapping[str, Sequence[Element]]
) -> dict[str, dict[str, Overlap]]:
    """Jackknifed BE-HM from each summary's elements, in the shape of `scoring.rouge.score_set`."""
    jackknife = Jackknife([(_head_modifier_pairs(models), _head_modifier_pairs(peers))])
    table = jackknife.scores(count_units(jackknife.groups), UNIT_OVERLAP, _NIST)
    return dict(zip(jackknife.names[0], by_summary([METRIC], [table]), strict=True))


def signature() -> str:
    """Names the parser, since the values are not those of NIST's Minipar."""
    return f"{METRIC}|parser:{extractor_name()}|stem:porter+wordnet|models:pooled|jackknife:yes"


def _head_modifier_pairs(
    summaries: Mapping[str, Sequence[Element]],
) -> dict[str, Sequence[Hashable]]:
    return {name: units(elements, "HM", _NIST) for name, elements in summaries.items()}
