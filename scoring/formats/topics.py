"""NIST's topic files: the XML of TAC and the rootless SGML of DUC 2005 to 2007."""

import html
import re

from scoring.errors import InputError
from scoring.formats.evaluation import DocumentSet, Topic
from scoring.formats.files import File
from scoring.formats.markup import blocks, first_content, one_line
from scoring.formats.names import set_name


def is_topic_file(opening: str) -> bool:
    return bool(re.search(r"<TACtaskdata|^[ \t]*<topic[\s>]", opening, re.I | re.M))


def read_topics(file: File) -> list[tuple[Topic, list[DocumentSet]]]:
    """Each topic with its sets. Both dialects are read as SGML, which covers this plain XML too."""
    topics = []
    for block in blocks(file.text, "topic"):
        source = block.content
        name = block.attributes.get("id") or first_content(source, "num").strip()
        if not name or not block.closed:
            cause = "a <topic> is not closed" if name else "a <topic> has neither an id nor a <num>"
            raise InputError(cause, file.name, block.line)
        topic = set_name(name).topic
        title = _text(first_content(source, "title"))
        narrative = _text(first_content(source, "narrative", "narr"))
        sets = [
            DocumentSet(topic, re.sub("docset|docs-?", "", it.tag).upper(), _ids(it.content))
            for it in blocks(source, "docset[A-Z]?|docs(?:-[A-Z])?")
        ]
        topics.append((Topic(topic, title, narrative), sets))
    if not topics:
        raise InputError("holds no <topic>", file.name)
    return topics


def _text(content: str) -> str:
    return one_line(html.unescape(content))


def _ids(content: str) -> tuple[str, ...]:
    if "<" not in content:
        return tuple(content.split())
    return tuple(filter(None, (doc.attributes.get("id") for doc in blocks(content, "doc"))))
