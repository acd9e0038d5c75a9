"""The rows as they are stored. Nothing here or in the ledger calls a function of the product."""

import re
from collections import defaultdict
from types import SimpleNamespace

from assessment.campaigns.models import Campaign, Case, DocumentSet, Peer, Summary, Topic
from assessment.judging.models import Assignment
from assessment.kinds.pyramid.models import Pyramid

SHARED = ("match", "grade", "rate")


def _rows(model):
    return {
        row["id"]: SimpleNamespace(**row) for row in model._base_manager.order_by("pk").values()
    }


def sentences(text):
    return [list(found.span()) for found in re.finditer(r"\S[^.]*(\.|$)", text)]


def begun(row):
    return bool(row.draft or row.finished_at)


class Tables:
    def __init__(self):
        self.protocol = Campaign.objects.values_list("protocol_data", flat=True).get()
        self.questions = {f"answer:{one['metric']}": one for one in self.protocol["questions"]}
        self.topics, self.sets, self.cases = _rows(Topic), _rows(DocumentSet), _rows(Case)
        self.peers, self.summaries, self.pyramids = _rows(Peer), _rows(Summary), _rows(Pyramid)
        self.work = {str(row.token): row for row in _rows(Assignment).values()}
        self.documents = defaultdict(set)
        links = DocumentSet.documents.through.objects.values_list("documentset", "document__code")
        for document_set, code in links:
            self.documents[document_set].add(code)
        for case in self.cases.values():
            case.set = self.sets[case.document_set_id]
            case.topic = self.topics[case.set.topic_id]
        for summary in self.summaries.values():
            summary.peer = self.peers[summary.peer_id]
        for token, row in self.work.items():
            row.token = token

    def live(self, **which):
        rows = (row for row in self.work.values() if not row.archived)
        return [row for row in rows if which.items() <= vars(row).items()]

    def live_cases(self):
        return [case for case in self.cases.values() if not case.topic.archived]

    def summaries_of(self, case):
        return [s for s in self.summaries.values() if s.case_id == case and not s.peer.archived]

    def sets_of(self, topic):
        return {s.label: self.documents[s.id] for s in self.sets.values() if s.topic_id == topic}

    def current_pyramid(self, case):
        held = self.pyramids.values()
        return next((p.key for p in held if (p.case_id, p.state) == (case, "current")), None)

    def material(self):
        topics = [(t.title, t.narrative, self.sets_of(t.id)) for t in self.topics.values()]
        texts = [(s.text, s.is_model, s.units) for s in self.summaries.values()]
        return topics, texts, [(p.key, p.state) for p in self.pyramids.values()]
