"""Zip files in other tools' layouts: SacreROUGE's and NIST's."""

from collections.abc import Iterable, Iterator

import msgspec

from assessment.campaigns.contents import live_cases, live_summaries
from assessment.campaigns.models import Campaign, Case
from assessment.campaigns.zips import zip_chunks
from assessment.config.registry import Provided
from assessment.config.rows import in_groups
from assessment.exchange.exporting.base import SacreRougeFile
from assessment.exchange.exporting.tables import target_of
from assessment.judging import assessors
from assessment.judging.counted import counted
from assessment.judging.task import shared_kinds
from assessment.results.table import score_rows

_FURTHER: Provided[SacreRougeFile] = Provided(SacreRougeFile)


def for_sacrerouge(campaign: Campaign) -> Iterator[bytes]:
    # NumPy and SciPy take longer to load than most exports take to run.
    from scoring.reports import Dataset
    from scoring.reports.exports.sacrerouge import sacrerouge_lines

    cases = {_instance_id(campaign, case): case for case in live_cases(campaign)}
    summaries = (line for name, case in cases.items() for line in _summary_lines(name, case))
    files: dict[str, Iterable[bytes]] = {"summaries.jsonl": summaries}
    if next(score_rows(campaign), None):
        files["metrics.jsonl"] = map(str.encode, sacrerouge_lines(Dataset(score_rows(campaign))))
    files |= {
        name: it.lines(cases)
        for name, it in _FURTHER.items()
        if it.setting in campaign.protocol.settings
    }
    return zip_chunks(files.items())


def _instance_id(campaign: Campaign, case: Case) -> str:
    name = str(target_of(case).set_name)
    return f"{name}-{case.words}" if case.words and len(campaign.protocol.word_limits) > 1 else name


def _summary_lines(name: str, case: Case) -> Iterator[bytes]:
    with_text = live_summaries().filter(case=case).exclude(text=None).order_by("peer")
    rows = list(with_text.values_list("peer__code", "peer__kind", "is_model", "text"))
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
    targets = {case.pk: target_of(case) for case in live_cases(campaign)}
    annotators = {}
    codes = dict(campaign.peers.values_list("pk", "code"))
    # A row names the first assessor of the first task that has judged the summary.
    for kind in reversed(shared_kinds()):
        for cases in in_groups(targets, 50):
            for one in reversed(counted(campaign, kind, case__in=cases)):
                annotators[*targets[one.case], codes[one.peer]] = labels.get(one.assessor or 0, "")
    has_scores = next(score_rows(campaign), None)
    files = nist_files(Dataset(score_rows(campaign)), annotators) if has_scores else {}
    return zip_chunks((name, [text.encode()]) for name, text in files.items())
