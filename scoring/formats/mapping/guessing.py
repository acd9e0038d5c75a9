"""Gives columns the roles that are beyond doubt, and asks about the rest."""

from collections.abc import Collection
from shlex import quote

from scoring.formats.cells import ATTRIBUTE, cell_text
from scoring.formats.mapping import headings
from scoring.formats.mapping.casting import Cast, option
from scoring.formats.mapping.columns import Column, listed
from scoring.formats.mapping.guessing_numbers import guess_numbers, is_counter
from scoring.formats.mapping.headings import HEADINGS
from scoring.formats.mapping.roles import IGNORE, split
from scoring.formats.nested import KEY

_MUCH_LONGER = 3
_LONG_TEXT = 100


def guess(cast: Cast, peers: Collection[str] = ()) -> None:
    """`peers` are those that other files or the campaign name."""
    guess_places(cast)
    _guess_texts(cast)
    ids = [
        column for column in _labels(cast) if column.key.endswith("id") and len(column.cells) > 1
    ]
    if cast.having("peer") and not cast.having("topic") and ids:
        _ask_for_topic(cast, ids)
    guess_numbers(cast, peers)
    if not cast.questions:
        _check_complete(cast)


def guess_places(cast: Cast) -> None:
    """The columns that say what a row is about, and those that are headed by their role."""
    for column in cast.free:
        base, name = split(column.heading)
        if ATTRIBUTE.match(column.heading) or (name and base in cast.choices.roles):
            column.role = base + name
    peer, assessor = cast.claim("peer"), cast.claim("assessor")
    around = [it for it in cast.free if not it.within or _is_around(it, assessor or peer)]
    for role in ("topic", "set", "words", "kind"):
        cast.claim(role, [column for column in around if not column.role])
    if not cast.having("topic"):
        ids = [it for it in around if it.holds_ids and not it.role]
        if named := cast.headed("source", ids):
            named.role = "topic"
    for owner in ("topic", "peer"):
        if (attribute := cast.first(f"{owner}:")) and not cast.having(owner, "text", "summary:"):
            cause = f"the column {attribute.name[:60]} needs a column {owner} beside it"
            cast.ask(cause, f"Say which that is: {option(owner, None)}")


def _is_around(column: Column, other: Column | None) -> bool:
    return other is not None and column.lies_around(other)


def _guess_texts(cast: Cast) -> None:
    peer, topic = cast.first("peer"), cast.first("topic")
    deepest = cast.first("text") or peer
    near = [it for it in cast.free if not it.within or _is_around(it, deepest)]
    if _take_documents(cast, near):
        return
    for column in cast.free:
        if _is_reference(column) and not column.holds_numbers and _fits_topics(column, cast):
            column.role = "" if cast.having("reference") and _is_stated(cast) else "reference"
    if not cast.having("text", "summary:"):
        _guess_summary(cast, near)
    for role in ("source", "narrative", "title"):
        # A short cell under `source` names a corpus, and one under `question` a rated quality.
        fitting = [it for it in near if not it.role and it.cells and _fits_topics(it, cast)]
        if cast.headed("value") and not cast.having("text"):
            fitting = [it for it in fitting if it.key != "question"]
        is_plain = role == "title" or (role == "narrative" and not peer)
        cast.claim(role, [it for it in fitting if it.holds_prose or is_plain])
    if (text := cast.headed("text", [it for it in near if not it.role])) and text.holds_prose:
        is_longest = all(text.length > it.length for it in cast.having("text"))
        if not cast.having("source") and is_longest and _fits_topics(text, cast):
            others = cast.saying("summary", "judgment") or len(_unknown_prose(cast, near)) > 2
            text.role = "source" if others or (peer and topic) else ""
    if (
        not peer
        and not cast.having("summary:")
        and not any(it.is_stated for it in cast.having("text"))
    ):
        _guess_wide(cast, near)


def _is_stated(cast: Cast) -> bool:
    return any(column.is_stated for column in cast.having("reference"))


def _is_reference(column: Column) -> bool:
    named = headings.HUMAN.fullmatch(column.heading.lower())
    return column.holds_prose and bool(named or headings.REFERENCE.fullmatch(column.key))


def _fits_topics(column: Column, cast: Cast) -> bool:
    """Whether it has one value for each topic, as far as that shows."""
    return not (cast.having("peer") and _varies(column, cast))


def _is_constant(column: Column, cast: Cast) -> bool:
    places = zip(*(it.sample for it in cast.having("topic", "set", "words")), strict=True)
    first: dict[str, str] = {}
    return bool(column.within) or all(
        first.setdefault(repr(place), text) == text
        for place, cell in zip(places, column.sample, strict=True)
        if (text := cell_text(cell).strip())
    )


def _take_documents(cast: Cast, near: list[Column]) -> bool:
    """Whether it is a table of documents, with an id for each beside its topic's."""
    topic = cast.first("topic")
    is_own = topic is not None and (topic.is_stated or topic.key in ("topic", "topicid"))
    bodies = cast.having("source", "text") or [
        it for it in near if it.key in ("text", "document", "article", "body")
    ]
    others = [it for it in near if it.key in (*HEADINGS["output"], *HEADINGS["summary"])]
    if cast.having("peer", "summary:") or others or not (is_own and bodies):
        return False
    if (cast.writer and not cast.having("id", "source")) or not cast.claim("id", near):
        return False
    bodies[0].role = "source"
    if not cast.having("headline") and (column := cast.headed("title")):
        column.role = "headline"
    cast.claim("date")
    return True


def _guess_summary(cast: Cast, near: list[Column]) -> None:
    peer, near = cast.first("peer"), [it for it in near if not it.role]
    texts = [it for it in near if not it.holds_numbers or it.key in ("text", "summary")]
    output, summary = cast.headed("output", texts), cast.headed("summary", texts)
    unknown = _unknown_prose(cast, near)
    if output and summary and peer and _varies(summary, cast) and not _varies(output, cast):
        output, summary = summary, None
    if output:
        output.role = "text"
        if summary and not cast.having("reference") and _fits_topics(summary, cast):
            summary.role = "reference"
    elif peer and (column := summary or cast.headed("text", texts)):
        _check_is_summary(column, [it for it in unknown if it is not column], cast)
    elif summary:
        beside_source = any(it.key in (*HEADINGS["source"], "text") for it in near)
        others = [it for it in unknown if it is not summary]
        if cast.writer or cast.having("reference", "assessor") or not (beside_source or others):
            summary.role = "text"
        else:
            cause = f"does {summary.name} hold references, or a system's summaries?"
            either = f"{option('reference', summary)} or {option('summary:SYSTEM', summary)}"
            cast.ask(cause, f"Say which: {either}", summary)
    elif cast.writer and (text := cast.headed("text", texts)):
        text.role = "text"


def _varies(column: Column, cast: Cast) -> bool:
    return bool(cast.having("topic")) and not _is_constant(column, cast)


def _check_is_summary(column: Column, others: list[Column], cast: Cast) -> None:
    """Long texts that are equal across peers are no summaries, if others may be."""
    topic, peer = cast.first("topic"), cast.having("peer")[0]
    is_shared = topic is not None and any(len(peers) > 1 for peers in topic.groups(peer))
    is_doubtful = not _varies(column, cast) and (
        is_shared
        or (column.key == "text" and any(column.length > _MUCH_LONGER * it.length for it in others))
    )
    if is_doubtful and others:
        cause = f"{column.name} seems to be the same for all peers. Which column holds summaries?"
        cast.ask(cause, f"Say which: {option('text', others[0])}", column)
    elif not (is_doubtful and column.length > _LONG_TEXT and _has_numbers(cast)):
        column.role = "text"


def _has_numbers(cast: Cast) -> bool:
    return bool(cast.saying("judgment")) or any(it.holds_numbers for it in cast.free)


def _unknown_prose(cast: Cast, near: list[Column]) -> list[Column]:
    described = (*HEADINGS["source"], *HEADINGS["title"], *HEADINGS["narrative"])
    return [
        column
        for column in near
        if not column.role and column.holds_prose and column.key not in described
        if not headings.REMARK.fullmatch(column.key) and column.key not in HEADINGS["topic"]
    ]


def _guess_wide(cast: Cast, near: list[Column]) -> None:
    """Columns of prose under other headings are peers, if there are several."""
    unknown = [it for it in _unknown_prose(cast, near) if it.key != "text"]
    texts, topic = [*unknown, *cast.having("text", "reference")], cast.first("topic")
    if not unknown or cast.questions or (cast.writer and cast.having("text")):
        return
    has_a_row_each = not topic or 2 * len(set(topic.cells)) > len(topic.cells)
    longest = max(unknown, key=lambda column: column.length)
    rest = [it.length for it in texts if it is not longest]
    if len(texts) < 2 or not (has_a_row_each or cast.having("set", "words")):
        if cast.having("text", "title"):
            return
        cause = f"no column is headed peer or text, so what is in {listed(unknown)}?"
        either = f"{option('peer', None)} {option('text', longest)}"
        cast.ask(cause, f"Say it: {either}, or {option('summary:SYSTEM', longest)}", *unknown)
    elif not cast.having("source") and longest.length > _MUCH_LONGER * max(_LONG_TEXT / 2, *rest):
        cause = f"{longest.name} is much longer than the rest. Is it the source, or a system?"
        either = f"{option('source', longest)} or {option(f'summary:{longest.heading}', longest)}"
        cast.ask(cause, f"Say which: {either}", longest)
        for column in unknown:
            column.role = column.role or f"summary:{column.heading}"
    else:
        for column in unknown:
            column.role = f"summary:{column.heading}"


def _check_complete(cast: Cast) -> None:
    contents, peer = cast.saying("topic", "summary", "judgment"), cast.first("peer")
    if not contents:
        if any(it.role not in ("", IGNORE) for it in cast.columns) or cast.headed("text"):
            _ask_for_contents(cast)
        return
    if not cast.having("topic") and not all(it.role.startswith("peer:") for it in contents):
        _check_numbering(cast)
    elif peer and (topic := cast.first("topic")) and topic.key == "id" and not topic.is_stated:
        _check_is_topic(topic, peer, cast)
    _check_keys(cast)
    for column in cast.having("text"):
        if column.within and not peer and not column.is_stated:
            cast.ask(f"who wrote {column.name}?", f"Say it: {option('peer', None)}")
    unowned = [it for it in cast.saying("judgment") if not it.role.startswith("value:")]
    if unowned and not (peer or cast.writer or cast.having("text")):
        cause = f"no column is headed peer, so whose are {listed(unowned)}?"
        cast.ask(cause, f"Say it: {option('peer', None)}, or --peer NAME")


def _ask_for_contents(cast: Cast) -> None:
    free = cast.free
    if not any(column.sample for column in cast.columns):
        cast.ask("has no rows under its header", "")
    elif (text := cast.headed("text")) and not cast.having("peer") and len(free) == 1:
        either = f"--peer NAME if they are summaries, or {option('source', text)}"
        cast.ask("no column is headed peer, so what are these texts?", f"Give {either}", text)
    else:
        lacking = "text" if cast.having("peer") else "peer or text"
        cause = f"no column is headed {lacking}; this has: {listed(cast.columns)}"
        cast.ask(cause, "Say what the columns hold, as in --map peer=COLUMN --map text=COLUMN")


def _labels(cast: Cast) -> list[Column]:
    """Columns without a role that may tell topics, or peers, apart."""
    return [
        column
        for column in cast.free
        if column.cells and not column.holds_prose and not column.within
        if not (headings.REMARK.fullmatch(column.key) or is_counter(column))
        if column.key.endswith("id") or (len(set(column.cells)) > 1 and not column.holds_numbers)
    ]


def _check_numbering(cast: Cast) -> None:
    """Without ids, each row is a topic or, where it is one peer's, each source."""
    labels = sorted(_labels(cast), key=lambda column: not column.key.endswith("id"))
    has_texts = cast.having("text", "summary:", "reference", "source")
    if labels or not has_texts or (cast.having("peer", "assessor") and not cast.having("source")):
        _ask_for_topic(cast, labels)


def _ask_for_topic(cast: Cast, likeliest: list[Column]) -> None:
    remedy = f"Say which holds its id: {option('topic', next(iter(likeliest), None))}"
    if likeliest and cast.having("source", "summary:", "text") and not cast.having("peer"):
        remedy += f", or have the rows numbered: {option(IGNORE, likeliest[0])}"
    cast.ask(f"no column is headed topic; this has: {listed(cast.columns)}", remedy, *likeliest[:1])


def _check_keys(cast: Cast) -> None:
    """The keys of nested objects tell their summaries apart, so they need a role."""
    peer, topics = cast.first("peer"), cast.having("topic")
    for key in cast.free:
        is_above = any(key.lies_around(it) for it in cast.saying("summary", "judgment"))
        if (
            key.heading == KEY
            and is_above
            and peer
            and topics
            and any(len(keys) > 1 for keys in peer.groups(key))
        ):
            joined = quote(f"topic={'+'.join(it.name for it in (*topics, key))}")
            cause = f"what are the keys {key.name}, such as {key.cells[0][:30]}?"
            cast.ask(cause, f"If they tell topics apart, join them to its id: --map {joined}", key)


def _check_is_topic(topic: Column, peer: Column, cast: Cast) -> None:
    """An `id` that no two peers share numbers the rows, if they do share something else."""
    if any(len(peers) > 1 for peers in topic.groups(peer)):
        return
    for other in (*cast.having("source"), *(it for it in _labels(cast) if it.key.endswith("id"))):
        if any(len(peers) > 1 for peers in other.groups(peer)):
            mend = option(IGNORE, topic) if other.role else option("topic", other)
            cause = (
                f"does {topic.name} name the topic? Rows with the same {other.name} differ in it"
            )
            cast.ask(cause, f"Say which: {option('topic', topic)} or {mend}", topic)
            return
