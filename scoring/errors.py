"""How bad input is reported: always the cause, and the file and line where they are known."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    cause: str
    file: str = ""
    line: int | None = None
    remedy: str = ""
    """A sentence that ends with the option of an import that mends it. Only imports show it."""

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.cause}" if place else self.cause


class InputError(ValueError):
    """Input that cannot be used. Its message is fit to show to the person who gave it."""

    def __init__(
        self,
        cause: str | Iterable[Problem],
        file: str = "",
        line: int | None = None,
        remedy: str = "",
    ) -> None:
        self.problems = [Problem(cause, file, line, remedy)] if isinstance(cause, str) else [*cause]
        super().__init__("\n".join(map(str, self.problems)))
