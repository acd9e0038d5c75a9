"""Reading one case for a release, with nothing in it that teams may not see."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from assessment.campaigns.contents import live_summaries, model_summaries
from assessment.campaigns.models import Case, Peer
from assessment.judging.counted import decisive, finished
from assessment.judging.models import Annotation, Kind, Match, Pyramid
from assessment.results.releases import snapshot
from assessment.results.table import Sheet
from scoring.pyramid.structure import UNMATCHED


@dataclass(frozen=True)
class FrozenCase:
    content: snapshot.CaseContent
    summaries: dict[str, snapshot.SummaryContent]
    """The teams' summaries, by the peer's id in the release."""
    found: dict[str, set[int]]
    """For each matched run and baseline, the SCUs that any of its assessors found."""

    def missed(self, numbers: Mapping[str, int]) -> Iterator[snapshot.MissedUnit]:
        """By one team, given the number of each of its peers' summaries."""
        lacking: dict[int, list[str]] = defaultdict(list)
        units = {}
        for peer in numbers:
            for version in dict.fromkeys(one.pyramid for one in self.summaries[peer].readings):
                for scu in self.content.pyramids[version].scus:
                    if scu.uid not in self.found[peer] and peer not in lacking[scu.uid]:
                        units[scu.uid] = scu
                        lacking[scu.uid].append(peer)
        others = [uids for peer, uids in self.found.items() if peer not in numbers]
        finders = Counter(uid for uids in others for uid in uids)
        for uid, scu in units.items():
            yield snapshot.MissedUnit(
                *(self.content.name, self.content.words, scu.label, scu.weight, lacking[uid]),
                *(finders[uid], len(others), numbers[lacking[uid][0]]),
            )


def freeze_case(
    case: Case,
    sheets: list[Sheet],
    aliases: Mapping[str, str],
    owned: Collection[str],
    reveal_models: bool,
) -> FrozenCase:
    """`sheets` are anonymous already, and `owned` has the ids of the teams' runs."""
    scores = defaultdict(list)
    for row in (row for _, rows in sheets for row in rows if row.peer in owned):
        scores[row.peer].append(snapshot.SummaryScore(row.metric, row.value, row.model))
    written = live_summaries().filter(case=case, peer__team__isnull=False)
    texts = {aliases.get(code): text for code, text in written.values_list("peer__code", "text")}
    readings = {aliases[code]: of for code, of in _readings(case).items() if code in aliases}
    summaries = {
        peer: snapshot.SummaryContent(texts.get(peer), scores[peer], readings.get(peer, []))
        for peer in owned
        if peer in texts or scores[peer]
    }
    versions = {one.pyramid for summary in summaries.values() for one in summary.readings}
    pyramids = {
        str(pyramid.version): _pyramid(pyramid, aliases, reveal_models)
        for pyramid in case.pyramids.filter(version__in=versions)
    }
    models = model_summaries().filter(case=case).values_list("peer__code", "text")
    shown = sorted((aliases.get(code, ""), text or "") for code, text in models if reveal_models)
    topic = case.document_set.topic
    content = snapshot.CaseContent(
        *(topic.code, case.document_set.label, case.words or None, topic.title, pyramids),
        [snapshot.ModelText(*model) for model in shown],
    )
    found = {peer: {hit.uid for one in of for hit in one.hits} for peer, of in readings.items()}
    return FrozenCase(content, summaries, found)


def _readings(case: Case) -> dict[str, list[snapshot.Reading]]:
    """By the peer's code. Assessors' comments stay behind, as they may quote a model."""
    counted = finished().filter(case=case, kind=Kind.MATCH)
    counted = counted.exclude(summary__peer__kind=Peer.Kind.HUMAN)
    hits = defaultdict(list)
    matches = Match.objects.filter(annotation__assignment__in=counted).exclude(uid=UNMATCHED)
    for pk, uid, contributors in matches.values_list("annotation", "uid", "contributors"):
        if contributors:
            hits[pk].append(snapshot.Hit(uid, _places(contributors)))
    annotations = Annotation.objects.filter(assignment__in=counted).order_by("pk")
    rows = annotations.values_list(
        "pk", "assignment__summary__peer__code", "assignment__purpose", "pyramid__version", "text"
    )
    return decisive(
        (code, purpose, snapshot.Reading(str(version), text, hits[pk]))
        for pk, code, purpose, version, text in rows
    )


def _pyramid(pyramid: Pyramid, aliases: Mapping[str, str], reveal: bool) -> snapshot.PyramidVersion:
    scus = [
        snapshot.ContentUnit(uid, label, len(contributors), _places(contributors) if reveal else [])
        for uid, label, contributors in pyramid.scus.values_list("uid", "label", "contributors")
        if contributors
    ]
    models = [
        snapshot.ModelText(aliases.get(model["author"], f"M{place}"), model["text"])
        for place, model in enumerate(pyramid.model_texts if reveal else [], start=1)
    ]
    return snapshot.PyramidVersion(sorted(scus, key=lambda scu: (-scu.weight, scu.uid)), models)


def _places(contributors: list[dict[str, Any]]) -> list[list[snapshot.Span]]:
    return [
        [snapshot.Span(part["start"], part["end"], part.get("model", 0)) for part in one["parts"]]
        for one in contributors
    ]
