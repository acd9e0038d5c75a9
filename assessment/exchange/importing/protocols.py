"""The protocol that files imply, and what an existing protocol must gain to hold them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil, floor
from typing import TypeVar

from django.db.models import Count, Max, Min, Q
from django.utils.text import slugify
from msgspec.structs import replace

from assessment.campaigns.models import Campaign, Case, Summary
from assessment.campaigns.protocol import PRESETS, STANDARD_QUESTIONS, Protocol, Question
from assessment.campaigns.protocol_rules import is_built_in
from assessment.exchange.importing.changes import Changes
from assessment.exchange.models import Intake
from assessment.judging.models import Kind, Pyramid, Rating
from assessment.results.table import UPLOADED
from scoring.formats.evaluation import Evaluation, Target
from scoring.formats.names import is_nist

Choice = TypeVar("Choice", str, int)

_STANDARD = {question.metric: question for question in STANDARD_QUESTIONS}
NO_MODELS = "import people's summaries, have assessors write them, or turn these tasks off"
_USUAL_TOPS = (5, 7, 10, 100)


@dataclass
class Facts:
    """About the campaign as it will be: what it holds already, with what the files bring."""

    topics: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    limits: set[int] = field(default_factory=set)
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The lowest and highest rating, by the name of the question."""
    model_counts: list[int] = field(default_factory=list)
    pyramids: bool = False

    def note_rating(self, name: str, value: float) -> None:
        low, high = self.ranges.get(name, (value, value))
        self.ranges[name] = min(low, value), max(high, value)


@lru_cache(maxsize=256)
def metric_of(name: str) -> str:
    """A question's name in a file, as a metric name that no computed score has."""
    metric = slugify(name).replace("_", "-")[:50].strip("-")
    if not name.isascii() or len(name) > 50 or not metric:
        mark = hashlib.sha256(name.encode()).hexdigest()[:6]
        metric = f"{metric[:40].strip('-') or 'question'}-{mark}"
    return f"rated-{metric}" if is_built_in(metric, grading=False) else metric


def stated_targets(evaluation: Evaluation) -> set[Target]:
    scored = {score[:3] for score in evaluation.scores}
    return {summary.target for summary in evaluation.summaries} | {Target(*t) for t in scored}


def settle_protocol(changes: Changes, evaluation: Evaluation) -> None:
    campaign, preset = changes.campaign, changes.options.preset
    held = _held(campaign) if changes.exists else Facts()
    facts = _with_files(held, evaluation)
    changes.protocol_is_implied = _is_still_implied(campaign) if changes.exists else not preset
    if changes.protocol_is_implied:
        base = _implied(facts, {q.metric: q.title for q in campaign.protocol.questions})
    else:
        base = campaign.protocol if changes.exists else PRESETS[preset].protocol
    questions = {question.metric: question for question in base.questions}
    for name, (low, high) in facts.ranges.items():
        known = questions.get(metric_of(name))
        if known is None or not changes.exists:
            questions[metric_of(name)] = _fitted(known or _question(name), low, high)
    # NIST's letters fix the order of sets, whichever came first.
    labels = _gain(base.sets, facts.labels - {""} or facts.labels, held.labels)
    changes.protocol = replace(
        base,
        sets=tuple(sorted(labels) if list(base.sets) == sorted(base.sets) else labels),
        word_limits=tuple(sorted(_gain(base.word_limits, facts.limits, held.limits))),
        pyramids=base.pyramids or facts.pyramids,
        questions=tuple(questions.values()),
    )
    needs_models = changes.protocol.pyramids or changes.protocol.grading
    if needs_models and evaluation.summaries and not (facts.model_counts or base.write_models):
        changes.note("Pyramids and grading wait for models, which the campaign lacks", NO_MODELS)
    if "" in held.labels and "" not in changes.protocol.sets:
        changes.problems.add(
            "This campaign's topics have one document set, without a label, but the files have "
            f"the sets {', '.join(changes.protocol.sets)}. Import them into a campaign of their own"
        )


def _gain(planned: tuple[Choice, ...], found: set[Choice], in_use: set[Choice]) -> list[Choice]:
    """If the files do not fit the plan, whatever of the plan is unused gives way to them."""
    if found <= set(planned):
        return list(planned)
    kept = [each for each in planned if each in found or (each and each in in_use)]
    return kept + sorted(found - set(planned))


def _is_still_implied(campaign: Campaign) -> bool:
    implied = Intake.objects.filter(campaign=campaign).values_list("implied_protocol", flat=True)
    own_work = campaign.assignments.filter(Q(batch=None) | Q(revision__gt=0))
    return implied.first() == campaign.protocol_data and not own_work.exists()


def _held(campaign: Campaign) -> Facts:
    cases, summaries = Case.objects.filter(campaign=campaign), Summary.objects.all()
    used = cases.filter(
        Q(pk__in=summaries.filter(peer__campaign=campaign).values("case"))
        | Q(pk__in=campaign.assignments.exclude(case=None).values("case"))
        | Q(pk__in=cases.filter(sheets__scorer=UPLOADED).values("pk"))
    )
    with_documents = cases.filter(document_set__documents__isnull=False)
    models = summaries.filter(peer__campaign=campaign, is_model=True).values("case")
    facts = Facts(
        topics=set(campaign.topics.values_list("code", flat=True)),
        labels={
            label
            for some in (used, with_documents)
            for label in some.values_list("document_set__label", flat=True).distinct()
        },
        limits=set(used.exclude(words=0).values_list("words", flat=True).distinct()),
        model_counts=list(models.annotate(count=Count("pk")).values_list("count", flat=True)),
        pyramids=Pyramid.objects.filter(case__campaign=campaign).exists(),
    )
    # A flagged rating may be off its scale.
    rated = Rating.objects.filter(
        assignment__in=campaign.assignments.filter(kind=Kind.RATE, flag="")
    )
    ranges = rated.values_list("metric").annotate(Min("value"), Max("value"))
    asked = {question.metric for question in campaign.protocol.questions}
    facts.ranges = {metric: (low, high) for metric, low, high in ranges if metric in asked}
    return facts


def _with_files(held: Facts, evaluation: Evaluation) -> Facts:
    targets = stated_targets(evaluation)
    models = Counter(summary.target for summary in evaluation.summaries if summary.is_model)
    facts = Facts(
        topics=held.topics | {t.id for t in evaluation.topics} | {t.topic for t in targets},
        labels=held.labels | {s.label for s in evaluation.sets} | {t.set for t in targets},
        limits=held.limits | {target.words for target in targets if target.words},
        ranges=dict(held.ranges),
        model_counts=[*held.model_counts, *models.values()],
        pyramids=held.pyramids or bool(evaluation.pyramids),
    )
    for rating in evaluation.ratings:
        below_nists_scale = rating.from_nist and rating.value < 1
        facts.note_rating(rating.metric, 1 if below_nists_scale else rating.value)
    return facts


def _implied(facts: Facts, titles: dict[str, str]) -> Protocol:
    """The nearest preset, without any limit, set or question that the files speak against."""
    from_nist = bool(facts.topics) and all(map(is_nist, facts.topics))
    duc2001 = PRESETS["duc2001"].protocol
    has_short_ids = from_nist and all(len(topic) <= len("D061") for topic in facts.topics)
    if has_short_ids and not facts.pyramids:
        base = duc2001
    elif facts.pyramids or (from_nist and facts.model_counts):
        base = PRESETS["tac2008" if facts.labels - {""} else "duc2005"].protocol
    else:
        base = PRESETS["ratings"].protocol
    is_2001 = base is duc2001 and facts.limits <= set(duc2001.word_limits)
    ranges: dict[str, list[float]] = {}
    for name, ends in facts.ranges.items():
        ranges.setdefault(metric_of(name), []).extend(ends)
    names = {metric_of(name): name for name in facts.ranges}
    order = [
        *(metric for metric in _STANDARD if metric in ranges),
        *sorted(ranges - _STANDARD.keys()),
    ]
    found = [_fitted(_question(names[m]), min(ranges[m]), max(ranges[m])) for m in order]
    counts = Counter(facts.model_counts).most_common(1)
    return replace(
        base,
        sets=tuple(sorted(facts.labels - {""})) or ("",),
        word_limits=base.word_limits if is_2001 else tuple(sorted(facts.limits)) or (0,),
        questions=tuple(replace(q, title=titles.get(q.metric, q.title)) for q in found)
        or base.questions,
        models_per_set=min(counts[0][0], 100)
        if counts and not base.grading
        else base.models_per_set,
    )


def _question(name: str) -> Question:
    metric = metric_of(name)
    title = name.removeprefix("rated-").replace("-", " ").capitalize()[:100]
    return _STANDARD.get(metric) or Question(metric, title)


def _fitted(question: Question, lowest: float, highest: float) -> Question:
    """With the smallest usual scale that holds the ratings."""
    if question.low <= lowest and highest <= question.high:
        return question
    high = next((top for top in _USUAL_TOPS if highest <= top), ceil(highest))
    low = min(floor(lowest), 0 if high >= 100 else 1)
    if lowest >= 0 and highest <= 1:
        high = 1
    ends = (question.labels[0], question.labels[-1]) if question.labels else ()
    return replace(question, low=low, high=high, labels=ends)


def describe(before: Protocol | None, after: Protocol) -> list[str]:
    """What is new in a protocol, in words."""
    old = set(_aspects(before)) if before else set()
    return [line for line in _aspects(after) if line not in old]


def _aspects(protocol: Protocol) -> Iterator[str]:
    yield (
        f"document sets {_listed(protocol.sets)}" if protocol.sets[0] else "one set for each topic"
    )
    limits = protocol.word_limits
    yield f"a limit of {_listed(limits)} words" if any(limits) else "no word limit"
    if protocol.pyramids:
        yield f"pyramids of {protocol.models_per_set} models"
    if protocol.grading:
        yield "coverage grading"
    for question in protocol.questions:
        yield f"the question {question.metric}, from {question.low} to {question.high}"


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
