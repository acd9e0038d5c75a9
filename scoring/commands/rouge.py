"""`mastaba rouge`: ROUGE-1.5.5's command line, and plain files of predictions and references."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from scoring import basic_elements
from scoring.basic_elements.units import Element, read_elements, units
from scoring.commands import rouge_flags
from scoring.errors import InputError
from scoring.formats.files import File
from scoring.formats.tables import write_csv
from scoring.rouge import config, pooling, words
from scoring.rouge.counting import count_texts, count_units
from scoring.rouge.evaluations import Evaluation, S, plan
from scoring.rouge.options import UNIT_OVERLAP, Options, metric_named, signature
from scoring.rouge.pairs import Counts, Group
from scoring.rouge.plain_files import read_plain
from scoring.rouge.report import Results, Style, report


class Summary(NamedTuple):
    text: words.Text
    elements: tuple[Element, ...] | None = None
    """From a file of the format SIMPLE, which has no text."""


def main(arguments: list[str]) -> None:
    flags = rouge_flags.parse(arguments)
    options = Options(
        stem=flags.stem,
        exceptions=not flags.no_exceptions,
        remove_stop_words=flags.remove_stop_words,
        ascii=flags.ascii,
        word_limit=flags.words,
        byte_limit=flags.bytes,
        best_model=flags.formula == "B",
        alpha=flags.alpha,
    )
    if not (rouge_flags.metric_names(flags) or flags.elements):
        raise InputError("-x leaves nothing to compute. Add a metric, such as -n 2.")
    evaluations = _from_config(flags, options) if flags.config else _from_plain(flags, options)
    if not evaluations:
        raise InputError("holds nothing to score", flags.config or flags.predictions[0])
    if flags.verbose:
        _tell(signature(options, jackknifed=False))
    results = _score(evaluations, flags, options)
    if flags.format == "csv":
        _write_table(results, flags.counting_unit)
    else:
        style = Style(
            flags.counting_unit, flags.resamples, flags.confidence, flags.alpha, flags.details
        )
        sys.stdout.writelines(report(results, style))


def _from_plain(flags: Namespace, options: Options) -> list[Evaluation[Summary]]:
    def summary(text: str, name: str) -> Summary:
        return Summary(_within_limit(text, name, flags, options))

    return [
        Evaluation(
            item,
            {name: summary(text, f"{name}, summary {item}") for name, text in peers.items()},
            [summary(text, f"reference {item}") for text in models],
        )
        for item, peers, models in read_plain(
            flags.predictions, flags.references, flags.sentence_separator
        )
    ]


def _from_config(flags: Namespace, options: Options) -> list[Evaluation[Summary]]:
    file, folders = File.read(flags.config), config.Folders(flags.config, _tell)
    if flags.list_format:
        listed = config.read_list(file, flags.list_format, flags.system or "X", folders)
    else:
        listed = config.read_xml(file, folders)
    named = _of_chosen_systems(listed, flags)
    taking_part = Counter(system for evaluation in named for system in evaluation.peers)
    if absent := sorted(system for system, count in taking_part.items() if count < len(listed)):
        _tell(f"Averaged over only the evaluations that they are in: {', '.join(absent)}.")
    load = cache(partial(_load, flags=flags, options=options))
    return [
        Evaluation(item, {name: load(peer) for name, peer in peers.items()}, [*map(load, models)])
        for item, peers, models in named
    ]


def _of_chosen_systems(evaluations: list[Evaluation[S]], flags: Namespace) -> list[Evaluation[S]]:
    if flags.all or not flags.system or not evaluations:
        return evaluations
    chosen = [
        Evaluation(item, {flags.system: peers[flags.system]}, models)
        for item, peers, models in evaluations
        if flags.system in peers
    ]
    if not chosen:
        known = ", ".join(sorted({name for each in evaluations for name in each.peers}))
        raise InputError(f"has no system {flags.system}, only {known}", flags.config)
    return chosen


def _load(source: config.Source, flags: Namespace, options: Options) -> Summary:
    file = File.read(source.path)
    text = config.read_summary(file, source.format, options.ascii) if file.data else b""
    if source.format != "SIMPLE":
        if not text and file.data.strip():
            _tell(f"{file.name} has no sentence in the format {source.format}, and scores 0.")
        return Summary(_within_limit(text, file.name, flags, options))
    if rouge_flags.metric_names(flags):
        raise InputError("The format SIMPLE holds Basic Elements: give -3 HM and no other metric.")
    # Under --ascii, one character stands for each byte, and only A to Z are lowered.
    lowered = text.lower().decode("latin-1") if isinstance(text, bytes) else text.lower()
    return Summary(b"", read_elements(lowered.split("\n"), file.name))


def _within_limit(text: words.Text, name: str, flags: Namespace, options: Options) -> words.Text:
    if len(text) > flags.max_words:
        (kept,) = words.cut([text], options)
        # Hyphens and apostrophes add tokens to the words, and some scripts have no spaces.
        tokens = len(words.tokenize(kept, options.ascii))
        length = tokens if tokens > 3 * flags.max_words else len(kept.split())
        if length > flags.max_words:
            raise InputError(
                f"has {length:,} words, over the limit of {flags.max_words:,}. "
                "Raise it with --max-words, or cut summaries with -l",
                name,
            )
    return text


def _score(evaluations: list[Evaluation[Summary]], flags: Namespace, options: Options) -> Results:
    names = rouge_flags.metric_names(flags)
    metrics = [metric_named(name) for name in names]
    groups, selections = plan(evaluations)
    texts = [group.map(lambda summary: summary.text) for group in groups]
    counted = count_texts(texts, metrics, options) if metrics else []
    if flags.elements:
        names.append(f"ROUGE-BE-{flags.elements}")
        metrics.append(UNIT_OVERLAP)
        counted.append(_count_elements(groups, flags.elements, options))
    scored = [(item, system) for item, peers, _ in evaluations for system in peers]
    values = np.empty((len(scored), len(metrics), 3))
    for column, (counts, metric) in enumerate(zip(counted, metrics, strict=True)):
        totals = pooling.pool(counts, selections, metric, options)
        table = totals if flags.counting_unit else pooling.scores(totals, metric, options)
        values[:, column] = table.T
    return Results(names, scored, values)


def _count_elements(groups: list[Group[Summary]], mode: str, options: Options) -> Counts:
    raw = [it.text for group in groups for it in chain(*group) if it.elements is None]
    parsed = {}
    if raw:
        _tell(f"Basic Elements by {basic_elements.extractor_name()}, not by Minipar.")
        texts = (words.as_bytes(text).decode(errors="replace") for text in words.cut(raw, options))
        parsed = dict(zip(raw, basic_elements.extract(texts), strict=True))

    def units_of(summary: Summary) -> Sequence[Hashable]:
        elements = parsed[summary.text] if summary.elements is None else summary.elements
        return units(elements, mode, options)

    return count_units([group.map(units_of) for group in groups])


def _write_table(results: Results, counting_unit: int) -> None:
    columns = ("model_units", "peer_units", "hits") if counting_unit else pooling.Overlap._fields
    rows = (
        (system, evaluation, metric.lower(), *three)
        for (evaluation, system), values in zip(results.scored, results.values, strict=True)
        for metric, three in zip(results.metrics, values.tolist(), strict=True)
    )
    write_csv(sys.stdout, ("peer", "evaluation", "metric", *columns), rows)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
