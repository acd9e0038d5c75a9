"""Progress and previews on standard error, for the commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Display
from rich.table import Column, Table
from rich.text import Text

from assessment.exchange.lease import Progress
from scoring.formats.mapping.seen import SeenTable


@contextmanager
def shown_progress() -> Iterator[Progress]:
    console = Console(stderr=True)
    with Display(console=console, transient=True, disable=not console.is_terminal) as display:
        bar = display.add_task("Starting", total=None)

        def show(step: str, percent: int | None) -> None:
            total = None if percent is None else 100
            display.update(bar, description=step, completed=percent, total=total)

        yield show


class TablePrinter:
    """Prints a table's columns with their roles and first rows, unless one like it came before."""

    def __init__(self) -> None:
        self._printed: set[tuple[tuple[str, str], ...]] = set()

    def __call__(self, table: SeenTable) -> None:
        if table.roles in self._printed:
            return
        self._printed.add(table.roles)
        named = (Column(heading, overflow="fold", max_width=30) for heading in ("Column", "Role"))
        shown = Table(*named, Column("First rows", ratio=1), box=None, expand=True, pad_edge=False)
        for column in table.columns:
            first = Text(_printable(" | ".join(it[:40] for it in column.cells)), no_wrap=True)
            shown.add_row(Text(_printable(column.name)), Text(_printable(column.role)), first)
        Console(stderr=True).print(Text(_printable(table.name), "bold"), shown, "")


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))
