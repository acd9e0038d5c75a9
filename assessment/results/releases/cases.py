"""Reading one case for a release, with nothing in it that teams may not see."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from assessment.campaigns.contents import live_summaries, model_summaries
from assessment.campaigns.models import Case
from assessment.results.releases import snapshot
from assessment.results.releases.feedback import FEEDBACK, Readings, UnitLists
from assessment.results.table import Sheet
from scoring.scores import averaged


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
    for row in averaged(row for _, rows in sheets for row in rows if row.peer in owned):
        scores[row.peer].append(snapshot.SummaryScore(row.metric, row.value, row.model))
    written = live_summaries().filter(case=case, peer__team__isnull=False)
    texts = {aliases.get(code): text for code, text in written.values_list("peer__code", "text")}
    readings: Readings = defaultdict(list)
    units: UnitLists = {}
    for feedback in FEEDBACK.values():
        of_peers, lists = feedback.freeze(case, aliases, reveal_models)
        units |= lists
        for peer, each in of_peers.items():
            readings[peer] += each
    summaries = {
        peer: snapshot.SummaryContent(texts.get(peer), scores[peer], readings.get(peer, []))
        for peer in owned
        if peer in texts or scores[peer]
    }
    versions = {one.pyramid for summary in summaries.values() for one in summary.readings}
    models = model_summaries().filter(case=case).values_list("peer__code", "text")
    shown = sorted((aliases.get(code, ""), text or "") for code, text in models if reveal_models)
    topic = case.document_set.topic
    content = snapshot.CaseContent(
        *(
            topic.code,
            case.document_set.label,
            case.words or None,
            topic.title,
            {key: units[key] for key in sorted(versions)},
        ),
        [snapshot.ModelText(*model) for model in shown],
    )
    found = {peer: {hit.uid for one in of for hit in one.hits} for peer, of in readings.items()}
    return FrozenCase(content, summaries, found)
