"""Predictions and references without a configuration: lines, table columns or folders."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from scoring.errors import InputError
from scoring.formats.files import File
from scoring.formats.sheets import cell_text, json_records
from scoring.formats.tables import Layout, read_rows
from scoring.rouge.evaluations import Evaluation

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json")
_HEADINGS = {
    "prediction": ("prediction", "predictions", "hypothesis", "candidate", "output", "summary"),
    "reference": ("reference", "references", "target", "gold", "highlights", "summary"),
}


def read_plain(
    predictions: Sequence[str], references: Sequence[str], sentence_separator: str | None
) -> list[Evaluation[str]]:
    """Each path of predictions is a system. A blank reference is no reference."""
    columns = [_read(path, "prediction") for path in predictions]
    paths = list(predictions)
    for path in references:
        found = _reference_lists(path) or [_read(path, "reference")]
        columns += found
        paths += [path] * len(found)
    if len({Path(path).is_dir() for path in paths}) > 1:
        raise InputError("Give the predictions and references all as folders, or all as files.")
    systems = _system_names(predictions)
    evaluations = []
    for item in dict.fromkeys(item for column in columns for item in column):
        texts = [column.get(item, "") for column in columns]
        if sentence_separator:
            texts = [text.replace(sentence_separator, "\n") for text in texts]
        if not any(map(str.strip, texts)):
            continue
        for path, column in zip(paths, columns, strict=True):
            if item not in column:
                sizes = ", ".join(map("{} has {}".format, paths, map(len, columns)))
                raise InputError(f"has no summary {item} ({sizes})", path)
        models = [text for text in texts[len(systems) :] if text.strip()]
        if not models:
            raise InputError(f"the reference for summary {item} is empty", references[0])
        evaluations.append(Evaluation(item, dict(zip(systems, texts, strict=False)), models))
    return evaluations


def _system_names(paths: Sequence[str]) -> Sequence[str]:
    """One word each, as programs that read the output split it at spaces."""
    stems = [Path(path).stem or path for path in paths]
    return ["_".join(name.split()) for name in (stems if len(set(stems)) == len(stems) else paths)]


def _reference_lists(path: str) -> list[dict[str, str]]:
    """JSON's `"references": [...]` holds several references. Any other list holds sentences."""
    if not path.lower().endswith((".jsonl", ".json")):
        return []
    values = [record.get("references") for _, record in json_records(File.read(path))]
    if not any(isinstance(value, list) for value in values):
        return []
    rows = [value if isinstance(value, list) else [value] for value in values]
    return [_numbered(map(cell_text, column)) for column in zip_longest(*rows)]


def _read(path: str, role: str) -> dict[str, str]:
    """The summaries by number or, in a folder, by file name without its extension."""
    if Path(path).is_dir():
        files = [file for file in sorted(Path(path).glob("[!.]*")) if file.is_file()]
        by_name = {file.stem: File.read(file).text for file in files}
        if len(by_name) < len(files):
            raise InputError("holds files whose names differ only in their extension", path)
        return by_name
    file = File.read(path)
    if path.lower().endswith(_TABLE_SUFFIXES):
        layout = Layout(f"table of {role}s", required=(role,), spellings=_HEADINGS)
        texts = read_rows(file, layout, lambda row: row.text(role))
    else:
        texts = [line.removesuffix("\n") for line in file.lines()] if file.data else []
    return _numbered(texts)


def _numbered(texts: Iterable[str]) -> dict[str, str]:
    return {str(number): text for number, text in enumerate(texts, 1)}
