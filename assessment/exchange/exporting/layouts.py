"""Zip files in other tools' layouts: SacreROUGE's and NIST's."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from assessment.campaigns.models import Campaign
from assessment.campaigns.zips import zip_chunks
from assessment.config.registry import Provided
from assessment.exchange.exporting.base import SacreRougeFile
from assessment.exchange.exporting.tables import targets_in_groups, texts_by_case
from assessment.judging import assessors
from assessment.judging.counted import counted
from assessment.judging.task import shared_kinds
from assessment.results.table import score_rows
from scoring.formats.evaluation import Target

_FURTHER: Provided[SacreRougeFile] = Provided(SacreRougeFile)


def for_sacrerouge(campaign: Campaign) -> Iterator[bytes]:
    # NumPy and SciPy take longer to load than most exports take to run.
    from scoring.reports import Dataset
    from scoring.reports.exports.sacrerouge import sacrerouge_lines

    several_limits = len(campaign.protocol.word_limits) > 1

    def instance_id(target: Target) -> str:
        name = str(target.set_name)
        return f"{name}-{target.words}" if target.words and several_limits else name

    cases = texts_by_case(campaign, "peer__code", "peer__kind", "is_model", "text")
    summaries = (b"".join(_summary_lines(instance_id(target), rows)) for target, rows in cases)
    files: dict[str, Iterable[bytes]] = {"summaries.jsonl": summaries}
    if next(score_rows(campaign), None):
        files["metrics.jsonl"] = map(str.encode, sacrerouge_lines(Dataset(score_rows(campaign))))
    files |= {
        name: it.lines(campaign, instance_id)
        for name, it in _FURTHER.items()
        if it.setting in campaign.protocol.settings
    }
    return zip_chunks(files.items())


def _summary_lines(name: str, rows: list[Any]) -> Iterator[bytes]:
    for peer, kind, _, text in rows:
        line = {
            "instance_id": name,
            "summarizer_id": peer,
            "summarizer_type": "reference" if kind == "human" else "peer",
            "summary": {"text": text},
            "references": [
                {"summarizer_id": author, "summarizer_type": "reference", "text": model}
                for author, _, is_model, model in rows
                if is_model and author != peer
            ],
        }
        yield msgspec.json.encode(line) + b"\n"


def for_nist(campaign: Campaign) -> Iterator[bytes]:
    from scoring.reports import Dataset
    from scoring.reports.exports.nist import nist_files

    labels = assessors.labels(campaign)
    annotators = {}
    codes = dict(campaign.peers.values_list("pk", "code"))
    # A row names the first assessor of the first task that has judged the summary.
    for targets in targets_in_groups(campaign):
        for kind in reversed(shared_kinds()):
            for one in reversed(counted(campaign, kind, case__in=targets)):
                annotators[*targets[one.case], codes[one.peer]] = labels.get(one.assessor or 0, "")
    has_scores = next(score_rows(campaign), None)
    files = nist_files(Dataset(score_rows(campaign)), annotators) if has_scores else {}
    return zip_chunks((name, [text.encode()]) for name, text in files.items())
