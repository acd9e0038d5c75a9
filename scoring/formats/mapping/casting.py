"""A table's columns with their roles, and the questions that are still open."""

from collections.abc import Iterable
from shlex import quote

from scoring.errors import Problem
from scoring.formats.grids import Grid
from scoring.formats.mapping.choices import Choices
from scoring.formats.mapping.columns import ASKED, Column, columns_of
from scoring.formats.mapping.headings import HEADINGS
from scoring.formats.mapping.roles import IGNORE, split


class Cast:
    def __init__(self, grid: Grid, choices: Choices, writer: str = "") -> None:
        self.grid, self.choices, self.writer = grid, choices, writer
        self.columns = columns_of(grid)
        self.questions: list[Problem] = []
        self.parts: dict[str, list[Column]] = {}
        """For a role that joins columns, these in their order."""
        at = {column.position: column for column in self.columns}
        for role, positions in choices.stated(grid):
            parts = [at[position] for position in positions if position in at]
            for column in parts:
                if column.role not in ("", role):
                    self.ask(f"{column.name} is given two roles", "Leave out one --map")
                column.role, column.is_stated = role, True
            if len(parts) > 1:
                self.parts[role] = parts

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if split(column.role)[0] in roles]

    def first(self, *roles: str) -> Column | None:
        return next(iter(self.having(*roles)), None)

    def saying(self, *about: str) -> list[Column]:
        return self.having(*(name for name, it in self.choices.roles.items() if it.says in about))

    @property
    def free(self) -> list[Column]:
        return [column for column in self.columns if not column.role]

    def headed(self, sort: str, among: Iterable[Column] | None = None) -> Column | None:
        """The free column with the best of these headings."""
        usual = HEADINGS[sort]
        fitting = [it for it in (self.free if among is None else among) if it.key in usual]
        best = min(fitting, key=lambda it: (it.name.count("."), usual.index(it.key)), default=None)
        if best and sum(it.key == best.key and "." not in it.name for it in fitting) > 1:
            self.ask(f"the column {sort} is there twice", f"Leave one out: {option(IGNORE, best)}")
        return best

    def claim(self, role: str, among: Iterable[Column] | None = None) -> Column | None:
        if not self.having(role) and (column := self.headed(role, among)):
            column.role = role
        return self.first(role)

    def ask(self, cause: str, remedy: str, *about: Column) -> None:
        for column in about:
            column.role = ASKED
        self.questions.append(Problem(cause, self.grid.name, self.grid.header_line, remedy))


def option(role: str, column: Column | None) -> str:
    return f"--map {quote(f'{role}={column.name}') if column else f'{role}=COLUMN'}"
