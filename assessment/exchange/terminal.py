"""Progress on standard error, for the commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Display

from assessment.exchange.lease import Progress


@contextmanager
def shown_progress() -> Iterator[Progress]:
    console = Console(stderr=True)
    with Display(console=console, transient=True, disable=not console.is_terminal) as display:
        bar = display.add_task("Starting", total=None)

        def show(step: str, percent: int | None) -> None:
            total = None if percent is None else 100
            display.update(bar, description=step, completed=percent, total=total)

        yield show
