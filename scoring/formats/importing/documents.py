"""Puts documents into their sets, and decides what the plain texts are."""

from dataclasses import replace

from scoring.formats import names, news
from scoring.formats.evaluation import Origin, Target
from scoring.formats.files import stem
from scoring.formats.importing.findings import (
    Findings,
    Found,
    KnownSets,
    SummaryCopy,
    folders,
)
from scoring.formats.importing.recognise import OTHER
from scoring.formats.importing.tables import take_paired_files
from scoring.formats.importing.targets import Targets
from scoring.text import packed

LOOSE = "loose text files. If they are summaries, say who wrote them: --peer NAME"
_TWO_DOCUMENTS = (
    "Name the column that tells them apart: --map topic=COLUMN or, within a topic, --map id=COLUMN"
)


def place_plain_texts(found: Findings, sets: KnownSets) -> None:
    """A text in a set's folder is a document; one named after a set, its folder's summary."""
    listed = {name for ids in found.sets.values() for name in ids}
    loose = [
        file
        for file in found.plain_texts
        for title in [stem(file.base_name)]
        if not (title in listed or sets.of_folder(file.name) or sets.find(names.set_name(title)))
    ]
    paired = {file.name for file in take_paired_files(loose, found)}
    for waiting in found.plain_texts:
        if waiting.name in paired:
            continue
        if len(waiting.data) > found.limits.document_bytes:
            found.report.pass_over(OTHER, waiting.name)
            continue
        file = replace(waiting)  # A copy, so that the decoded text is not kept.
        title, around = stem(file.base_name), folders(file.name)
        own_set = names.set_name(title)
        named_after = sets.find(own_set) or (own_set if names.is_nist(title) else None)
        folder_set = sets.of_folder(file.name)
        if found.writer and title not in listed and (named_after or not folder_set):
            target = _loose_target(title, sets)
            peer, text = names.peer_id(found.writer.peer, target.topic), file.text.strip()
            copy = SummaryCopy(target, peer, text, Origin.OWN_FILE, file.name)
            found.summaries.append(copy._replace(kind=found.writer.kind))
        elif title in listed or folder_set:
            [document] = news.read_documents(file, found.limits)[:1]
            if title not in listed:
                # Names such as 1.txt recur in every folder.
                document = replace(document, id=f"{folder_set}/{document.id}")
            found.documents.append(Found((folder_set, document), file.name))
        elif named_after and around:
            target, text = Target(*named_after), file.text.strip()
            peer = names.peer_id(around[-1], target.topic)
            if peer.lower() in ("docs", "documents", "sources", "articles"):
                document = news.Document(title, "", None, text)
                found.documents.append(Found((named_after, document), file.name))
            else:
                found.summaries.append(SummaryCopy(target, peer, text, Origin.OWN_FILE, file.name))
        else:
            found.report.pass_over(
                LOOSE if file.base_name.endswith(".txt") or not around else OTHER, file.name
            )
    found.plain_texts.clear()


def _loose_target(title: str, sets: KnownSets) -> Target:
    """From `SET` or `SET.100`."""
    name, _, words = title.rpartition(".")
    if words.isdecimal() and len(words) < 6 and (known := sets.find(names.set_name(name))):
        return Target(*known, int(words))
    return Target(*(sets.find(names.set_name(title)) or names.set_name(title)))


def merge_documents(found: Findings, targets: Targets) -> list[news.Document]:
    """Each document once. Its id is added to its set's list in `found.sets`."""
    documents: dict[str, news.Document] = {}
    for (stated, document), file, line in found.documents:
        name = targets.set_of(stated) if stated else targets.known_sets.of_folder(file)
        other = documents.get(document.id, document)
        if other is not document and packed(other.text) != packed(document.text):
            if line is None:
                found.report.pass_over("differing second copies of documents", file)
            elif name and document.id not in found.sets[name]:
                # A table may number the documents of each set afresh.
                document = replace(document, id=f"{name}/{document.id}")
                other = documents.get(document.id, document)
            if line and other.text != document.text:
                cause = f"a second, different document has the id {other.id}"
                found.problems.add(cause, file, line, _TWO_DOCUMENTS)
        documents.setdefault(document.id, document)
        if name:
            found.sets[name][document.id] = None
    return list(documents.values())
