"""The tables in which people bring topics, documents, summaries and ratings."""

import re
from datetime import datetime
from functools import lru_cache
from sys import intern

from scoring.formats.evaluation import Rating, Target, Topic
from scoring.formats.names import metric_name
from scoring.formats.news import Document, written_date
from scoring.formats.tables import SYNONYMS, Layout, Row, Table

PEER = ("peer", *SYNONYMS["peer"], "model", "model_id", "model_name", "author")
OUTPUT = ("summary", "summary_text", "output", "prediction", "response", "generated_summary")
# Where a table has both, `text` is the source and `summary` the summary.
_SUMMARY = {"peer": PEER, "text": (*OUTPUT, "text")}

SUMMARY_TABLE = Layout(
    "summary table", ("topic", "peer", "text"), ("set", "words", "kind"), _SUMMARY
)
RUN_TABLE = Layout("run table", ("topic", "text"), ("set", "words", "peer"), _SUMMARY)
OUTPUT_TABLE = Layout("run table", ("topic", "text"), ("set", "words"), {"text": OUTPUT})
"""A run table that cannot be mistaken for a table of documents."""
RATING_TABLE = Layout(
    "rating table",
    ("topic", "peer", "question", "value"),
    ("set", "words", "assessor"),
    {
        "peer": PEER,
        "question": ("question", "criterion", "aspect", "dimension"),
        "assessor": ("assessor", "assessor_id", "annotator", "rater", "judge", "reviewer"),
    },
)
DOCUMENT_TABLE = Layout(
    "document table",
    ("topic", "id", "text"),
    ("set", "headline", "date"),
    {
        "topic": ("topic", "topic_id"),
        "id": ("id", "document_id", "doc_id", "docno"),
        "text": ("text", "document", "article", "body"),
        "headline": ("headline", "title"),
    },
)
TOPIC_TABLE = Layout(
    "topic table",
    ("topic", "title"),
    ("narrative",),
    {"narrative": ("narrative", "description", "statement", "query", "question")},
)


_shared_target = lru_cache(maxsize=4096)(Target)
"""One object for all the rows of a target, to keep large tables small."""


def target_and_peer(row: Row) -> tuple[Target, str]:
    topic, label, words, peer = row.summary()
    return _shared_target(topic, label, words), intern(peer)


def topic_of(row: Row) -> Topic:
    return Topic(row.set_name().topic, row.text("title"), row.text("narrative"))


def question_name(cell: str) -> str:
    """`Overall quality` becomes the metric `overall-quality`."""
    return re.sub(r"[\s_]+", "-", metric_name(cell))


def rating_of(row: Row) -> Rating | None:
    """None for a row without a value."""
    target, peer = target_and_peer(row)
    metric = question_name(row.name("question"))
    value = row.number("value")
    if value is None:
        return None
    return Rating(target, peer, intern(row.text("assessor")), intern(metric), value)


def document_of(row: Row) -> Document:
    return Document(row.name("id"), row.text("headline"), _date(row), row.name("text"))


def _date(row: Row) -> datetime | None:
    if not (cell := row.text("date")):
        return None
    if date := written_date(cell) or written_date(cell, _never_first(row.table)):
        return date
    raise row.error(f"the date {cell[:40]!r} is unclear. Write it as year-month-day: 2005-01-26")


def _never_first(table: Table) -> str:
    """One 26/01/2005 shows that a column's 03/02/2005 is in February."""
    if "date" not in table.conventions:
        pairs = (re.match(r"(\d\d?)[/-](\d\d?)[/-]", row.text("date")) for row in table)
        over_twelve = {(int(pair[1]) > 12, int(pair[2]) > 12) for pair in pairs if pair}
        day_first, month_first = (True, False) in over_twelve, (False, True) in over_twelve
        table.conventions["date"] = "" if day_first == month_first else "%m" if day_first else "%d"
    return table.conventions["date"]
