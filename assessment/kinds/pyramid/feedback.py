"""For a release: the SCUs that each run hit, and the same as DUCView's files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from assessment.campaigns.models import Case, Peer
from assessment.campaigns.zips import Member
from assessment.judging.counted import counted
from assessment.kinds.pyramid import versions
from assessment.kinds.pyramid.models import Pyramid
from assessment.results.releases import snapshot
from assessment.results.releases.feedback import Feedback, Readings, UnitLists
from assessment.results.releases.reading import Opened
from scoring.formats import ducview
from scoring.pyramid import structure


class MatchFeedback(Feedback):
    name = "match"

    def freeze(
        self, case: Case, aliases: Mapping[str, str], reveal: bool
    ) -> tuple[Readings, UnitLists]:
        """Assessors' comments stay behind, as they may quote a model."""
        runs = case.campaign.peers.exclude(kind=Peer.Kind.HUMAN).values_list("pk", "code")
        ids = {pk: aliases[code] for pk, code in runs if code in aliases}
        readings, pyramids = defaultdict(list), set()
        for one, pyramid, text, matches in versions.matched(
            counted(case.campaign, self.name, case=case)
        ):
            if one.peer in ids:
                hits = [
                    snapshot.Hit(uid, _places(match["contributors"]))
                    for uid, match in matches.items()
                    if uid != structure.UNMATCHED and match["contributors"]
                ]
                readings[ids[one.peer]].append(snapshot.Reading(str(pyramid.version), text, hits))
                pyramids.add(pyramid)
        return readings, {str(each.version): _pyramid(each, aliases, reveal) for each in pyramids}

    def files(self, summary: Opened) -> Iterator[Member]:
        stem = re.sub(r"[^\w-]", "_", summary.case.name) + f".M.{summary.case.words or 0}.A"
        for place, reading in enumerate(summary.content.readings, start=1):
            pyramid = _plain_pyramid(summary.case.pyramids[reading.pyramid])
            matches = (structure.Match(hit.uid, _contributors(hit.places)) for hit in reading.hits)
            annotation = structure.Annotation(reading.text, tuple(matches))
            names = [f"{stem}.{model.author}" for model in pyramid.models]
            # The folder keeps apart two topics whose names differ only in punctuation.
            name = f"pan/{summary.number}-{place}/{stem}.{summary.peer}.pan"
            yield name, [ducview.write_annotation(pyramid, annotation, names)]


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


def _plain_pyramid(pyramid: snapshot.PyramidVersion) -> structure.Pyramid:
    models = (structure.Model(model.author, model.text) for model in pyramid.models)
    scus = (structure.SCU(s.uid, s.label, _contributors(s.contributors)) for s in pyramid.scus)
    return structure.Pyramid(tuple(models), tuple(scus))


def _contributors(places: list[list[snapshot.Span]]) -> tuple[structure.Contributor, ...]:
    return tuple(
        structure.Contributor(tuple(structure.Part(s.start, s.end, s.model) for s in place))
        for place in places
    )
