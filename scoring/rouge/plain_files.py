"""Predictions and references without a configuration: lines, table columns or folders."""

from collections.abc import Sequence
from itertools import count, zip_longest
from pathlib import Path
from typing import NamedTuple

from scoring.errors import InputError
from scoring.formats.cells import cell_text
from scoring.formats.files import File
from scoring.formats.records import json_records
from scoring.formats.tables import Layout, read_rows
from scoring.rouge.evaluations import Evaluation

_JSON_SUFFIXES = (".jsonl", ".json")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", *_JSON_SUFFIXES)
_HEADINGS = {
    "prediction": ("prediction", "predictions", "hypothesis", "candidate", "output", "summary"),
    "reference": ("reference", "references", "target", "gold", "highlights", "summary"),
}


class _Column(NamedTuple):
    path: str
    texts: Sequence[str]
    ids: Sequence[str] = ()

    @property
    def has_ids(self) -> bool:
        return len(set(self.ids) - {""}) == len(self.texts)


def read_plain(
    predictions: Sequence[str], references: Sequence[str], sentence_separator: str | None
) -> list[Evaluation[str]]:
    """Each path of predictions is a system. A blank reference is no reference."""
    columns = [_read(path, "prediction", path in references) for path in predictions]
    for path in references:
        columns += _spread_lists(_read(path, "reference", path in predictions))
    if len({Path(column.path).is_dir() for column in columns}) > 1:
        raise InputError("Give the predictions and references all as folders, or all as files.")
    systems = _system_names(predictions)
    evaluations = []
    for item, texts in _pair_up(columns).items():
        if sentence_separator:
            texts = [text.replace(sentence_separator, "\n") for text in texts]
        models = [text for text in texts[len(systems) :] if text.strip()]
        if not models:
            raise InputError(f"the reference for summary {item} is empty", references[0])
        evaluations.append(Evaluation(item, dict(zip(systems, texts, strict=False)), models))
    return evaluations


def _pair_up(columns: Sequence[_Column]) -> dict[str, list[str]]:
    """By id if every summary has its own, else by number. What is blank in all is left out."""
    by_id = all(column.has_ids for column in columns)
    keyed = [
        dict(zip(column.ids if by_id else map(str, count(1)), column.texts, strict=False))
        for column in columns
    ]
    items = dict.fromkeys(item for texts in keyed for item, text in texts.items() if text.strip())
    for column, texts in zip(columns, keyed, strict=True):
        if missing := next((item for item in items if item not in texts), None):
            sizes = ", ".join(f"{each.path} has {len(each.texts)}" for each in columns)
            raise InputError(f"has no summary {missing} ({sizes})", column.path)
    return {item: [texts[item] for texts in keyed] for item in keyed[0] if item in items}


def _system_names(paths: Sequence[str]) -> Sequence[str]:
    """One word each, as programs that read the output split it at spaces."""
    stems = [Path(path).stem or path for path in paths]
    return ["_".join(name.split()) for name in (stems if len(set(stems)) == len(stems) else paths)]


def _read(path: str, role: str, holds_both: bool) -> _Column:
    if Path(path).is_dir():
        files = [file for file in sorted(Path(path).glob("[!.]*")) if file.is_file()]
        column = _Column(path, [File.read(it).text for it in files], [it.stem for it in files])
        if not column.has_ids:
            raise InputError("holds files whose names differ only in their extension", path)
        return column
    file = File.read(path)
    if not path.lower().endswith(_TABLE_SUFFIXES):
        return _Column(path, list(file.lines()) if file.data else [])
    # Asking for both roles at once keeps one column, "summary", from playing the two.
    roles = tuple(_HEADINGS) if holds_both else (role,)
    layout = Layout(f"table of {role}s", required=roles, optional=("id",), spellings=_HEADINGS)
    rows = read_rows(file, layout, lambda row: (row.text(role), row.text("id")))
    return _Column(path, [text for text, _ in rows], [name for _, name in rows])


def _spread_lists(column: _Column) -> list[_Column]:
    """JSON's `"references": [...]` holds several references. Any other list holds sentences."""
    if not column.path.lower().endswith(_JSON_SUFFIXES):
        return [column]
    values = [record.get("references") for _, record in json_records(File.read(column.path))]
    if not any(value and isinstance(value, list) for value in values):
        return [column]
    rows = [value if isinstance(value, list) else [value] for value in values]
    return [column._replace(texts=list(map(cell_text, texts))) for texts in zip_longest(*rows)]
