"""The DUC document sets and human summaries on which the summarizers are fitted and measured."""

import os
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from scoring.formats.files import File
from scoring.formats.markup import first_content
from scoring.formats.news import Document, read_folder


class DocumentSet(NamedTuple):
    name: str
    documents: list[Document]
    earlier: list[Document]
    models: dict[int, list[str]]
    """The human summaries at each word limit."""


def data_folder() -> Path:
    data = Path(os.environ.get("MASTABA_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not data.is_dir():
        raise SystemExit("NIST's evaluation data is missing: set MASTABA_TEST_DATA")
    return data


def duc2001(data: Path) -> list[DocumentSet]:
    def models(name: str, words: int) -> list[str]:
        paths = sorted(data.glob(f"duc2001/*.summaries/{name}?/{words}"))
        return [first_content(File.read(path).text, "SUM") for path in paths]

    return [
        DocumentSet(
            folder.name,
            read_folder(folder),
            [],
            {words: models(folder.name, words) for words in (50, 100, 200, 400)},
        )
        for folder in sorted((data / "duc2001" / "docs").iterdir())
    ]


def duc2007_update(data: Path) -> list[DocumentSet]:
    sets = []
    for topic in sorted((data / "duc2007-update" / "docs").iterdir()):
        earlier: list[Document] = []
        for folder in sorted(topic.iterdir()):
            name = f"{topic.name[:5]}-{folder.name[-1]}"
            paths = sorted(data.glob(f"duc2007-update/updateEval/ROUGE/models/{name}.*"))
            models = {100: [File.read(path).text for path in paths]}
            sets.append(DocumentSet(name, read_folder(folder), earlier, models))
            earlier = earlier + sets[-1].documents
    return sets


def duc2007_topics(updates: list[DocumentSet]) -> list[DocumentSet]:
    """Each topic's three sets as one. A model is one summary of each, laid end to end."""
    topics = []
    for name, group in groupby(updates, lambda update: update.name[:5]):
        sets = list(group)
        models = list(map("\n".join, zip(*(each.models[100] for each in sets), strict=True)))
        topics.append(DocumentSet(name, sets[-1].earlier + sets[-1].documents, [], {300: models}))
    return topics
