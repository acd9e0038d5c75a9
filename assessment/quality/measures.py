"""Agreement, leniency and consistency, from judgments as plain data."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from assessment.campaigns.protocol import Question
from assessment.judging.models import Purpose
from assessment.quality.judgments import GRADES, PRESENCE, Judgment
from scoring.stats.agreement import Level, krippendorff_alpha

TOP_GRADE = 4
Questions = Mapping[str, Question]


@dataclass(frozen=True)
class Alpha:
    measure: str
    level: str
    alpha: float | None
    low: float | None
    high: float | None
    answers: int
    """The ratings, SCUs or model units that two people or more judged."""
    sentence: str


@dataclass(frozen=True)
class Leniency:
    assessor: int | None
    measure: str
    kind: str
    judgments: int
    mean: float
    shared: int
    on_shared_items: float | None
    """Their answer minus the others' on the very same items."""
    on_same_peers: float | None
    """Their answer minus the others' for the same peer, on whatever topic."""


@dataclass(frozen=True)
class Consistency:
    assessor: int | None
    source: str
    pairs: int
    same: int


@dataclass(frozen=True)
class Difference:
    source: str
    """`assessors`, or one person's answers on `identical` summaries or hidden `repeats`."""
    item: str
    assignments: list[int]
    assessors: list[int | None]
    size: float
    """From 0 to 1, the widest that the scale allows."""
    words: str


def grouped(
    judgments: Iterable[Judgment], key: Callable[[Judgment], Hashable]
) -> list[list[Judgment]]:
    """The groups of two or more."""
    groups = defaultdict(list)
    for judgment in judgments:
        groups[key(judgment)].append(judgment)
    return [group for group in groups.values() if len(group) > 1]


def title(measure: str, questions: Questions) -> str:
    return questions[measure].title if measure in questions else measure


def _answers(group: list[Judgment]) -> dict[tuple[str, int], list[float]]:
    answers = defaultdict(list)
    for judgment in group:
        for key, value in judgment.answers().items():
            answers[key].append(value)
    return answers


def alphas(items: list[list[Judgment]], questions: Questions) -> Iterator[Alpha]:
    patterns: dict[str, Counter[tuple[float, ...]]] = defaultdict(Counter)
    for group in items:
        for (measure, _), values in _answers(group).items():
            if len(values) > 1:
                patterns[measure][tuple(values)] += 1
    for measure in sorted(patterns):
        level: Level = "nominal" if measure == PRESENCE else "ordinal"
        found = krippendorff_alpha(patterns[measure].elements(), level)
        yield Alpha(title(measure, questions), level, *found, found.sentence)


def leniencies(judgments: list[Judgment], questions: Questions) -> Iterator[Leniency]:
    by_measure = defaultdict(list)
    for judgment in judgments:
        for measure, level in judgment.levels().items():
            by_measure[measure, judgment.kind].append((judgment, level))
    for (measure, kind), given in sorted(by_measure.items()):
        on_items = _above_others(given, lambda judgment: judgment.item)
        on_peers = _above_others(given, lambda judgment: judgment.peer)
        own = defaultdict(list)
        for judgment, level in given:
            own[judgment.assessor].append(level)
        for person, levels in own.items():
            shared, peers = on_items[person], on_peers[person]
            yield Leniency(
                person,
                "SCUs found in a summary" if measure == PRESENCE else title(measure, questions),
                kind,
                len(levels),
                fmean(levels),
                len(shared),
                fmean(shared) if shared else None,
                fmean(peers) if peers else None,
            )


def _above_others(
    given: list[tuple[Judgment, float]], key: Callable[[Judgment], Hashable]
) -> dict[int | None, list[float]]:
    """For each assessor, each of their answers minus the mean of other people's in its group."""
    groups: dict[Hashable, dict[int | None, list[float]]] = defaultdict(lambda: defaultdict(list))
    for judgment, level in given:
        groups[key(judgment)][judgment.assessor].append(level)
    above: dict[int | None, list[float]] = defaultdict(list)
    for group in groups.values():
        total, count = sum(map(sum, group.values())), sum(map(len, group.values()))
        for person, own in group.items() if len(group) > 1 else ():
            others = (total - sum(own)) / (count - len(own))
            above[person] += [level - others for level in own]
    return above


def own_pairs(judgments: list[Judgment]) -> Iterator[tuple[str, list[Judgment]]]:
    """One person's two judgments of one text. One that was proposed to them shows nothing."""
    unaided = [j for j in judgments if not j.prefilled and j.purpose != Purpose.ADJUDICATION]
    for pair in grouped(unaided, lambda j: (j.assessor, j.item)):
        yield "repeats", pair
    regular = (j for j in unaided if j.purpose == Purpose.REGULAR and j.text and j.assessor)
    for group in grouped(regular, lambda j: (j.assessor, j.kind, j.model, j.text)):
        for first, second in pairwise(sorted(group, key=lambda j: j.pk)):
            if first.answers().keys() & second.answers().keys():
                yield "identical", [first, second]


def difference(source: str, group: list[Judgment], questions: Questions) -> Difference | None:
    sizes, words = [], []
    spreads: dict[str, list[float]] = defaultdict(list)
    for (measure, _), values in _answers(group).items():
        spread = max(values) - min(values)
        if measure == GRADES or (measure == PRESENCE and max(values)):
            spreads[measure].append(spread)
        elif spread:
            question = questions.get(measure)
            sizes.append(spread / max(question.high - question.low if question else 0, spread))
            words.append(
                f"{title(measure, questions)} {' against '.join(f'{v:g}' for v in values)}"
            )
    for measure, things, widest in (
        (PRESENCE, "SCUs found", 1),
        (GRADES, "model units", TOP_GRADE),
    ):
        if differing := sum(map(bool, spreads[measure])):
            sizes.append(fmean(spreads[measure]) / widest)
            words.append(f"Apart on {differing} of {len(spreads[measure])} {things}")
    if not sizes:
        return None
    ids, people = [j.pk for j in group], [j.assessor for j in group]
    return Difference(source, group[0].item, ids, people, round(max(sizes), 3), "; ".join(words))
