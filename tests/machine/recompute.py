"""Scores and counts, worked out plainly from the ledger and the material."""

from collections import Counter, defaultdict
from statistics import fmean

from tests.machine.ledger import by_number, standing_of

QUESTIONS = ("fluency", "focus", "depth")
SCORED = ("match", "grade", "rate")
METRICS = {*QUESTIONS, "pyramid", "precision", "degree-of-match", "cohesion"}


def scores(ledger, tables):
    """By case, peer, model and metric."""
    values = defaultdict(lambda: defaultdict(list))
    for row, made in ledger.present(tables):
        if row.kind in SCORED and row.purpose != "repeat":
            shown = (tables.summaries.get(pk) for pk in (row.summary_id, row.model_id))
            codes = [one.peer.code if one else "" for one in shown]
            for metric, value in _metrics(row.kind, made).items():
                values[row.case_id, *codes, metric][row.purpose].append(value)
    return {key: fmean(by["adjudication"] or by["regular"]) for key, by in values.items()}


def _metrics(kind, made):
    if kind == "rate":
        return {key.partition(":")[2]: value for key, value in made.entries.items()}
    if kind == "grade":
        units = by_number(made.entries, "unit").values()
        marked = {number for unit in units for number in unit["peer_units"]}
        return {
            "precision": len(marked) / len(made.seen["peer_units"]),
            "degree-of-match": fmean(unit["grade"] for unit in units),
            "cohesion": made.entries["answer:cohesion"],
        }
    pyramid, found, _ = standing_of(made)
    weights = pyramid.weights()
    size = int(sum(weights.values()) / len(pyramid.models) + 0.5)
    best = sum(sorted(weights.values(), reverse=True)[:size])
    return {"pyramid": sum(weights.get(uid, 0) for uid in found) / best if best else 0}


def unassigned(ledger, tables):
    """By kind: the assignments that the protocol wants and nobody has."""
    protocol, lacking, seats = tables.protocol, Counter(), defaultdict(list)

    def planned(kind, **which):
        return tables.live(kind=kind, purpose="regular", **which)

    def answers(row, key):
        if row.status == "done":
            return key in ledger.finished[row.token].entries
        return key not in row.unasked.split()

    for topic in tables.topics.values():
        bare = not (topic.title or topic.narrative) or not all(tables.sets_of(topic.id).values())
        if protocol["develop_topics"] and bare and not topic.archived:
            lacking["topic"] += not planned("topic", topic_id=topic.id)
    for case in tables.live_cases():
        summaries, writing = tables.summaries_of(case.id), planned("write", case_id=case.id)
        models = [one for one in summaries if one.is_model and one.text is not None]
        by_hand = protocol["judged_priorities"]
        judged = [s for s in summaries if s.text and (s.is_model or s.peer.priority <= by_hand)]
        being_written = any(row.status != "done" for row in writing)
        if protocol["write_models"]:
            brought = {one.id for one in models} - {row.summary_id for row in writing}
            lacking["write"] += max(protocol["models_per_set"] - len(brought) - len(writing), 0)
            being_written |= not writing and len(models) < protocol["models_per_set"]
        if protocol["write_models"] or any(s.case_id == case.id for s in tables.summaries.values()):
            if protocol["pyramids"] and case.id not in ledger.current:
                lacking["pyramid"] += not planned("pyramid", case_id=case.id)
            if protocol["review_pyramids"]:
                lacking["review"] += not planned("review", case_id=case.id)
        model = None if being_written else _graded_against(models, case, tables)
        if protocol["grading"]:
            waiting = tables.live(kind="grade", case_id=case.id, status="waiting")
            awaited = {row.model_id for row in waiting} | ({model.id} if model else set())
            lacking["segment"] += sum(not planned("segment", summary_id=pk) for pk in awaited)
        for one in judged:
            if protocol["pyramids"] and not one.is_model:
                seats["match"].append(len(planned("match", summary_id=one.id)))
            if protocol["grading"] and model and one is not model:
                seats["grade"].append(len(planned("grade", summary_id=one.id)))
            if rating := tables.questions:
                rows = planned("rate", summary_id=one.id)
                seats["rate"].append(min(sum(answers(r, key) for r in rows) for key in rating))
    wanted = protocol["judgments_per_item"]
    for kind, filled in seats.items():
        overlap = round(protocol["overlap"] * len(filled)) - sum(n > wanted for n in filled)
        lacking[kind] = sum(max(wanted - n, 0) for n in filled) + max(overlap, 0)
    return dict(+lacking)


def _graded_against(models, case, tables):
    """The one that is segmented, else graded against, else the developer's, else the first."""

    def rank(model):
        developers = case.topic.developer_id and model.peer.author_id == case.topic.developer_id
        segmented = tables.live(kind="segment", summary_id=model.id)
        graded = tables.live(kind="grade", model_id=model.id)
        return not segmented, not graded, not developers, model.peer.code

    return min((one for one in models if one.text), key=rank, default=None)
