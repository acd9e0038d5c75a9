"""NIST's pyramid annotations of DUC 2007, set by set, for fitting and benchmarks."""

from typing import NamedTuple

from benchmarks.duc_sets import data_folder
from scoring.commands.suggest import read_sets
from scoring.pyramid.structure import Annotation, Pyramid

TASKS = ("update", "main")


class JudgedSet(NamedTuple):
    topic: str
    pyramid: Pyramid
    peers: dict[int, Annotation]


def load(task: str) -> list[JudgedSet]:
    folders = (data_folder() / f"duc2007-{task}").rglob("allpans")
    return [
        JudgedSet(name.topic, pyramid, {int(file.split(".")[-2]): each for file, each in peers})
        for name, (pyramid, peers) in read_sets(folders).items()
        if name
    ]
