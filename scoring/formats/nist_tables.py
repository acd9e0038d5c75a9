"""NIST's tables without column names: ratings, and who built or annotated what.

Result tables hold scores as well. Those are never read, since they are computed again.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from scoring.formats.evaluation import Rating, Target
from scoring.formats.files import File
from scoring.formats.names import SetName, is_nist, peer_id, set_name
from scoring.formats.report import Problems

QUALITY_QUESTIONS = (
    "grammaticality",
    "non-redundancy",
    "referential-clarity",
    "focus",
    "structure-and-coherence",
)


@dataclass
class NistTable:
    ratings: list[tuple[int, Rating]] = field(default_factory=list)
    """Each with its line."""
    selectors: dict[str, str] = field(default_factory=dict)
    baselines: set[str] = field(default_factory=set)
    creators: dict[SetName, str] = field(default_factory=dict)
    annotators: dict[tuple[SetName, str], str] = field(default_factory=dict)
    """By set and peer; under the empty peer, the annotator of all the set's peers."""


_PERSON = r"[A-Za-z]\w{0,20}|\d{2,9}"
_CELLS = {
    "set": r"\S+",
    "selector": "[A-Za-z]",
    "peer": r"\w{1,20}",
    "assessor": r"\w{1,20}",
    "annotator": _PERSON,
    "creator": _PERSON,
    "question": "[1-5]",
    "rating": r"-1|\d{1,3}",
    "readability": r"-1|\d{1,3}",
    "responsiveness": r"-1|\d{1,3}",
    "count": r"\d+",
    "score": r"\d*\.?\d+",
}
# Each shape with what its header or file name must say, if the cells alone do not tell.
_SHAPES = {
    "set selector assessor peer rating": "",
    "set selector assessor peer question rating": "",
    "set peer score count count annotator creator ...": "",  # DUC's modified scores
    "set peer score count count annotator score readability responsiveness": "",  # manual.peer
    "set peer count annotator score readability responsiveness": "",  # manual.model
    "set creator annotator": "annotator",
    "set creator": "creator",
}


def _matcher(shape: str) -> Callable[[list[str]], dict[str, str] | None]:
    columns = shape.removesuffix("...").split()
    pattern = re.compile(" ".join(f"(?:{_CELLS[column]})" for column in columns), re.ASCII)

    def match(cells: list[str]) -> dict[str, str] | None:
        cells = cells[: len(columns)] if shape.endswith("...") else cells
        fits = pattern.fullmatch(" ".join(cells)) and is_nist(cells[0])
        return dict(zip(columns, cells, strict=True)) if fits else None

    return match


def read_nist_table(file: File) -> NistTable | None:
    """None if the file is no such table."""
    opening = [line.split() for line in file.opening().split("\n")[:30]]
    rows = [number for number, cells in enumerate(opening) if cells and is_nist(cells[0])]
    # A note may quote a few rows. Only a file that is named as a table may have other lines too.
    share = 0.5 if re.search(r"\.table$|^manual\.", file.base_name) else 0.9
    if not rows or len(rows) < share * sum(map(bool, opening[rows[0] :])):
        return None
    header = " ".join(word for cells in opening[: rows[0]] for word in cells).lower()
    fitting = {
        shape: sum(bool(_matcher(shape)(opening[row])) for row in rows)
        for shape, clue in _SHAPES.items()
        if clue in header + file.base_name.lower()
    }
    shape = max(fitting, key=fitting.__getitem__)
    if fitting[shape] * 2 < len(rows):
        return None

    table, problems, match = NistTable(baselines=_baselines(header)), Problems(), _matcher(shape)
    metric = _metric(header) or _metric(file.base_name.lower())
    if shape.endswith("peer rating") and not metric:
        problems.add("neither its header nor its name says what was rated", file.name)
    for number, line in enumerate(file.lines(), 1):
        if number > rows[0] and (cells := line.split()):
            if row := match(cells):
                _take(table, row, number, metric)
            else:
                problems.add(f"the row does not read as: {shape}", file.name, number)
    problems.raise_any()
    return table


def _take(table: NistTable, row: dict[str, str], line: int, metric: str) -> None:
    name = set_name(row["set"])
    peer = peer_id(row.get("peer", ""), name.topic)
    if "selector" in row:
        table.selectors[name.topic] = row["selector"].upper()
    if "creator" in row:
        table.creators[name] = row["creator"]
    if "annotator" in row:
        table.annotators[name, peer] = row["annotator"]
    if "question" in row:
        metric = QUALITY_QUESTIONS[int(row["question"]) - 1]
    assessor = row.get("assessor") or row.get("annotator", "")
    for column in ("rating", "readability", "responsiveness"):
        if column in row:
            rated = metric if column == "rating" else column
            rating = Rating(Target(*name), peer, assessor, rated, int(row[column]), from_nist=True)
            table.ratings.append((line, rating))


def _metric(clues: str) -> str:
    if "content" in clues and "overall" not in clues:
        return "content-responsiveness"
    return "responsiveness" if "overall" in clues or "responsiveness" in clues else ""


def _baselines(header: str) -> set[str]:
    """From `baseline=35,58` or `baseline=1..2`."""
    listed = re.search(r"baselines? ?= ?([\d,. ]+)", header)
    ranges = re.findall(r"(\d{1,3})(?:\.\.(\d{1,3}))?", listed[1] if listed else "")
    return {str(peer) for low, high in ranges for peer in range(int(low), int(high or low) + 1)}
