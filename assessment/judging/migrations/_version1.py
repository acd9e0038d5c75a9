"""Version 1 kept each kind of judgment in tables of its own. This turns them into entries.

The migration and the reader of old archives both pass every old row to `absorb`, which collects
them as drafts, and then call `settle`.
"""

import re
from contextlib import nullcontext

from django.db.models import Q

from assessment.config import rows
from assessment.judging.models.version import Version

TABLES = {
    f"judging.{name}": entries
    for name, entries in {
        "rating": lambda row: {f"answer:{row['metric']}": float(row["value"])},
        "draft": lambda row: {"text": row["text"] or None},
        "review": lambda row: {"approved": row["approved"], "comment": row["comment"] or None},
        "modelunit": lambda row: {"units": [[row["start"], row["end"]]]},
        "grade": lambda row: {f"unit:{row['unit']}": _pick(row, "grade", "peer_units")},
        "annotation": lambda row: {"nothing": row["nothing_matches"] or None},
        "match": lambda row: {f"match:{row['uid']}": _pick(row, "contributors", "comment")},
    }.items()
}
_SCU = ("label", "contributors", "comment", "merged", "split_from", "place")
_CARRIED = re.compile(r"The pyramid changed to version (\d+)")


def _pick(row, *names):
    return {name: row[name] for name in names}


def _table(apps, label):
    return apps.get_model(label)._base_manager


def absorb(apps, table, old_rows):
    owners = [row.get("assignment_id") or row["annotation_id"] for row in old_rows]
    assignments = _table(apps, "judging.assignment").only("draft").in_bulk(owners)
    pyramids = _table(apps, "judging.pyramid").filter(pk__in={r.get("pyramid_id") for r in old_rows})
    keys = dict(pyramids.values_list("pk", "key"))
    for owner, row in zip(owners, old_rows, strict=True):
        draft, entries = assignments[owner].draft or Version(), TABLES[table](row)
        if "units" in entries:
            entries["units"] = sorted(entries["units"] + draft.entries.get("units", []))
        if "pyramid_id" in row:
            basis = _pick(row, "text", "recheck") | {"pyramid": keys[row["pyramid_id"]]}
            draft = Version(draft.entries, basis)
        assignments[owner].draft = draft.changed(entries)
    rows.update(list(assignments.values()), ["draft"])


def settle(apps, campaign, step=nullcontext):
    """Tell finished versions from drafts. `step` gives a transaction for each part of the work."""
    if campaign.protocol_data.get("pyramids") or campaign.protocol_data.get("grading"):
        # NIST's presets go on with Tukey's test.
        campaign.protocol_data = {"method": "nist", **campaign.protocol_data}
        with step():
            stored = _table(apps, "campaigns.campaign").filter(pk=campaign.pk)
            stored.update(protocol_data=campaign.protocol_data)
    asked = [f"answer:{q['metric']}" for q in campaign.protocol_data.get("questions", ())]
    work = _table(apps, "judging.assignment").filter(campaign=campaign.pk)
    begun = Q(revision__gt=0) | Q(finished_at__isnull=False) | Q(purpose="adjudication")
    for ids in rows.in_groups(list(work.filter(begun).values_list("pk", flat=True))):
        some = list(work.filter(pk__in=ids).select_related("summary"))
        with step():
            for one in some:
                _settle(apps, one)
                if one.kind == "rate" and one.finished:
                    one.unasked = " ".join(key for key in asked if key not in one.finished.entries)
            rows.update(some, ["finished", "draft", "status", "finished_at", "unasked"])
    for pyramid in _table(apps, "judging.pyramid").filter(case__campaign=campaign.pk, state="draft"):
        builders = work.filter(case=pyramid.case_id, kind="pyramid").order_by("archived", "purpose")
        scus = {f"scu:{scu.pop('uid')}": scu for scu in pyramid.scus.values("uid", *_SCU)}
        with step():
            draft = Version(scus, {"models": pyramid.model_texts})
            work.filter(pk__in=builders.values("pk")[:1]).update(draft=draft)
            pyramid.delete()


def _settle(apps, one):
    present, one.draft = one.draft or Version(), None
    if one.kind == "pyramid":
        if one.purpose == "adjudication" and not one.finished_at:
            one.status, one.finished_at = "done", one.created_at
        return
    if one.kind == "topic":
        # Its work is in the topic itself.
        entries = _topic_entries(one.topic)
        one.draft = Version(entries, {"from": entries}) if one.status != "done" and entries else None
        return
    if one.kind == "review":
        current = _table(apps, "judging.pyramid").filter(case=one.case_id, state="current")
        present = Version(present.entries, {"pyramid": current.values_list("key", flat=True).first()})
    if one.kind == "grade":
        present = Version(present.entries, {"units": one.summary.units})
    if not one.finished_at:
        one.draft = present if present.entries else None
    elif one.status != "open":
        one.finished = present
    else:
        _reopened(apps, one, present)


def _topic_entries(topic):
    entries = _pick(vars(topic), "title", "narrative")
    for each in topic.sets.all():
        codes = each.documents.order_by("date", "code").values_list("code", flat=True)
        entries[f"set:{each.label}"] = list(codes)
    return {key: value for key, value in entries.items() if value}


def _reopened(apps, one, present):
    """What had been finished was overwritten, and is found again in the history."""
    finished, carried_to, edited = present, None, False
    for change in one.changes.order_by("-revision"):
        if change.status != "open":
            break
        finished = finished.changed(change.before | {"flag": None})
        if carried := _CARRIED.fullmatch(change.note):
            carried_to = int(carried[1])
        edited |= not carried and bool(change.after.keys() - {"flag"})
    one.finished, one.draft = finished, present if edited else None
    if carried_to:
        pyramids = list(_table(apps, "judging.pyramid").filter(case=one.case_id).order_by("version"))
        line = [row for row in pyramids if row.version < carried_to][-1:]
        line += [row for row in pyramids if row.version >= carried_to and not row.batch_id]
        for parent, child in zip(line, line[1:], strict=False):
            child.parent = parent.key
            child.save(update_fields=["parent"])
        basis = {"text": present.basis["text"], "pyramid": line[0].key}
        one.finished = Version(finished.entries, basis)
    if one.kind == "write":
        one.status = "done"
