"""`mastaba pyramid`: pyramid scores straight from DUCView's or SacreROUGE's files."""

import argparse
import sys

from scoring.errors import InputError
from scoring.formats import ducview
from scoring.formats.evaluation import PeerAnnotation, Target
from scoring.formats.files import File
from scoring.formats.grids import is_named_as_table
from scoring.formats.report import Problems, Report
from scoring.formats.sacrerouge import is_sacrerouge, read_sacrerouge
from scoring.formats.tables import write_csv
from scoring.formats.walk import walk
from scoring.pyramid.score import PyramidScorer, PyramidScores
from scoring.pyramid.structure import Pyramid

Rows = list[tuple[object, ...]]


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="mastaba pyramid",
        description="Prints the pyramid scores of peer annotations as CSV.",
    )
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help=".pan or .pyr files, SacreROUGE's JSONL, or folders and archives of them",
    )
    parser.add_argument(
        "--models",
        action="store_true",
        help="score each model against the others instead; the default if there are no peers",
    )
    options = parser.parse_args(arguments)

    scoresheet = _Scoresheet()
    with scoresheet.problems.caught():
        for file in walk(options.paths):
            with scoresheet.problems.caught():
                scoresheet.read(file)
    peers = scoresheet.peer_rows()
    scoresheet.problems.raise_any()
    rows = peers if peers and not options.models else scoresheet.model_rows()
    if not rows:
        wanted = ".pyr file" if options.models else ".pan or .pyr file"
        raise InputError(f"No {wanted} or SacreROUGE pyramid is in {', '.join(options.paths)}")
    write_csv(sys.stdout, ("file", *PyramidScores._fields), rows)
    for line in scoresheet.report.lines():
        print(line, file=sys.stderr)


class _Scoresheet:
    def __init__(self) -> None:
        self.report, self.problems = Report(), Problems()
        self._rows: Rows = []
        self._pyramids: list[tuple[str, Pyramid]] = []
        self._scorers: dict[Target, PyramidScorer] = {}
        self._waiting: list[tuple[str, PeerAnnotation]] = []
        self._last: tuple[Pyramid, PyramidScorer] | None = None

    def read(self, file: File) -> None:
        if ducview.is_ducview(file):
            self._read_ducview(file)
        elif is_named_as_table(file) and is_sacrerouge(file):
            versions, annotations = read_sacrerouge(file, self.report)
            for target, pyramid, *_ in versions:
                self._pyramids.append((f"{file.base_name}:{target}", pyramid))
                self._scorers[target] = PyramidScorer.of(pyramid)
            self._waiting += [(file.base_name, annotation) for annotation in annotations]

    def _read_ducview(self, file: File) -> None:
        read = ducview.read_either(file)
        for cause in read.repairs:
            self.report.repair(cause, file.name)
        if not isinstance(read, ducview.AnnotationFile):
            self._pyramids.append((file.base_name, read.pyramid))
            return
        if not self._last or self._last[0] is not read.pyramid:
            self._last = read.pyramid, PyramidScorer.of(read.pyramid)
        self._rows.append((file.base_name, *self._last[1].score_annotation(read.annotation)))

    def peer_rows(self) -> Rows:
        rows = list(self._rows)
        for target in dict.fromkeys(peer.target for _, peer in self._waiting):
            if target not in self._scorers:
                self.problems.add(f"The pyramid of {target} is missing: give its JSONL file too")
        for name, (target, peer, annotation, *_) in self._waiting:
            if scorer := self._scorers.get(target):
                rows.append((f"{name}:{target}:{peer}", *scorer.score_annotation(annotation)))
        return rows

    def model_rows(self) -> Rows:
        rows: Rows = []
        for name, pyramid in self._pyramids:
            scorer = PyramidScorer.of(pyramid)
            for index, model in enumerate(pyramid.models):
                scus = sum(any(c.model == index for c in scu.contributors) for scu in pyramid.scus)
                score = scorer.jackknifed_model(index)
                rows.append((f"{name}:{model.author}", None, None, score, scus, None))
        return rows
