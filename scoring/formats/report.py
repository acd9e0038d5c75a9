"""What a reading took, repaired and passed over, and the problems that stop it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath

from scoring.errors import InputError, Problem
from scoring.formats.tables import MOST_PROBLEMS


@dataclass
class Report:
    taken: dict[str, int] = field(default_factory=dict)
    repaired: dict[str, list[str]] = field(default_factory=dict)
    """For each kind of repair, the files that needed it."""
    passed_over: dict[str, list[str]] = field(default_factory=dict)
    read_as: dict[str, list[str]] = field(default_factory=dict)
    """How tables were understood whose headings are peers or metrics."""

    def explain(self, reading: str, file_name: str) -> None:
        _note(self.read_as, reading, file_name)

    def repair(self, cause: str, file_name: str) -> None:
        _note(self.repaired, cause, file_name)

    def pass_over(self, reason: str, file_name: str) -> None:
        _note(self.passed_over, reason, file_name)

    def lines(self) -> list[str]:
        counts = ", ".join(f"{name} {count:,}" for name, count in self.taken.items() if count)
        lines = [f"Took: {counts}"] if counts else []
        notes = {"Read": self.read_as, "Repaired": self.repaired, "Passed over": self.passed_over}
        for verb, groups in notes.items():
            for cause, files in groups.items():
                more = f" and {len(files) - 2:,} more" if len(files) > 2 else ""
                examples = ", ".join(PurePath(name).name for name in files[:2])
                lines.append(f"{verb}: {cause} ({examples}{more})")
        return lines


def _note(groups: dict[str, list[str]], cause: str, file_name: str) -> None:
    files = groups.setdefault(cause, [])
    if files[-1:] != [file_name]:
        files.append(file_name)


class Problems:
    """Collects problems, so that a person sees them all at once."""

    def __init__(self) -> None:
        self._found: list[Problem] = []
        self._count = 0

    def add(self, cause: str, file_name: str = "", line: int | None = None) -> None:
        self._count += 1
        if len(self._found) < 5 * MOST_PROBLEMS:
            self._found.append(Problem(cause, file_name, line))

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            for problem in error.problems:
                self.add(problem.cause, problem.file, problem.line)

    def raise_any(self) -> None:
        if more := self._count - len(self._found):
            raise InputError([*self._found, Problem(f"and {more:,} more problems")])
        if self._found:
            raise InputError(self._found)
