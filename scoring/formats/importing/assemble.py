"""Joins what single files say into one evaluation."""

from collections.abc import Collection, Iterable, Iterator

from scoring.errors import InputError, Problem
from scoring.formats.evaluation import DocumentSet, Evaluation, Origin, Rating, Target, Topic
from scoring.formats.files import DEFAULT_LIMITS, Limits
from scoring.formats.importing.documents import merge_documents, place_plain_texts
from scoring.formats.importing.findings import Findings, SummaryCopy, T, Writer
from scoring.formats.importing.pyramids import merge_pyramids
from scoring.formats.importing.recognise import recognise
from scoring.formats.importing.summaries import merge_summaries
from scoring.formats.importing.table_rows import take_open_grids
from scoring.formats.importing.targets import Targets
from scoring.formats.names import Spellings
from scoring.formats.walk import Source, walk
from scoring.scores import Score


def read_evaluation(
    sources: Iterable[Source],
    limits: Limits = DEFAULT_LIMITS,
    known: Collection[Target] = (),
    writer: Writer | None = None,
    known_peers: Collection[str] = (),
) -> Evaluation:
    """Everything in these files, folders and archives, or an InputError with all the problems.

    The files may refer to the `known` targets and peers of the campaign that is being extended.
    """
    found, known = Findings(limits, writer), set(known)
    with found.problems.caught():
        for file in walk(sources, limits, found.report.pass_over):
            with found.problems.caught():
                recognise(file, found)
    if found.plain_texts:
        with found.problems.caught():
            place_plain_texts(found, Targets(found, known).known_sets)
    take_open_grids(found, known_peers)

    targets = Targets(found, known)
    result = Evaluation(report=found.report, attributes=found.attributes, judgments=found.judgments)
    result.documents = merge_documents(found, targets)
    result.pyramids, result.annotations = merge_pyramids(found, targets, known)
    result.ratings = _ratings(found, targets)
    result.summaries = merge_summaries(found, targets)
    result.scores = _scores(found, targets)
    for summary in result.summaries:
        found.sets.setdefault(summary.target.set_name, {})
    result.sets = [DocumentSet(*name, tuple(ids)) for name, ids in sorted(found.sets.items())]
    result.topics = _topics(found)
    _check_spellings(result, found)
    found.problems.raise_any()
    _count(result)
    return result


def _topics(found: Findings) -> list[Topic]:
    topics: dict[str, Topic] = {}
    for topic, file, line in found.topics:
        if topics.setdefault(topic.id, topic) != topic:
            found.problems.add(f"topic {topic.id} is there twice, in other words", file, line)
    for name in found.sets:
        topics.setdefault(name.topic, Topic(name.topic))
    return sorted(t._replace(selector=found.selectors.get(t.id, "")) for t in topics.values())


def _ratings(found: Findings, targets: Targets) -> list[Rating]:
    """Identical judgments by one assessor are one. Rated summaries join `found.summaries`."""
    ratings: dict[tuple[Target, str, str, str], Rating] = {}
    rated = set()
    for stated, file, line in _drain(found.ratings):
        target = targets.settle(stated.target, file, line)
        rating = Rating(target, *stated[1:])
        if (other := ratings.setdefault(rating[:4], rating)).value != rating.value:
            who = f"assessor {rating.assessor}" if rating.assessor else "an unnamed assessor"
            cause = (
                f"{who} gave peer {rating.peer} both {rating.value:g} and {other.value:g} "
                f"for {rating.metric} on {target}"
            )
            found.problems.add(cause, file, line)
        if (target, rating.peer) not in rated:
            rated.add((target, rating.peer))
            found.summaries.append(
                SummaryCopy(target, rating.peer, None, Origin.RATING, file, line)
            )
    return list(ratings.values())


def _scores(found: Findings, targets: Targets) -> list[Score]:
    scores: dict[Target, dict[tuple[str, ...], Score]] = {}
    for file, rows in found.scores.items():
        for row in _drain(rows):
            target = targets.settle(Target(*row[:3]), file)
            score = row._replace(topic=target.topic, set=target.set, words=target.words)
            key = score.peer, score.metric, score.model, score.assessor
            if scores.setdefault(target, {}).setdefault(key, score).value != score.value:
                cause = f"peer {score.peer} has two values of {score.metric} for {target}"
                found.problems.add(cause, file)
    return [score for of_target in scores.values() for score in of_target.values()]


def _check_spellings(result: Evaluation, found: Findings) -> None:
    spellings = Spellings()
    peers = sorted({summary.peer for summary in result.summaries})
    for role, names in (("topic", [topic.id for topic in result.topics]), ("peer", peers)):
        for name in names:
            if cause := spellings.clash(role, name):
                found.problems.add(cause)


def _drain(rows: list[T]) -> Iterator[T]:
    """Empties the list on the way, so that a large table is not held twice."""
    rows.reverse()
    while rows:
        yield rows.pop()


def _count(result: Evaluation) -> None:
    result.report.taken = {
        "topics": len(result.topics),
        "document sets": len(result.sets),
        "documents": len(result.documents),
        "summaries": sum(summary.text is not None for summary in result.summaries),
        "rated summaries without text": sum(summary.text is None for summary in result.summaries),
        "pyramids": sum(version.current for version in result.pyramids),
        "peer annotations": len(result.annotations),
        "ratings": len(result.ratings),
        "outside scores": len(result.scores),
    }
    if result.attributes:
        result.report.taken["attributes"] = len(result.attributes)
    if result.judgments:
        result.report.taken["judgments"] = len(result.judgments)
    if not any(result.report.taken.values()):
        cause = "Nothing to import was found: no topics, documents, summaries or judgments."
        raise InputError(map(Problem, [cause, *result.report.lines()]))
